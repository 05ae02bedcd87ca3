import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../../core/features/convert/import/convert.ts';
import { loadEnvironment } from '../../../core/project/project.ts';
import { runYaml, titled } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { runCli } from '../../hosts/cli/cli.ts';
import { recorded, side } from './sources.ts';

const web = useWeb();
const VALUE = `Tr0ub4 #d'or"$&`;
const PAGE =
  '<label>Password <input id="p" name="pwd" type="password" oninput="document.title = value.length"></label>';
const quoted = JSON.stringify(VALUE);
const flow = (commands, head = '') => `url: http://app.test/\n${head}---\n${commands}`;
const SUB_FLOW = flow('- tapOn: Password\n- inputText: ${WORD}');

test.each([
  ['Chrome', recorded([{ type: 'change', selectors: [['aria/Password'], ['#p']], value: VALUE }])],
  [
    'Selenium',
    side({
      A: [
        ['type', 'name=pwd', VALUE, { comment: `It is ${VALUE}` }],
        ['//type', 'name=pwd', VALUE],
        ['assertValue', 'name=pwd', VALUE],
      ],
    }),
  ],
  [
    'Selenium, through a variable',
    side({
      A: [
        ['store', VALUE, 'word'],
        ['sendKeys', 'css=input[type="password"]', '${word}'],
      ],
    }),
  ],
  ['Maestro', flow(`- tapOn: Password\n- inputText: ${quoted}`)],
  [
    'Maestro, through env and a sub-flow',
    flow('- runFlow: { file: b.yaml, env: { WORD: "${MINE}" } }', `env: { MINE: ${quoted} }\n`),
  ],
])('a password typed in %s is a secret, and is still typed', async (_format, text) => {
  const { passwords, ...rest } = convert({ file: 'a', text }, { read: () => SUB_FLOW });
  expect([...passwords]).toEqual([['PASSWORD', VALUE]]);
  expect(JSON.stringify(rest)).not.toContain('Tr0ub4');
  const indent = /^( *)- name/m.exec(rest.text)[1];
  const ended = `${rest.text}${indent}    ${titled(String(VALUE.length))}\n`;
  const { failures } = await runYaml(ended, web.serve(PAGE), { environment: { PASSWORD: VALUE } });
  expect(failures).toEqual([null]);
});

test.each([
  ['executeScript', 'return { user: "mina", password: "kettle" }'],
  ['storeJson', '{ "user": "mina", "password": "kettle" }'],
])('a password among the data of %s is a secret, and is still typed', async (command, data) => {
  const rows = [
    [command, data, 'row'],
    ['executeScript', 'return ${row}.password', 'word'],
    ['type', 'id=p', '${word}'],
  ];
  const { passwords, text } = convert({ file: 'a', text: side({ A: rows }) }, {});
  expect([[...passwords], text.includes('kettle')]).toEqual([[['PASSWORD', 'kettle']], false]);
  const environment = { PASSWORD: 'kettle' };
  const { failures } = await runYaml(`${text}    ${titled('6')}\n`, web.serve(PAGE), {
    environment,
  });
  expect(failures).toEqual([null]);
});

test('the password in an address is a secret', () => {
  const text = side({ A: [['open', 'http://mina:kettle@app.test/a@b']] });
  expect(convert({ file: 'a', text }, {}).text).toContain('mina:${secrets.PASSWORD}@app.test/a@b');
});

test('a common word as the password leaves other texts alone, and so does a form named for one', () => {
  const rows = [
    ['open', '/reset-password'],
    ['type', 'css=#password-form > input[name="user"]', 'mina'],
    ['type', 'id=password', 'password'],
    ['click', 'linkText=Forgot password'],
  ];
  const { text, passwords } = convert({ file: 'a', text: side({ A: rows }) }, {});
  expect([...passwords]).toEqual([['PASSWORD', 'password']]);
  expect(text).toMatch(/\/reset-password.*mina.*"#password".*secrets\.PASSWORD.*Forgot password/s);
});

test('the values go to .env under free names, which the config declares, and nowhere else', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': `# Mine\ntargets:\n  app:\n    platform: web\n    app: { url: "${web.url}" }\n`,
    '.env': 'PASSWORD=older',
    '.gitignore': 'dist',
    'a.yaml': flow(`- tapOn: Password\n- inputText: ${quoted}\n- unknown: ${quoted}`),
    'b.side': side({ A: [['type', 'id=pwd', 'another one']] }),
  });
  const { stdout, stderr } = await runCli(['import', 'a.yaml', 'b.side'], { cwd });
  expect(stdout).toContain('Kept as secrets, in .env: PASSWORD_2.');
  expect(await loadEnvironment([cwd], {})).toEqual({
    PASSWORD: 'older',
    PASSWORD_2: VALUE,
    PASSWORD_3: 'another one',
  });
  const again = await runCli(['import', 'a.yaml', '--json'], { cwd });
  expect(JSON.parse(again.stdout).files[0].secrets).toEqual(['PASSWORD_2']);
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  expect(stdout + stderr + again.stdout + read('scenarios/a.yaml')).not.toContain('Tr0ub4');
  expect(read('.gitignore')).toBe('dist\n.env\n');
  expect(read('reins.config.yaml')).toMatch(/^# Mine.*secrets:\s+- PASSWORD_2\s+- PASSWORD_3/s);
});

test('a password is also taken out of a script, and of a command that does not convert', () => {
  const rows = [
    ['type', 'dom=document.forms[0].password', 'kettle-58'],
    ['runScript', "sign('Basic kettle-58')"],
  ];
  const { passwords, ...rest } = convert({ file: 'a', text: side({ A: rows }) }, {});
  expect([...passwords]).toEqual([['PASSWORD', 'kettle-58']]);
  expect(JSON.stringify(rest)).not.toContain('kettle');
  expect(rest.text).toContain("sign(('Basic ' + args.PASSWORD + ''))");
});

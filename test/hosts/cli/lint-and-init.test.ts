import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { FAKE_CONFIG, flow, runCli } from './cli.ts';

const web = useWeb();

test('lint prints each error of each file, and exits 1', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/a.yaml': flow('tpa: { id: a }'),
    'scenarios/b.yml': flow('press: "${secrets.KEY}"'),
    'scenarios/c.yaml': flow('press: A'),
  });
  expect(await runCli(['lint'], { cwd })).toMatchObject({
    code: 1,
    stdout: `${join('scenarios', 'a.yaml')}:3:7: Unknown step "tpa". Did you mean "tap"?
${join('scenarios', 'b.yml')}:3:7: The secret KEY is not declared. Try: add it to run.secrets in the config
`,
  });
  expect(await runCli(['lint', 'scenarios/c.yaml'], { cwd })).toMatchObject({
    code: 0,
    stdout: 'ok\n',
  });
});

test('lint warns of a schema file that is missing or unusable', async () => {
  const checks = ['good', 'lost', 'odd'].map(
    (name) => `    - responseSchema: { request: { path: /teas }, schema: ${name}.json }\n`,
  );
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/a.yaml': `- name: t\n  steps: []\n  expect:\n${checks.join('')}`,
    'scenarios/schemas/good.json': '{ "type": "array" }',
    'scenarios/schemas/odd.json': '{ "type": "list" }',
  });
  const { code, stdout } = await runCli(['lint'], { cwd });
  expect([code, ...stdout.trim().split('\n')]).toEqual([
    0,
    expect.stringMatching(/a\.yaml:5:7: warning: .*lost\.json/),
    expect.stringMatching(/a\.yaml:6:7: warning: odd\.json is not a usable JSON Schema/),
    'ok',
  ]);
});

test('what init writes passes as it is, and a second init overwrites nothing', async () => {
  web.serve('<title>Shop</title>');
  const cwd = tempFolder({});
  expect(
    (await runCli(['init', '--url', web.url], { cwd })).stdout.match(/^created/gm),
  ).toHaveLength(4);
  expect((await runCli(['run'], { cwd })).stdout).toContain('PASS');

  const scenario = join(cwd, 'scenarios', 'app-opens.yaml');
  writeFileSync(scenario, '# mine');
  expect((await runCli(['init'], { cwd })).stdout.match(/^kept/gm)).toHaveLength(4);
  expect(readFileSync(scenario, 'utf8')).toBe('# mine');
});

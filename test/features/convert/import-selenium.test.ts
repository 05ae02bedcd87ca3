import { expect, test } from 'vitest';
import { convert } from '../../../core/features/convert/import/convert.ts';
import { runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { runCli } from '../../hosts/cli/cli.ts';
import { FORM } from './recording.ts';
import { side } from './sources.ts';

const web = useWeb();
const converted = (text, target) => convert({ file: 'a', text }, { target });
const addressesIn = ({ text }) => text.match(/(?<=navigate: ).*/g);

test('a Selenium IDE project runs, with its variables, loops, dialogs and shared tests', async () => {
  const { text, unconverted } = converted(
    side(
      {
        Order: [
          ['open', '/'],
          ['store', 'Mina', 'who'],
          ['run', 'Fill in'],
          ['times', '2'],
          ['click', "xpath=//button[contains(.,'Mark')]"],
          ['end'],
          ['if', "${who} === 'Omar'"],
          ['click', 'id=never'],
          ['elseIf', '${who} != "Li"'],
          ['assert', 'who', 'Mina'],
          ['else'],
          ['click', 'id=never'],
          ['end'],
          ['//click', 'id=never'],
          ['click', 'id=ask'],
          ['assertConfirmation', 'Sure?'],
          ['webdriverChooseCancelOnVisibleConfirmation'],
          ['assertText', 'id=ask', 'false'],
          ['sendKeys', 'name=code', '7${KEY_ENTER}'],
          ['verifyTitle', '["Mina","7","g",[false,false]]'],
        ],
        'Fill in': [
          ['type', 'id=name', '${who}'],
          ['select', "xpath=(//select[@name='kind'])[1]", 'label=Green'],
          ['assertNotChecked', 'name=gift'],
        ],
      },
      web.url,
    ),
  );
  expect(unconverted).toEqual([]);
  const page = `${FORM}<button id="ask" onclick="this.textContent = confirm('Sure?')">Ask</button>`;
  expect((await runYaml(text, web.serve(page))).failures).toEqual([null]);
});

test("an address on the project's own site follows the target", () => {
  const opened = ['/', 'cart?a=1', '', '/o/${id}', 'http://old.test/a', 'http://old.test.other/a'];
  const text = side(
    { A: [['store', '7', 'id'], ...opened.map((one) => ['open', one])] },
    'http://old.test/app/',
  );
  const rest = ['/app/', '"/o/${vars.id}"', '/a', 'http://old.test.other/a'];
  expect(addressesIn(converted(text))).toEqual(['/', '/app/cart?a=1', ...rest]);
  expect(addressesIn(converted(text, { url: 'http://new.test/shop/' }))).toEqual([
    '/',
    'cart?a=1',
    ...rest,
  ]);
});

test.each([
  [[['setWindowSize', '800x600']], 'toolbars'],
  [[['times', '2'], ['times', '2'], ['end'], ['end']], 'goes on counting'],
  [[['setSpeed', '500']], 'between commands'],
  [[['clickAt', 'id=a', '3,4']], 'from its centre'],
  [[['mouseDown', 'id=a']], 'let go at once'],
  [
    [
      ['verifyTitle', 'A'],
      ['click', 'id=a'],
    ],
    'ends its scenario',
  ],
  [[['waitForElementPresent', 'id=a', '${time}']], 'no fixed number'],
  [[['selectFrame', 'index=2']], 'visible frames'],
  [
    [
      ['selectFrame', 'id=a'],
      ['assertElementNotPresent', 'id=b'],
    ],
    'hidden elements',
  ],
  [[['while', 'true'], ['click', 'id=a'], ['end']], 'over 20 rounds'],
])('%j lists what it loses, also in the file', (rows, loss) => {
  const { text, losses, unconverted } = converted(side({ A: rows }));
  expect([losses.map(({ reason }) => reason), unconverted]).toEqual([
    [expect.stringContaining(loss)],
    [],
  ]);
  expect(text).toContain(`# Lost: ${losses[0].reason}`);
});

test.each([
  [
    [
      ['selectFrame', 'id=a'],
      ['runScript', 'go()'],
    ],
    'not in its frames',
  ],
  [[['click', 'id=a'], ['acceptConfirmation'], ['acceptAlert']], 'its second'],
  [[['chooseCancelOnNextConfirmation'], ['click', 'id=a']], 'which action'],
  [
    [
      ['if', 'true'],
      ['click', 'id=a'],
    ],
    'has no end',
  ],
  [[['times', '101'], ['click', 'id=a'], ['end']], 'up to 100 times'],
  [[['type', 'id=a', 'C:\\fakepath\\a.png']], '`upload`'],
])('%j is not converted', (rows, cause) => {
  const { unconverted } = converted(side({ A: rows }));
  expect(unconverted.map(({ reason }) => reason)).toEqual([expect.stringContaining(cause)]);
});

test('a loop that outlasts its rounds fails', async () => {
  const { text } = converted(side({ A: [['while', 'true'], ['end']] }));
  const { failures } = await runYaml(text, web.serve('<p>A'), { timeout: 1 });
  expect(failures[0]).toContain('to equal "false"');
});

test('the command lists each loss once, and --json each time', async () => {
  const size = ['setWindowSize', '800x600'];
  const suites = [{ name: 'All', tests: ['A', 'B'], persistSession: true }];
  const cwd = tempFolder({ 'a.side': side({ A: [size], B: [size] }, undefined, suites) });
  const { stdout, code } = await runCli(['import', 'a.side'], { cwd });
  expect([stdout, code]).toMatchInlineSnapshot(`
    [
      "a.yaml: 2 of 2 commands with 3 losses, from a.side, a Selenium IDE project.
      a.side:25: setWindowSize | 800x600, and 1 more
        Lost: The page gets this size, and so also the room of the window's toolbars.
      a.side:11: suite All
        Lost: The tests of a suite no longer share their browser and their variables.
      Run it: reins run a.yaml --url http://app.test
    ",
      0,
    ]
  `);
  expect(readFileSync(join(cwd, 'a.yaml'), 'utf8')).toMatch(/^# Lost: The tests of a suite/);
  const json = JSON.parse((await runCli(['import', 'a.side', '--json'], { cwd })).stdout);
  expect(json.files[0].losses.map(({ command }) => command)).toEqual([
    'setWindowSize | 800x600',
    'setWindowSize | 800x600',
    'suite All',
  ]);
});

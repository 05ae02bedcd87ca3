import { expect, test } from 'vitest';
import { convert } from '../../../core/features/convert/import/convert.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';
import { runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const converted = (commands, head = 'appId: dev.tea', target) =>
  convert({ file: 'a', text: `${head}\n---\n${commands}` }, { target });
const scenarioOf = ({ text }) => loadScenarios(text, 'a').scenarios[0];

const HERBS = `<p id=stock data-testid=other>Sold out</p><h2 data-testid=first-herb>Basil</h2><h2>Chive</h2><label><input type=checkbox checked>Gift</label>
  <button onclick="this.textContent = 'Watered'">Water</button><h2>Sage</h2><button>Water</button>`;

test.each([
  ['assertVisible: { text: Sold out, above: Chive }', null],
  ['assertVisible: { text: Sold out, below: Chive }', 'No match stands below'],
  ['assertNotVisible: { text: Sold out, below: Chive }', null],
  ['assertNotVisible: { text: Chive, below: Basil, above: Sage }', 'Chive'],
  ['tapOn: { text: Water, below: Chive }\n- assertVisible: { text: Watered, above: Sage }', null],
  ['tapOn: { text: Gift, checked: false }', 'Gift'],
  [
    'tapOn: { text: Gift, checked: false, optional: true }\n- assertVisible: { text: Gift, checked: true }',
    null,
  ],
  ['assertNotVisible: ${HERB}', 'Basil'],
  ['assertNotVisible: { id: Stock }', 'Sold out'],
  [
    'assertNotVisible: { id: other }\n- assertVisible: { text: Chive, below: { id: first.* } }',
    null,
  ],
])("on the target's own site, %s has Maestro's verdict", async (command, failure) => {
  const head = 'url: https://old.example/herbs\nenv: { HERB: BASIL }';
  const { text } = converted(`- launchApp\n- ${command}`, head);
  const pages = web.serve({ '/': 'Home', '/herbs': HERBS });
  const patient = text.replace('- navigate: /herbs', '- { navigate: /herbs, timeout: 20 }');
  const { failures } = await runYaml(patient, pages, { timeout: 2 });
  expect(failures).toEqual([failure && expect.stringContaining(failure)]);
});

test.each([
  [
    'scrollUntilVisible: { element: End, timeout: 60000 }',
    'timeout of 60 s is now a limit of scrolls, 45',
  ],
  ['scrollUntilVisible: { element: End, centerElement: true }', '`centerElement`'],
  ['scrollUntilVisible: { element: End, speed: 90 }', '`speed` is left out'],
  ['tapOn: { text: A, repeat: 2, delay: 500 }', '`delay` is left out'],
  ['tapOn: { text: A, below: { text: B, index: 1 } }', '`index` counts'],
  ['tapOn: { text: A, madeUp: 1 }', '`madeUp` is left out'],
  ['copyTextFrom: { id: a, optional: true }', '`optional`'],
  ['swipe: { start: "90%, 10%", end: "10%, 10%" }', 'left from the centre, and not from 90%, 10%'],
  ['swipe: { direction: LEFT, duration: 2000 }', '`duration` is left out'],
  ['openLink: { link: "https://a.example", browser: true }', '`browser` is left out'],
  ['retry: { maxRetries: 2, commands: [back] }', 'these run once'],
  ['runFlow: { env: { A: "Hello.*" }, commands: [back] }', 'A stands for its very text'],
  ['launchApp: { permissions: { bluetooth: allow } }', 'permission for bluetooth'],
  ['launchApp: { clearKeychain: true, permissions: {} }', '`clearKeychain`'],
  ['eraseText', 'erases the whole text'],
])('%s is listed as changed', (command, reason) => {
  const { losses, text, unconverted } = converted(`- ${command}\n- back`);
  expect([losses, unconverted]).toMatchObject([
    [{ line: 3, reason: expect.stringContaining(reason) }],
    [],
  ]);
  expect(text).toContain(`# Lost: ${losses[0].reason}`);
});

test('what keeps its meaning is not listed', () => {
  const { losses, unconverted } = converted(
    `
- tapOn: { text: A, label: Open it, retryTapIfNoChange: false, waitToSettleTimeoutMs: 500 }
- scrollUntilVisible: { element: { id: end }, direction: UP, centerElement: false }
- extendedWaitUntil: { notVisible: { text: Busy, leftOf: A }, timeout: 9000 }
- takeScreenshot: end`,
    undefined,
    { platform: 'android' },
  );
  expect([losses, unconverted]).toEqual([[], []]);
});

test('a state that no selector holds is never dropped', () => {
  const { unconverted } = converted('- tapOn: { text: A, below: { text: B, checked: false } }');
  expect(unconverted).toMatchObject([{ reason: 'No selector goes by that state.' }]);
});

test('a launch grants what Maestro grants', () => {
  const granted = (args, platform) =>
    scenarioOf(converted(`- launchApp: ${args}\n- back`, undefined, { platform })).permissions;
  expect(granted('{}', 'android')).toMatchObject({ camera: 'grant', notifications: 'grant' });
  const named = granted('{ permissions: { camera: allow, all: deny, photos: unset } }', 'ios');
  expect(named).toMatchObject({ camera: 'grant', location: 'revoke' });
  expect([named.photos, named.notifications]).toEqual([undefined, undefined]);
});

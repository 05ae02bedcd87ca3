import { expect, test } from 'vitest';
import { loadStep } from '../../../core/language/scenario/load.ts';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

test.each([
  ['setMocks: [{ match: { path: /a, status: 500 } }]', 'it belongs under `respond`'],
  ['setMocks: [{ match: { path: /a, count: 1 } }]', 'does not limit a mock'],
  ['assert: [requestSequence: [{ path: /a, count: 2 }]]', '"count" has no meaning here'],
  ['assert: [responseSchema: { request: { path: /a, count: 2 }, schema: a }]', '"count" has no'],
  ['replay: { har: a.har, match: { path: /a, count: 2 } }', '"count" has no meaning here'],
])('%s is refused, and loads without that key', (step, cause) => {
  expect(loadStep(step).problems).toMatchObject([{ message: expect.stringContaining(cause) }]);
  expect(loadStep(step.replace(/, (count|status): \d+/, '')).problems).toEqual([]);
});

test('what only a device can do fails a web scenario before it starts', async () => {
  const cases = [
    ['- relaunch: { env: { SEED: a } }', '', 'relaunch needs an Android or iOS device.'],
    ['- relaunch: { args: [-a] }', '', 'relaunch needs an iOS device.'],
    [[], 'launchEnv: { SEED: a }', 'launchEnv needs an Android or iOS device.'],
    [[], 'app: { launch: { args: [-a] } }', 'launchArgs needs an iOS device.'],
    [[], 'deeplink: "shop://cart"', 'deeplink needs an Android or iOS device.'],
    [[], 'locale: ja_JP', 'locale, unlike runsOn.browser.locale, needs an iOS device.'],
    ['- relaunch: {}', 'erase: true, launchEnv: {}', null],
  ];
  const yaml = cases.map(([steps, keys]) => scenarioOf(steps, `preconditions: { ${keys} }`));
  const { failures } = await runYaml(yaml.join(''), web.serve('<h1>Shop</h1>'));
  expect(failures).toEqual(cases.map(([, , failure]) => failure));
});

test.each([
  [['--backend', 'fake', '--target', 'staging'], '--target staging needs a reins.config.yaml'],
  [['--backend', 'fake', '--project', 'shop'], '--project needs --server.'],
  [['--config', 'api.yaml', '--browser', 'firefox'], '--browser needs a web target'],
])('reins run %j is refused', async (flags, cause) => {
  const cwd = tempFolder({
    'a.yaml': scenarioOf([]),
    'api.yaml': `targets: { api: { platform: api, api: { url: "${web.url}" } } }`,
  });
  expectRefusal(await runCli(['run', 'a.yaml', ...flags], { cwd }), 2, cause);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFiles } from '../fixtures/project.ts';
import { scenarioOf } from '../fixtures/run-steps.ts';

const load = (config, files) =>
  loadFiles({ 'reins.config.yaml': config, 'scenarios/a.yaml': scenarioOf([]), ...files });
const WEB = 'platform: web, app: { url: "http://a.test/" }';

test('layers apply from the defaults up: maps merge, lists replace or add up, null removes', async () => {
  const config = `defaults:
  run: { timeout: 1, scenarioTimeout: 1, secrets: [A], exclude: [a], vars: { a: 1, b: 1, gone: 1 } }
  evidence: { keep: failures, redact: { fields: [a] } }
  platforms:
    web: { run: { timeout: 2 }, runsOn: { browser: { locale: de-DE, timezone: Asia/Tokyo } } }
    ios: { run: { timeout: 9 } }
templates:
  base: { extends: shared/team.yml, run: { timeout: 3, vars: { b: 3 } } }
  late: { extends: shared/team.yml, run: { secrets: [B, A], exclude: [b] }, services: { server: { cmd: a } } }
targets:
  app:
    extends: [base, late]
    app: { url: a.test }
    runsOn: { browser: { timezone: null } }
    run: { vars: { gone: null } }
    evidence: { redact: { fields: [b] } }
    services: { server: null }`;
  const { root, target, scenarios } = await load(config, {
    'shared/team.yml': `platform: web
run: { timeout: 8 }
paths: { baselines: shots }
hooks: { setup: [use: { component: reset.yaml }] }`,
    'shared/reset.yaml': 'steps: [press: A]',
  });
  expect(target).toMatchObject({
    timeout: 3,
    scenarioTimeout: 1,
    keep: 'failures',
    secrets: ['A', 'B'],
    exclude: ['b'],
    redact: { fields: ['a', 'b'] },
    browser: { locale: 'de-DE', timezone: 'UTC' },
    directories: { baselines: join(root, 'shared', 'shots') },
    server: undefined,
  });
  expect(target.vars).toEqual({ a: '1', b: '3' });
  expect(scenarios[0].setup).toMatchObject([{ value: { press: 'A' } }]);
});

test('a flat config gives the same target as a grouped one', async () => {
  const flat =
    `\ufeffdefaults: { backend: [ios], device: iPhone 15, locale: en_US, capture: [video], secrets: [A] }
orgs: {}
targets:
  app:
    base_url: http://a.test/
    browser: firefox
    deviceMode: Pixel 7
    headless: no
    readyWhen: { id: a }
    idNamespaces: [a]
    launchServer: { cmd: npm start, port: 1, readyTimeout: "9" }
    mailbox: { url: "http://mail.test/" }
    network: off
    visualCompare: pixelmatch
    redact: { labels: [Card] }
    goldens: g
    ai: { model: a }`.replaceAll('\n', '\r\n');
  const grouped = `targets:
  app:
    platform: web
    app: { url: "http://a.test/", startWhen: { exists: { id: a } }, idNamespaces: [a] }
    runsOn: { browser: { kind: firefox, emulate: Pixel 7 } }
    driver: { headless: false }
    services: { server: { cmd: npm start, readyTimeout: 9 }, mailbox: { url: "http://mail.test/" } }
    run: { network: false, visualCompare: pixelmatch, secrets: [A] }
    evidence: { capture: [video], redact: { labels: [Card] } }
    paths: { goldens: g }
    ai: { model: a }`;
  const described = async (config) => {
    const { root, target } = await load(config);
    const text = JSON.stringify({ ...target, spelling: undefined });
    return JSON.parse(text.replaceAll(JSON.stringify(root).slice(1, -1), ''));
  };
  const target = await described(flat);
  expect(target).toEqual(await described(grouped));
  expect(target).toMatchObject({ platform: 'web', network: false, server: { readyTimeout: 9 } });
});

test.each([
  ['defaults: { platform: fake }', 'baseUrl: a.test', 'fake'],
  ['', 'backend: [adb, web], package: a, baseUrl: a.test', 'android'],
  ['', 'package: a', 'android'],
  ['defaults: { backend: web }', 'bundleId: a, xcuitest: { deviceType: device }', 'ios'],
  ['', 'bundleId: a, package: b, platform: android', 'android'],
])('with %j, the flat target { %s } is %s', async (defaults, block, platform) => {
  expect((await load(`${defaults}\ntargets: { app: { ${block} } }`)).target.platform).toBe(
    platform,
  );
});

test('a flat key of another platform loads where it changes no result, or serves that platform', async () => {
  const config = `defaults: { launchEnv: { A: 1 } }
targets:
  web: { baseUrl: a.test, systemAlertHandling: false, mockServer: null, deviceProvider: { kind: local } }
  both: { backend: adb, package: a, bundleId: a, launchArgs: [-a], headless: true }`;
  expect((await load(config)).target.platform).toBe('web');
  await expect(load(config.replace(/\n {2}both.*/, ''))).rejects.toThrow(
    '1:13: A web target has no app.launch.env.',
  );
});

test('a deviceProvider of the kind appium is the Appium server', async () => {
  const block = 'bundleId: a, deviceProvider: { kind: appium, endpoint: "http://grid.test/" }';
  expect((await load(`targets: { app: { ${block} } }`)).target.device.appium.url).toBe(
    'http://grid.test/',
  );
});

test.each([
  [`${WEB}, mockServer: { cmd: serve, port: 1 }`, 'Reins starts no mock server'],
  [`${WEB}, services: { mock_server: { cmd: serve } }`, 'Reins starts no mock server'],
  ['baseUrl: a.test, locale: ja_JP', 'Use runsOn.browser.locale.'],
  ['baseUrl: a.test, launchEnv: { SEED: small }', 'A web target has no app.launch.env.'],
  ['package: a, launchArgs: [-demo]', 'has no app.launch.args.'],
  ['bundleId: a, deviceMode: Pixel 7', 'has no runsOn.browser.emulate.'],
  ['bundleId: a, deviceProvider: { kind: farm }', 'must be one of local, appium'],
  ['bundleId: a, deviceProvider: { kind: appium }', '"endpoint" is missing'],
  [`${WEB}, run: { vars: { order: Order #12 } }`, 'Write "Order #12" with'],
  ['app: { url: a.test }', 'needs a `platform`'],
  [
    `${WEB}, driver: { nativeZ: true }`,
    'A web target has no driver.nativeZ. Its driver takes: headless, attach.',
  ],
  [`${WEB}, run: { secrets: null }`, 'only adds up'],
  [`${WEB}, evidence: null`, 'cannot be null'],
  [`${WEB}, extends: lop`, 'Unknown template "lop". Did you mean "loop"?'],
  [`${WEB}, extends: loop`, 'loop extends itself'],
  [`${WEB}, extends: phone`, 'differ in platform'],
  [`${WEB}, extends: named.yaml`, 'A file may extend only files.'],
  [`${WEB}, extends: ../x.yaml`, "lies outside the config's directory"],
  [`${WEB}, runsOn: { browser: { version: new } }`, 'must be a range of versions'],
  [`${WEB}, runsOn: { browser: { kind: [chrome, edge], version: "1" } }`, 'takes no `version`'],
  [`${WEB}, launchServer: { cwd: a }`, 'The app server needs a `cmd`.'],
  [`${WEB}, before: [setMocks: []]`, 'take no `group` or `setMocks`'],
  [`${WEB}, before: [press: "\${row.a}"]`, 'Nothing binds ${row.a}'],
  ['platform: web, app: { url: a.test, startWhen: { text: {} } }', 'Unknown key "text"'],
])('refuses the target { %s }', async (block, message) => {
  const templates = 'templates: { loop: { extends: loop }, phone: { platform: ios } }';
  await expect(
    load(`${templates}\ntargets: { app: { ${block} } }`, { 'named.yaml': 'extends: phone' }),
  ).rejects.toThrow(message);
});

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BRIEFLY, runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, deviceBackend, field, title } from './devices.ts';
import { startAppium } from './stand-ins/appium.ts';

const plain = () => [title(), button('Pay')];

async function withApp(platform, app, settings = {}) {
  const phone = Object.assign(await startAppium(platform), { app });
  onTestFinished(phone.stopServer);
  const backend = await deviceBackend(platform, {
    driver: { appium: { url: phone.url } },
    app: settings,
  });
  const run = async (steps, keys = '', more = {}) =>
    (await runYaml(scenarioOf(steps, keys), backend, more)).failures[0];
  return { phone, run };
}

test.each(['android', 'ios'])(
  'Appium for %s gets the credentials, the capabilities and the device steps',
  async (platform) => {
    const phone = Object.assign(await startAppium(platform, { password: 'key-canary' }), {
      app: plain,
    });
    onTestFinished(phone.stopServer);
    const appium = {
      url: phone.url.replace('//', '//qa:${secrets.KEY}@'),
      capabilities: { 'cloud:options': { build: 7 } },
    };
    const backend = await deviceBackend(platform, {
      driver: { appium },
      app: platform === 'android' ? { activity: '.Main$Home' } : {},
    });
    const run = (steps, keys, KEY = 'key-canary') =>
      runYaml(scenarioOf(steps, keys), backend, { environment: { KEY } });
    const steps = [
      '- openUrl: shop://cart',
      '- setLocation: { lat: 1, lon: 2 }',
      '- setClipboard: { text: 茶 }',
      '- assert: [{ clipboard: { equals: 茶 } }]',
    ];
    const { manifest } = await run(
      steps,
      'permissions: { camera: grant }\npreconditions: { launchEnv: { SEED: small } }',
    );
    expect(manifest.scenarios).toMatchObject([
      { failure: null, device: 'CLOUD-7', device_name: 'Cloud phone' },
    ]);
    expect([phone.actions, phone.launch.env, phone.granted.size]).toEqual([
      ['open shop://cart', 'location 1,2'],
      { SEED: 'small' },
      1,
    ]);
    expect([phone.capabilities['cloud:options'], phone.server.session]).toEqual([
      { build: 7 },
      undefined,
    ]);
    expect((await run([], '', 'wrong')).failures[0]).toContain(
      'Appium answered "session not created": Authorization required',
    );
    phone.stopServer();
    const [failure] = (await run([])).failures;
    expect(failure).toMatch(/^Appium at 127\.0\.0\.1:\d+ does not answer \(ECONNREFUSED\)/);
  },
);

test.each(['android', 'ios'])(
  'on %s, a build is installed over one whose data is kept',
  async (platform) => {
    const path = join(tempFolder({ 'shop.zip': '' }), 'shop.zip');
    const { phone, run } = await withApp(platform, plain, { path, reinstall: 'overwrite' });
    expect([await run([]), phone.actions]).toEqual([null, ['install shop.zip']]);
    expect(phone.capabilities['appium:noReset']).toBe(true);
  },
);

test.each(['android', 'ios'])('on %s, a phone that locks is named', async (platform) => {
  const { run } = await withApp(platform, (phone) => [
    title(),
    button('Pay', { onTap: () => (phone.isLocked = true) }),
  ]);
  const steps = ['- tap: { label: Pay }', '- assert: [{ exists: { label: Pay, negate: true } }]'];
  expect(await run(steps, '', BRIEFLY)).toContain('Cloud phone is locked');
});

test("links and launch variables pass Android's shell as text", async () => {
  const text = `a b&c;$(id)'#`;
  const { phone, run } = await withApp('android', plain, {
    activity: '.Main$Home',
    launch: { env: { NOTE: text } },
  });
  expect(await run([`- openUrl: ${JSON.stringify(`shop://find?q=${text}`)}`])).toBeNull();
  expect([phone.actions, phone.launch]).toEqual([
    [`open shop://find?q=${text}`],
    { env: { NOTE: text }, isFromLauncher: true },
  ]);
});

test('an activity that is unknown or missing is named', async () => {
  const launch = { env: { SEED: 'small' } };
  const wrong = await withApp('android', plain, { activity: '.Gone', launch });
  expect(await wrong.run([])).toContain('Activity class {.Gone} does not exist');
  const none = await withApp('android', plain, { launch });
  expect(await none.run([])).toContain('app.activity');
});

test("an Android app may be slow to end, and have a popup and a WebView's field", async () => {
  const city = field('city');
  const { phone, run } = await withApp('android', () => [
    title(),
    { role: 'webview', children: [city] },
    button('Kyoto', { overlay: 'bar', popup: true }),
  ]);
  phone.msToEnd = 2000;
  expect(
    await run(['- tap: { label: Kyoto }', '- fill: { into: { id: city }, text: 京都 }']),
  ).toBeNull();
  expect([phone.actions, city.value]).toEqual([['tap Kyoto', 'tap city'], '京都']);
});

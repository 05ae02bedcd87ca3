import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shellLine } from '../../../core/drivers/android/adb-link.ts';
import { BRIEFLY, runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, field, NO_ADB, title, useTools } from './devices.ts';
import { hierarchyOf } from './stand-ins/android-server.ts';
import { APK } from './stand-ins/android.ts';

const PLAIN = { driver: { uiautomator2: false } };
const rows = () => [title(), ...Array.from({ length: 60 }, (_, at) => button(`Row ${at}`))];

test.skipIf(process.platform === 'win32')(
  'a real shell reads any words back as they were',
  async () => {
    const unit = fc.constantFrom(...`'"\\$\`(){}[];&|<>*?~#!%= \n\ta煎🍵`);
    const words = await fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 1000 });
    const printed = execFileSync('sh', ['-c', shellLine(['printf', '%s\\0', ...words])], {
      encoding: 'utf8',
    });
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
    expect(() => shellLine(['a\0b'])).toThrow('NUL');
  },
);

describe.skipIf(NO_ADB)('through the real adb', () => {
  const { withApp, plug, connect } = useTools('android');

  test.each([
    ['unauthorized', 'has not allowed this computer to debug it'],
    ['offline', 'is offline'],
  ])('an %s device is named', async (state, fault) => {
    const { serial } = await plug({ state });
    await expect(connect()).rejects.toThrow(`The device ${serial} ${fault}.`);
  });

  test('a row that is out of view is missing, and a scroll is advised', async () => {
    const { run } = await withApp(rows);
    expect(await run(['- { tap: { label: Row 59 }, timeout: 0 }'])).toContain(
      'needs a `scroll` step',
    );
  });

  test('with no device, several, or one that is held, it says which', async () => {
    await expect(connect()).rejects.toThrow('No Android device is connected.');
    const [first] = [await plug(), await plug({ model: 'Galaxy S25' })];
    await expect(connect()).rejects.toThrow(/Several are running[^]*Galaxy S25 {2}API 34/);
    await expect(connect({}, { ids: ['nope'] })).rejects.toThrow(
      'There is no Android device nope.',
    );
    await connect({}, { ids: [first.serial] });
    await expect(connect({}, { ids: [first.serial] })).rejects.toThrow(
      /^Pixel 9 is held by .* \(process \d+\)\./,
    );
  });

  test('the server is installed once, and stopped at the end', async () => {
    const phone = await plug({ hasServer: false });
    for (let round = 0; round < 2; round++) {
      const backend = await connect();
      expect(phone.isServing).toBe(true);
      await backend.close();
      expect(phone.isServing).toBe(false);
    }
    expect(phone.calls.filter((call) => call.startsWith('install'))).toEqual([
      'install io.appium.uiautomator2.server',
      'install io.appium.uiautomator2.server.test',
    ]);
  });

  test("another tool's hold on the device is named, with the server and without", async () => {
    const { phone, backend, run } = await withApp(rows, PLAIN);
    phone.hasOtherClient = true;
    expect(await run([])).toContain('end any other tool that automates this device');
    await backend.close();
    await expect(connect()).rejects.toThrow('Another tool is automating this device');
  });

  test('an app is built, installed once, and starts clean unless told to keep its data', async () => {
    const root = tempFolder({
      'build.cjs': `require('fs').writeFileSync(__dirname + '/shop.apk', ${JSON.stringify(APK)})`,
    });
    const app = (phone) => [
      title(`Launch ${(phone.data.launches = (phone.data.launches ?? 0) + 1)}`),
    ];
    const build = `node ${JSON.stringify(join(root, 'build.cjs'))}`;
    const { phone, run } = await withApp(app, { app: { path: join(root, 'shop.apk'), build } });
    const isLaunch = (count, keys) =>
      run([`- assert: [{ exists: { label: Launch ${count} } }]`], keys, BRIEFLY);
    expect([
      await isLaunch(1),
      await isLaunch(1),
      await isLaunch(2, 'preconditions: { reinstall: overwrite }'),
      await isLaunch(1, 'preconditions: { reinstall: overwrite, erase: true }'),
    ]).toEqual([null, null, null, null]);
    expect(phone.calls.filter((call) => call.startsWith('install'))).toEqual([
      'install org.example.shop',
    ]);
  });

  test('a build that is missing or refused is named', async () => {
    const root = tempFolder({ 'broken.apk': 'not an app' });
    const { backend, run } = await withApp(rows, { app: { path: join(root, 'broken.apk') } });
    expect(await run([])).toMatch(/^Cannot install .*broken.apk: INSTALL_PARSE_FAILED_NOT_APK/);
    await backend.close();
    await expect(connect({ app: { path: join(root, 'none.apk') } })).rejects.toThrow(
      /There is no .*none.apk, which app.path names/,
    );
  });

  test('permissions, links and the location are set, and a refusal is named', async () => {
    const { phone, run } = await withApp(
      rows,
      { app: { grantPermissions: ['android.permission.CAMERA'] } },
      { avd: 'Pixel_9' },
    );
    const keys =
      'permissions: { location: grant, notifications: revoke }\npreconditions: { deeplink: "shop://cart" }';
    expect(
      await run(
        ['- setLocation: { lat: -35.68, lon: 139.77 }', '- back: {}', '- pressButton: appSwitch'],
        keys,
      ),
    ).toBeNull();
    expect([...phone.granted]).toEqual([
      'android.permission.CAMERA',
      'android.permission.ACCESS_COARSE_LOCATION',
    ]);
    expect(phone.actions).toEqual([
      'open shop://cart',
      'geo fix 139.7700000 -35.6800000',
      'press back',
      'press appSwitch',
    ]);
    expect(await run([], 'permissions: { microphone: grant }')).toContain(
      'has not requested permission android.permission.RECORD_AUDIO',
    );
    expect(await run(['- openUrl: other://x'])).toContain(
      'Cannot open other://x: Activity not started, unable to resolve Intent',
    );
  });

  test("reading the clipboard leaves the user's keyboard as it was, and a phone has no location to set", async () => {
    const { phone, run } = await withApp(rows);
    const keyboard = phone.ime;
    expect(
      await run([
        '- setClipboard: { text: a }',
        '- clearClipboard: {}',
        '- assert: [{ clipboard: { equals: "" } }]',
      ]),
    ).toBeNull();
    expect([phone.ime, ...phone.enabledImes]).toEqual([keyboard, keyboard]);
    expect(await run(['- setLocation: { lat: 1, lon: 2 }'])).toContain(
      'setLocation needs an emulator',
    );
  });

  test('text beyond ASCII is not added to a password that is begun', async () => {
    const password = field('password', { secure: true, value: 'abc' });
    const { run } = await withApp(() => [title(), password]);
    expect(await run(['- type: { into: { id: password }, text: é }'])).toContain(
      'cannot be added to a password that is begun',
    );
    expect(password.value).toBe('abc');
    expect(await run(['- fill: { into: { id: password }, text: déf }'])).toBeNull();
    expect(password.value).toBe('déf');
  });

  test('a tree that trails a scroll is waited for, and the list is not scrolled past the target', async () => {
    const { phone, run } = await withApp(rows);
    let [tree, staleReads, strokes] = [undefined, 0, 0];
    phone.onRequest = (route) =>
      void (
        route === 'POST /actions' &&
        ([tree, staleReads, strokes] = [hierarchyOf(phone), 3, strokes + 1])
      );
    phone.staleTree = () => (staleReads-- > 0 ? tree : undefined);
    expect(
      await run(['- scroll: { to: { label: Row 20 } }', '- tap: { label: Row 20 }']),
    ).toBeNull();
    expect([phone.actions, strokes]).toEqual([['tap Row 20'], 2]);
  });

  test('a server that hangs is named', async () => {
    const { phone, run } = await withApp(() => [
      title(),
      button('Hang', { onTap: () => (phone.onRequest = () => true) }),
    ]);
    expect(await run(['- tap: { label: Hang }', '- { tap: { id: title }, timeout: 0 }'])).toContain(
      'Pixel 9 did not answer within 5 s.',
    );
  });

  test('a device that refuses the server is driven without it, with a warning', async () => {
    const phone = Object.assign(await plug({ hasServer: false }), {
      installFault: 'INSTALL_FAILED_USER_RESTRICTED: Install canceled by user',
    });
    const note = field('note', { value: 'old' });
    phone.app = () => [title(), note, ...rows().slice(1)];
    const text = `it's "a"  $(reboot) 100%s`;
    const steps = `
- fill: { into: { id: note }, text: ${JSON.stringify(text)} }
- tap: { label: Row 12 }
- longPress: { sel: { label: Row 1 }, duration: 1 }
- setOrientation: landscape
- scroll: { to: { label: Row 15 } }
- tap: { label: Row 15 }
- type: { text: 茶 }`;
    const [record] = (await runYaml(scenarioOf(steps), await connect())).manifest.scenarios;
    expect(record.failure).toContain(
      'step 6 (type): Text beyond ASCII needs the UiAutomator2 server',
    );
    expect(record.warnings).toEqual([
      expect.stringMatching(/without the UiAutomator2 server.*USER_RESTRICTED/),
    ]);
    expect([note.value, phone.injections]).toEqual([text, []]);
    expect(phone.actions).toEqual(['tap note', 'tap Row 12', 'long press Row 1', 'tap Row 15']);
  });

  test('without the server, a failed dump is tried again, and a screen that never goes idle is named', async () => {
    const { phone, run } = await withApp(rows, PLAIN);
    const faults = [
      'null root node returned by UiTestAutomationBridge.',
      'could not get idle state.',
    ];
    phone.dumpFault = () => faults.shift();
    expect(await run(['- assert: [{ exists: { label: Row 1 } }]'])).toBeNull();
    phone.dumpFault = () => 'could not get idle state.';
    expect(
      await run(['- assert: [{ exists: { label: Row 1, negate: true } }]'], '', BRIEFLY),
    ).toContain('The screen never goes idle');
  });
});

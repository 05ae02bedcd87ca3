// Where Android, adb and the UiAutomator2 server differ from what one would expect.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { greysIn } from '../../fixtures/outputs.ts';
import { BRIEFLY, runYaml, scenarioOf, testTarget } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, field, NO_ADB, title, useTools } from './devices.ts';
import { paint } from './stand-ins/picture.ts';

const plain = () => [title(), button('Pay')];
const PAY = ['- tap: { label: Pay }'];

describe.skipIf(NO_ADB)('on Android', () => {
  const { withApp, plug, connect } = useTools('android');

  async function launched(app) {
    const { phone, backend } = await withApp(app);
    const driver = await backend.open(
      { target: testTarget(undefined, backend.settings) },
      () => {},
    );
    await driver.launch(true);
    return { phone, driver };
  }

  test.each([27, 31])('a screen with a toast is read on API %i', async (apiLevel) => {
    const { phone, run } = await withApp(plain, {}, { apiLevel });
    phone.toast = 'Saved';
    expect([await run(PAY), phone.actions]).toEqual([null, ['tap Pay']]);
  });

  test("the app starts as from a launcher, and LeakCanary's activity is passed over", async () => {
    const { phone, run } = await withApp(plain);
    phone.launchers = ['leakcanary.internal.activity.LeakLauncherActivity', '.Main'];
    expect(await run(PAY)).toBeNull();
    expect(phone.launch).toMatchObject({ activity: '.Main', isFromLauncher: true });
    phone.launchers.push('.Admin');
    expect(await run(PAY)).toMatch(/several launcher activities: \.Main, \.Admin[^]*app\.activity/);
  });

  test.each(['.Admin', 'Admin', 'org.example.shop/.Admin'])(
    'app.activity %s chooses one',
    async (activity) => {
      const { phone, run } = await withApp(plain, { app: { activity } });
      phone.launchers = ['.Main', '.Admin'];
      expect([await run(PAY), phone.launch.activity]).toEqual([null, '.Admin']);
    },
  );

  test("a popup lies over the app, and the system's windows are no part of it", async () => {
    const hint = button('Kyoto', { overlay: 'bar', popup: true });
    const rows = Array.from({ length: 20 }, (_, at) => button(`Row ${at}`));
    const { phone, driver } = await launched(() => [title(), ...rows, hint]);
    phone.isKeyboardUp = true;
    const { text } = await driver.snapshot().then(() => driver.device.rawTree());
    expect(text).not.toMatch(/9:41|Suggestion/);
    const { elements } = await driver.snapshot();
    const [top] = await driver.pick({ x: 100, y: 1100 });
    expect(elements.find(({ ref }) => ref === top)?.label).toBe('Kyoto');
  });

  test('an app that is too busy to be listed has not gone', async () => {
    const { phone, driver } = await launched(plain);
    phone.isBusy = () => true;
    for (let round = 0; round < 3; round++)
      expect((await driver.snapshot()).elements.map(({ label }) => label)).toContain('Pay');
  });

  test.skipIf(process.platform === 'win32')('nothing is installed incrementally', async () => {
    // From version 30, adb does that by default for an APK with a signature file, as the server's have.
    const real = execFileSync('which', ['adb'], { encoding: 'utf8' }).trim();
    const sdk = tempFolder({
      'platform-tools/adb': `#!/bin/sh
for last; do :; done
case "$*" in *--streaming*|*--no-incremental*) ;; *) [ -e "$last.idsig" ] && exec echo 'Failure [INCREMENTAL]';; esac
exec '${real}' "$@"`,
    });
    chmodSync(join(sdk, 'platform-tools/adb'), 0o755);
    vi.stubEnv('ANDROID_HOME', sdk);
    onTestFinished(() => vi.unstubAllEnvs());
    const phone = await plug({ hasServer: false });
    await connect();
    expect(phone.isServing).toBe(true);
  });

  test('a drag in the mirror reaches the phone before its release, and drops on what was there', async () => {
    const { phone, driver } = await launched(() => [title(), button('Map'), button('Bin')]);
    const at = (phase, y, time) => driver.pointer([{ phase, point: { x: 100, y }, time }]);
    const bin = (await driver.snapshot()).elements.find(({ label }) => label === 'Bin');
    await at('down', 100, 0);
    await at('move', 150, 800);
    await at('move', 170, 820);
    await expect.poll(() => phone.finger?.to).toEqual({ x: 100, y: 170 });
    phone.nodes[1].hidden = true;
    expect((await driver.pick({ x: 100, y: 170 }, 'drop'))[0]).toBe(bin.ref);
    phone.nodes[1].hidden = false;
    await at('up', 175, 900);
    expect([phone.actions, phone.finger]).toEqual([['drag Map to Bin'], undefined]);

    await at('down', 600, 1000);
    await at('move', 400, 1020);
    await expect.poll(() => phone.finger).toMatchObject({ held: 20 });
    await driver.close();
    expect(phone.finger).toBeUndefined();
  });

  test.skipIf(process.env.REINS_TEST_NO_FFMPEG).each([33, 34])(
    'a video has no time limit on API %i',
    async (apiLevel) => {
      const { phone, runAll } = await withApp(plain, {}, { apiLevel });
      const { files } = await runAll(['- { tap: { label: Pay }, capture: [video] }'], '', {
        keep: 'all',
      });
      const [, video] = [...files].find(([path]) => path.endsWith('scenario.mp4'));
      if (apiLevel === 34)
        return expect([phone.videoLimit, String(video)]).toEqual([Infinity, String(phone.video)]);
      expect(phone.videoLimit).toBeUndefined();
      // The dark button shows.
      expect(greysIn(video, [400, 100, 8, 2]).at(-1).lightest).toBeLessThan(128);
    },
  );

  test('a long text is typed whole, and one that the server cannot take is refused', async () => {
    const note = field('note');
    const { run } = await withApp(() => [title(), note]);
    const text = '"a" '.repeat(750);
    expect([await run([`- type: { into: { id: note }, text: '${text}' }`]), note.value]).toEqual([
      null,
      text,
    ]);
    for (const step of [
      `fill: { into: { id: note }, text: ${'茶'.repeat(22_000)} }`,
      `setClipboard: { text: ${'a'.repeat(50_000)} }`,
    ])
      expect(await run([`- ${step}`])).toContain('Android takes at most 65,000 bytes');
    expect(note.value).toBe(text);
  });

  test('a sleeping phone is woken and unlocked, unless it wants a PIN', async () => {
    const phone = Object.assign(await plug(), { app: plain, isLocked: true, isAsleep: true });
    const backend = await connect();
    const run = async () => (await runYaml(scenarioOf(PAY), backend, BRIEFLY)).failures[0];
    expect(await run()).toBeNull();
    Object.assign(phone, { isLocked: true, hasPin: true });
    expect(await run()).toContain('Pixel 9 is locked');
    expect(phone.actions).toEqual(['tap Pay']);
  });

  test("a WebView's field is filled, though the WebView has the focus too", async () => {
    const city = field('city', { value: 'old' });
    const { run } = await withApp(() => [title(), { role: 'webview', children: [city] }]);
    expect([await run(['- fill: { into: { id: city }, text: 京都 }']), city.value]).toEqual([
      null,
      '京都',
    ]);
  });

  test('the phone makes no PNG, unless it has several displays', async () => {
    const { phone, driver } = await launched(plain);
    const isTrue = async () =>
      PNG.sync
        .read(Buffer.from((await driver.screenshot([])).data))
        .data.equals(paint(phone, 1).data);
    expect([await isTrue(), phone.calls.includes('GET /screenshot')]).toEqual([true, false]);
    phone.isFoldable = true;
    expect([await isTrue(), phone.calls.includes('GET /screenshot')]).toEqual([true, true]);
  });
});

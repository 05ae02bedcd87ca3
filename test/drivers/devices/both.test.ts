// What holds on Android and on iOS alike, beyond the conformance suite.
import { execFileSync } from 'node:child_process';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { greysIn } from '../../fixtures/outputs.ts';
import { BRIEFLY, runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { button, field, NO_ADB, title, useTools } from './devices.ts';
import { shop } from './stand-ins/shop.ts';

const HARD_TEXT = `it's "a"  $(reboot) \`id\`; 100%s 煎茶 🍵 \\n`;
const q = JSON.stringify;
const rows = (count) => Array.from({ length: count }, (_, at) => button(`Row ${at}`));

for (const platform of ['android', 'ios']) {
  describe.skipIf(platform === 'android' && NO_ADB)(platform, () => {
    const { withApp } = useTools(platform);
    const isAndroid = platform === 'android';

    test('a tap on a still screen reads the tree twice, and starts no process', async () => {
      const { phone, runAll } = await withApp(() => [title(), button('A'), button('B')]);
      let calls;
      const listener = ({ type }) => {
        if (type === 'stepStarted') phone.calls = [];
        if (type === 'stepFinished') calls = [...phone.calls];
      };
      // Fingerprints are taken, and pictures are not.
      await runAll(['- tap: { label: A }', '- tap: { label: B }'], '', {
        listener,
        keep: 'failures',
      });
      expect(calls).toEqual([
        'GET /source',
        'GET /source',
        ...(isAndroid ? [] : ['GET /wda/alert/buttons']),
        'POST /actions',
      ]);
    });

    test('text arrives intact in a field, the clipboard, a link and the launch', async () => {
      const [filled, typed] = [field('filled', { value: 'old' }), field('typed', { value: 'é' })];
      const { phone, run } = await withApp(() => [title(), filled, typed], {
        app: { launch: { env: { NOTE: HARD_TEXT } } },
      });
      const steps = [
        `- fill: { into: { id: filled }, text: ${q(HARD_TEXT)} }`,
        `- type: { into: { id: typed }, text: ${q(HARD_TEXT)} }`,
        `- type: { text: ${q(`'"$(x) %s`)} }`,
        `- setClipboard: { text: ${q(HARD_TEXT)} }`,
        `- assert: [{ clipboard: { equals: ${q(HARD_TEXT)} } }]`,
        `- openUrl: ${q(`shop://find?q=${HARD_TEXT}`)}`,
      ];
      expect(await run(steps)).toBeNull();
      expect([filled.value, typed.value, phone.launch.env.NOTE]).toEqual([
        HARD_TEXT,
        `é${HARD_TEXT}'"$(x) %s`,
        HARD_TEXT,
      ]);
      expect(phone.actions).toEqual(['tap filled', 'tap typed', `open shop://find?q=${HARD_TEXT}`]);
      expect(phone.injections ?? []).toEqual([]);
    });

    test('gestures and editing steps reach the app', async () => {
      const [from, to] = [field('from', { value: 'Sencha' }), field('to')];
      const { phone, run } = await withApp(() => [title(), from, to, button('Map'), button('Bin')]);
      const steps = `
- longPress: { sel: { label: Map }, duration: 0.8 }
- swipe: { on: { label: Map }, direction: left, amount: 0.5 }
- dragTo: { from: { label: Map }, to: { label: Bin } }
- pinch: { sel: { label: Map }, scale: 2 }
- rotate: { sel: { label: Map }, radians: 1 }
- pressButton: volumeUp
- select: { into: { id: from } }
- copy: {}
- paste: { into: { id: to } }
- delete: { into: { id: to }, count: 2 }
- clear: { into: { id: from } }
- assert: [{ focused: { id: from } }, { value: { sel: { id: from }, equals: "" } }]
- type: { text: x, submit: true }`;
      expect(await run(steps)).toBeNull();
      expect([from.value, to.value]).toEqual(['x', 'Senc']);
      expect(phone.actions.filter((action) => !/^tap (from|to)$/.test(action))).toEqual([
        'long press Map',
        'swipe left on Map',
        'drag Map to Bin',
        'two fingers on Map: ×2.0, 0.0 rad',
        'two fingers on Map: ×1.0, 1.0 rad',
        'press volumeUp',
        'press Enter',
      ]);
    });

    test('a target under a bar or the keyboard is brought out before it is tapped', async () => {
      const { phone, run } = await withApp(() => [
        title(),
        field('find'),
        ...rows(30),
        button('Cookies', { overlay: 'bar' }),
      ]);
      expect(await run(['- tap: { label: Row 14 }'])).toBeNull();
      expect(await run(['- tap: { id: find }', '- tap: { label: Row 10 }'])).toBeNull();
      expect(phone.actions).toEqual(['tap Row 14', 'tap find', 'tap Row 10']);
    });

    test('a turned device takes taps, is turned back, and says so when its app does not turn', async () => {
      const { phone, run } = await withApp(() => [
        title(),
        button('Far', { indent: isAndroid ? 900 : 600 }),
      ]);
      expect(await run(['- setOrientation: landscape', '- tap: { label: Far }'])).toBeNull();
      expect([phone.actions, phone.isLandscape]).toEqual([['tap Far'], false]);
      phone.isPortraitOnly = true;
      expect(await run(['- setOrientation: landscape'], '', BRIEFLY)).toContain(
        'The screen did not turn to landscape.',
      );
    });

    test('the kit reports requests, and an app without it is named as the cause', async () => {
      const { phone, runAll } = await withApp(shop);
      const steps = `
- fill: { into: { id: signin.password }, text: open sesame }
- tap: { id: signin.submit }
- tap: { label: Assam }
- tap: { id: cart.order }
- assert: [{ request: { method: POST, path: /api/orders, query: { v: "2" }, body: { cart: [Assam] }, status: 201, count: 1 } }]`;
      expect((await runAll(steps)).failures).toEqual([null]);
      phone.report = undefined;
      const [record] = (await runAll(steps, '', BRIEFLY)).manifest.scenarios;
      expect(record).toMatchObject({
        ok: false,
        warnings: [expect.stringContaining('only with the kit')],
      });
    });

    test('absence is judged once the kit has the answer, and is never judged without a kit', async () => {
      const exchange = { id: '1', method: 'POST', url: 'https://shop.example/save' };
      const saving = (status) => (phone) => {
        const error = { role: 'heading', id: 'error', label: 'Not saved', hidden: true };
        const answer = async () => {
          error.hidden = status === 200;
          await phone.report({ ...exchange, status });
        };
        const onTap = () => phone.report(exchange, '/sent').then(() => setTimeout(answer, 800));
        return [title(), button('Save', { onTap }), error];
      };
      const { phone, run } = await withApp(saving(200));
      const steps = [
        '- tap: { label: Save }',
        '- assert: [{ exists: { id: error, negate: true } }]',
      ];
      expect(await run(steps)).toBeNull();
      phone.app = saving(500);
      expect(await run(steps, '', { timeout: 2 })).toContain('"Not saved" #error is there');

      const none = '- assert: [{ request: { path: /save, count: 0 } }]';
      expect(await run(none, '', BRIEFLY)).toContain('only with the kit');
      const withKit = () => [title(), button('Start', { onTap: () => phone.report([], '/sent') })];
      phone.app = withKit;
      expect(await run(['- tap: { label: Start }', none])).toBeNull();
    });

    test('text that goes nowhere fails', async () => {
      const dead = Object.defineProperty(field('dead'), 'value', { get: () => '', set() {} });
      const { run } = await withApp(() => [title(), dead, field('note')]);
      expect(await run('- type: { into: { id: note }, text: hello }')).toBeNull();
      expect(await run('- type: { into: { id: dead }, text: hello }')).toContain(
        'did not take the keys',
      );
    });

    test('a run keeps the video, the log and raw trees, and no password', async () => {
      const app = (phone) => [
        title(),
        field('card.pin'),
        field('password', { secure: true }),
        button('Pay', {
          onTap: () => (
            phone.emit('log', 'pay started'),
            phone.emit('log', 'pay finished', { at: '07:05:01.373' }),
            phone.emit('log', 'sent 4711-canary', { isError: true })
          ),
        }),
      ];
      const { phone, runAll } = await withApp(app);
      const white =
        '-v error -f lavfi -i color=white:200x400:r=1:d=60 -movflags frag_keyframe -f mp4 -';
      phone.video = execFileSync('ffmpeg', white.split(' '));
      const steps = `
- fill: { into: { id: card.pin }, text: 4711-canary }
- fill: { into: { id: password }, text: other-canary }
- { tap: { label: Pay }, capture: [video, deviceLog, appTrace, rawTree] }`;
      const { manifest, files } = await runAll(steps, '', { keep: 'all' });
      const fileOf = (name) => [...files].findLast(([path]) => path.endsWith(name))?.[1];
      const [record] = manifest.scenarios;
      expect(record).toMatchObject({
        ok: true,
        device_name: isAndroid ? 'Pixel 9' : 'iPhone 17',
        device_runtime: isAndroid ? 'API 34' : 'iOS 18.2',
      });
      // Long after the steps, only the two fields are black.
      const greyOf = (row) =>
        greysIn(fileOf('scenario.mp4'), [
          100,
          Math.round((row * phone.row * 400) / phone.size.height),
          8,
          2,
        ]).at(-1).lightest;
      expect([1.5, 2.5, 3.5].map((row) => greyOf(row) < 40)).toEqual([true, true, false]);
      expect(fileOf('device.log')).toMatch(/\[error\] Shop.* sent \[REDACTED\]/);
      expect(fileOf(isAndroid ? 'hierarchy.raw.xml' : 'hierarchy.raw.json')).toMatch(
        /\[REDACTED\][^]*Pay/,
      );
      if (isAndroid)
        expect(record.skipped_captures).toEqual([
          { kind: 'appTrace', reason: 'only an iOS Simulator has one' },
        ]);
      else
        expect(JSON.parse(fileOf('appTrace.json'))).toMatchObject([
          { name: 'pay', begin: '2031-04-08T22:05:00.123Z', durationMs: 1250 },
        ]);
      expect(
        JSON.stringify([manifest, ...[...files.values()].filter((one) => typeof one === 'string')]),
      ).not.toContain('canary');

      const picture = PNG.sync.read(Buffer.from(fileOf('after.png')));
      const redAt = (row) =>
        picture.data[
          (Math.round((row * phone.row * picture.width) / phone.size.width) * picture.width +
            picture.width -
            20) *
            4
        ];
      expect([redAt(1.5), redAt(2.5), redAt(3.5)]).toEqual([0, 0, 79]);
      const withheld = await runAll(steps, 'redact: { labels: [Pay] }', { keep: 'failures' });
      expect([...withheld.files.keys()].join()).not.toContain('hierarchy.raw');
    });

    test('a crashed app fails the scenario by name, even at its last step or in a check of absence', async () => {
      const { phone, run } = await withApp((own) => [
        title(),
        button('Crash', { onTap: () => own.die('java.lang.IllegalStateException: no cart') }),
      ]);
      const cause = isAndroid
        ? 'The app crashed: java.lang.IllegalStateException: no cart'
        : 'The app has crashed, or was ended.';
      expect(await run(['- tap: { label: Crash }'])).toContain(cause);
      expect(
        await run([
          '- tap: { label: Crash }',
          '- assert: [{ exists: { label: Error, negate: true } }]',
        ]),
      ).toContain(`step 1 (assert): ${cause}`);
      expect(
        await run([
          '- tap: { label: Crash }',
          '- relaunch: { env: { AGAIN: "1" } }',
          '- wait: { for: { label: Crash } }',
        ]),
      ).toBeNull();
      expect(phone.launch.env.AGAIN).toBe('1');
    });

    test('a server that crashes as it takes a tap is named, gets the tap once, and is started again', async () => {
      const { phone, backend } = await withApp(() => [title(), button('Pay')]);
      phone.onAnswer = (route) =>
        route === 'POST /actions' && phone.actions.length === 1 && (phone.stopServer(), true);
      const { failures } = await runYaml(scenarioOf('- tap: { label: Pay }').repeat(2), backend);
      const cause = isAndroid
        ? 'The UiAutomator2 server on Pixel 9 has stopped.'
        : 'WebDriverAgent on iPhone 17 has stopped.';
      expect(failures).toEqual([expect.stringContaining(`step 0 (tap): ${cause}`), null]);
      expect(phone.actions).toEqual(['tap Pay', 'tap Pay']);
    });

    test('a device that goes away in the middle of a tap is named', async () => {
      const { phone, run } = await withApp(() => [title(), button('Pay')]);
      phone.onAnswer = (route) =>
        route === 'POST /actions' && (isAndroid ? phone.pullCable() : phone.shutDown(), true);
      expect(await run(['- tap: { label: Pay }'])).toContain(
        `step 0 (tap): ${isAndroid ? 'Pixel 9 was disconnected.' : 'iPhone 17 was shut down.'}`,
      );
      expect(phone.actions).toEqual(['tap Pay']);
    });

    test('after a lost session a read is repeated, and input is not', async () => {
      const { phone, run } = await withApp(() => [title(), button('Pay')]);
      const loseAt = (wanted) =>
        (phone.onRequest = (route) =>
          void (
            route === wanted && ((phone.server.session = 'other'), (phone.onRequest = undefined))
          ));
      loseAt('GET /source');
      expect(await run(['- tap: { label: Pay }'])).toBeNull();
      loseAt('POST /actions');
      expect(await run(['- tap: { label: Pay }'])).toContain(
        'has ended its session, and the input was not sent again',
      );
      expect(phone.actions).toEqual(['tap Pay']);
    });

    test('on a screen that never goes idle, a still target is tapped and a moving one is named', async () => {
      const [clock, slider] = [title('0'), button('Sliding', { indent: 0 })];
      const { phone, run } = await withApp(() => [clock, button('Still'), slider]);
      phone.onRead = () => (clock.label = String(++slider.indent));
      expect(await run(['- tap: { label: Still }', '- tap: { id: title }'])).toBeNull();
      expect(await run(['- tap: { label: Sliding }'], '', BRIEFLY)).toContain(
        'button "Sliding" is still moving after 0.2 s.',
      );
      expect(phone.actions).toEqual(['tap Still', expect.stringMatching(/^tap \d+$/)]);
    });

    test('a phone that locks is named, and passes no check of absence', async () => {
      const { run } = await withApp((phone) => [
        title(),
        button('Pay', { onTap: () => (phone.isLocked = true) }),
      ]);
      const steps = [
        '- tap: { label: Pay }',
        '- assert: [{ exists: { label: Pay, negate: true } }]',
      ];
      expect(await run(steps, '', BRIEFLY)).toMatch(/(Pixel 9|iPhone 17) is locked/);
    });

    test("the server's stream is set to be smooth and sharp", async () => {
      const { phone } = await withApp(() => [title()]);
      expect(phone.server.settings).toMatchObject({
        mjpegServerFramerate: 30,
        mjpegServerScreenshotQuality: 80,
      });
    });

    test('an app that is not installed is named', async () => {
      const { phone, run } = await withApp(() => [title()]);
      phone.isInstalled = false;
      expect(await run([])).toMatch(
        /^org.example.shop is not installed on .*\nTry: install it, or name its/,
      );
    });

    test('what the platform lacks fails before the launch', async () => {
      const { phone, run } = await withApp(() => [title()]);
      const failure = await run(
        ['- hover: { id: a }', '- setMocks: []', '- background: {}', '- pressButton: appSwitch'],
        'permissions: { notifications: grant }\nmocks: [{ match: { query: { a: b } } }]',
      );
      const own = isAndroid
        ? [
            'mocks needs a web target, or an iOS app with the kit.',
            'background needs an iOS device.',
          ]
        : [
            'notifications needs an Android device.',
            'query or body needs a web target.',
            'pressButton needs an Android device.',
          ];
      for (const part of ['hover needs a web target.', 'setMocks needs a web target.', ...own])
        expect(failure).toContain(part);
      expect(phone.launch).toBeUndefined();
    });
  });
}

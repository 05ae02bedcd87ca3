import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BRIEFLY, runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, deviceBackend, field, title, useTools } from './devices.ts';
import { agentRoutes } from './stand-ins/ios-agent.ts';
import { iosPhone } from './stand-ins/ios.ts';
import { webDriverServer } from './stand-ins/web-driver.ts';

const NOTIFICATIONS = {
  text: '“Shop” Would Like to Send You Notifications',
  buttons: ['Don’t Allow', 'Allow'],
};
const plain = () => [title(), button('Pay')];

describe('on a Simulator', () => {
  const { withApp, plug, connect } = useTools('ios');

  test('device steps become the commands of simctl', async () => {
    const wheel = { role: 'wheel', id: 'month', value: 'March', options: ['March', 'April'] };
    const { phone, run } = await withApp(
      () => [title(), wheel, button('Shop', { id: 'BackButton' })],
      { app: { launch: { args: ['-demo'] } } },
    );
    phone.busyPasteboards = 1;
    const steps = `
- setLocation: { lat: -35.68, lon: 0.0000001 }
- setClipboard: { text: tea }
- push: { payload: { aps: { alert: Shipped, badge: 1 }, order: "7", ids: [007, true] } }
- overrideStatusBar: { time: "9:41", batteryLevel: 100 }
- clearKeychain: {}
- background: {}
- assert: [{ exists: { id: month, negate: true } }]
- foreground: {}
- setPickerValue: { sel: { id: month }, value: April }
- back: {}`;
    const keys =
      'permissions: { photos: grant }\npreconditions: { locale: ja_JP, launchArgs: [-fast] }\nmocks: [{ match: { path: /teas }, respond: { status: 503 } }]';
    expect(await run(steps, keys)).toBeNull();
    expect(phone.actions).toEqual([
      'location -35.6800000,0.0000001',
      'push {"aps":{"alert":"Shipped","badge":1},"order":"7","ids":["007",true]}',
      'status bar override --time 9:41 --batteryLevel 100',
      'keychain reset',
      'tap Shop',
      'status bar clear',
    ]);
    expect([phone.clipboard, wheel.value, ...phone.granted]).toEqual(['tea', 'April', 'photos']);
    expect(phone.launch.args).toEqual([
      '-demo',
      '-fast',
      '-AppleLocale',
      'ja_JP',
      '-AppleLanguages',
      '(ja-JP)',
    ]);
    expect(JSON.parse(phone.launch.env.BAJUTSU_MOCKS)).toEqual([
      { match: { path: '/teas' }, respond: { status: 503 } },
    ]);
    expect(
      await run(['- setPickerValue: { sel: { id: month }, value: Avril }'], '', BRIEFLY),
    ).toContain('shows "April" after 0.2 s.');
    expect(await run(['- push: { payload: { a: 1 } }'])).toContain(
      'Cannot deliver the notification: Notification payload is missing the "aps" key',
    );
  });

  test("the system's prompt is answered by a rule, a label, its refusal, a step, or not at all", async () => {
    const { phone, run } = await withApp((own) => [
      title(),
      button('Ask', { onTap: () => (own.alert = NOTIFICATIONS) }),
      button('Pay'),
    ]);
    const actionsWith = async (keys, between = []) => {
      Object.assign(phone, { actions: [], alert: undefined });
      // With no time to wait, the prompt is met only after the step has failed.
      const failure = await run(
        ['- tap: { label: Ask }', ...between, '- { tap: { label: Pay }, timeout: 0 }'],
        keys,
      );
      return failure ?? phone.actions.slice(1).join(', ');
    };
    expect(await actionsWith('')).toBe('answer Don’t Allow, tap Pay');
    expect(
      await actionsWith(
        'systemAlertHandling: { rules: [{ prompt: notifications, choice: grant }] }',
      ),
    ).toBe('answer Allow, tap Pay');
    expect(
      await actionsWith(
        'systemAlertHandling: { rules: [{ prompt: tracking, choice: deny }], instruction: [Later, Allow] }',
      ),
    ).toBe('answer Allow, tap Pay');
    expect(
      await actionsWith('', [
        '- handleSystemAlert: { prompt: notifications, choice: grant, timeout: 5 }',
      ]),
    ).toBe('answer Allow, tap Pay');
    expect(
      await actionsWith('', ['- handleSystemAlert: { sel: { labelMatches: Allow }, timeout: 0 }']),
    ).toContain('Several buttons fit.');
    expect(await actionsWith('systemAlertHandling: false')).toContain(
      'is covered by systemAlert "“Shop” Would Like',
    );
    expect(phone.actions).toEqual(['tap Ask']);
  });

  test('a prompt that is answered while `expect` waits is on record', async () => {
    const { phone, runAll } = await withApp((own) => [
      {
        role: 'heading',
        get label() {
          return own.actions.includes('answer Don’t Allow') ? 'Thanks' : 'Shop';
        },
      },
      button('Ask', { onTap: () => (own.alert = NOTIFICATIONS) }),
    ]);
    const { manifest } = await runAll(
      ['- tap: { label: Ask }'],
      'expect: [exists: { label: Thanks }]',
    );
    expect(manifest.scenarios[0]).toMatchObject({
      failure: null,
      expect_alerts: [{ label: `${NOTIFICATIONS.text} (Don’t Allow)` }],
    });
    expect(phone.actions).toEqual(['tap Ask', 'answer Don’t Allow']);
  });

  test("the app's own alert is left alone, an invisible node is no cover, and a tip is dismissed on request", async () => {
    const tip = {
      role: 'listitem',
      type: 'Other',
      id: 'TipView',
      children: [button('Close', { onTap: () => (next.hidden = false) })],
    };
    const next = button('Next', { hidden: true });
    const { phone, run } = await withApp(() => [title(), button('Pay'), tip, next]);
    const nodeAt = phone.nodeAt.bind(phone);
    expect(await run(['- tap: { label: Next }'], 'iosTipKitHandling: true')).toBeNull();
    phone.app = () => [
      title(),
      button('Pay'),
      button('Hidden', { overlay: true, isInvisible: true }),
    ];
    phone.touch = ([{ from }]) => phone.actions.push(`touch at ${nodeAt(from).label}`);
    expect(await run(['- tap: { label: Pay }'])).toBeNull();
    phone.alert = { text: 'Delete?', buttons: ['Cancel'] };
    phone.app = () => [
      title(),
      button('Pay'),
      { role: 'listitem', type: 'Alert', label: 'Delete?', overlay: true },
    ];
    expect(await run(['- tap: { label: Pay }'], '', BRIEFLY)).toContain(
      'is covered by dialog "Delete?"',
    );
    expect(phone.actions).toEqual(['tap Close', 'tap Next', 'touch at Hidden']);
  });

  test('an erase wipes the Simulator, installs the app again and restarts the agent', async () => {
    const path = join(tempFolder({ 'Shop.app/Info.plist': '' }), 'Shop.app');
    const { phone, run } = await withApp(plain, { app: { path, reinstall: 'overwrite' } });
    phone.data = { cart: 1 };
    expect([await run([]), phone.data]).toEqual([null, { cart: 1 }]);
    expect([
      await run(['- tap: { label: Pay }'], 'preconditions: { erase: true }'),
      phone.data,
    ]).toEqual([null, {}]);
  });

  test('the agent is built in spite of warnings, and is asked for nothing slow', async () => {
    const phone = Object.assign(await plug(), { app: plain, hasNewWarnings: true });
    const { failures } = await runYaml(scenarioOf(['- tap: { label: Pay }']), await connect());
    expect([failures, phone.slowAttributes]).toEqual([[null], []]);
  });

  test('an erase that would lose the app is refused', async () => {
    const { phone, run } = await withApp(plain);
    expect(await run([], 'preconditions: { erase: true }')).toContain('could not install it again');
    expect(phone.isInstalled).toBe(true);
  });

  test('a password field says why its value cannot be compared', async () => {
    const { run } = await withApp(() => [title(), field('pass', { secure: true, value: 'abc' })]);
    const check = '- { assert: [{ value: { sel: { id: pass }, equals: abc } }], timeout: 0 }';
    expect(await run([check])).toContain('shows a password field as bullets');
  });

  test('one that is named is booted, and a failure of the build is quoted', async () => {
    const phone = await plug({ isBooted: false });
    await expect(connect()).rejects.toThrow('No Simulator is booted.');
    await expect(connect({ runsOn: { ios: { model: 'iPad' } } })).rejects.toThrow(
      /^No Simulator is iPad\. There are:\n.*iPhone 17 {2}iOS 18.2 {2}off$/,
    );
    phone.buildFault = 'You have not agreed to the Xcode license.';
    await expect(connect({}, { ids: [phone.udid] })).rejects.toThrow(
      /xcodebuild exited with code 65[^]*not agreed to the Xcode license/,
    );
    phone.buildFault = undefined;
    const root = tempFolder({ 'Runner.xctestrun': '' });
    await connect(
      {
        runsOn: { ios: { model: 'iPhone 17' } },
        driver: { runner: { testRunner: 'Runner.xctestrun' } },
      },
      { root },
    );
    expect([phone.isBooted, phone.isServing]).toEqual([true, true]);
  });
});

test('an iPhone is driven through the agent that runs on it', async () => {
  const phone = Object.assign(iosPhone(), { app: plain });
  const server = webDriverServer(phone, agentRoutes(phone));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const settings = {
    runsOn: { ios: { kind: 'device' } },
    driver: { runner: { url: `http://127.0.0.1:${server.address().port}` } },
  };
  const backend = await deviceBackend('ios', settings);
  const yaml = [
    scenarioOf(
      ['- tap: { label: Pay }', '- openUrl: shop://cart'],
      'preconditions: { launchEnv: { SEED: small } }',
    ),
    scenarioOf(['- clearKeychain: {}'], 'preconditions: { launchEnv: { SEED: small } }'),
    scenarioOf([], 'preconditions: { erase: true }'),
  ];
  expect((await runYaml(yaml.join(''), backend)).failures).toEqual([
    null,
    expect.stringContaining('clearKeychain is not possible on iPhone'),
    expect.stringContaining('On an iPhone, Reins cannot apply erase.'),
  ]);
  expect([phone.actions, phone.launch.env]).toEqual([
    ['tap Pay', 'open shop://cart'],
    { SEED: 'small' },
  ]);
  await backend.close();
  await once(server.close(), 'close');
  await expect(deviceBackend('ios', settings)).rejects.toThrow('No WebDriverAgent answers at');
});

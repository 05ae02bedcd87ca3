import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { expectRefusal, runCli, runJson, startCli } from '../../hosts/cli/cli.ts';
import { html, serve } from '../../fixtures/http.ts';
import { browserPath } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, configOf, NO_ADB, title, useTools } from './devices.ts';
import { APP_ID } from './stand-ins/phone.ts';
import { shop } from './stand-ins/shop.ts';

// The stand-ins bring a home of their own, without the browser that set-up downloaded.
const WITH_BROWSER = { REINS_BROWSER_PATH: await browserPath() };
const [android, ios] = NO_ADB ? [] : [useTools('android'), useTools('ios')];

const ORDER = `- name: orders a tea
  steps:
    - fill: { into: { id: signin.email }, text: "qa+茶@example.com" }
    - assert: [{ value: { sel: { id: signin.email }, equals: "qa+茶@example.com" } }]
    - type: { into: { id: signin.password }, text: open sesame }
    - tap: { role: button, label: Sign in }
    - setChecked: { sel: { label: Gift wrap }, checked: true }
    - tap: { label: Assam }
    - tap: { id: cart.order }
  expect:
    - text: { sel: { id: title }, equals: Ordered Assam as a gift }
    - request: { method: POST, path: /api/orders, body: { cart: [Assam] } }
`;

const WEB_SHOP = `<h1 data-testid="title" id="heading">Sign in</h1>
<p id="form"><input data-testid="signin.email"><input data-testid="signin.password" id="password" type="password">
  <button onclick="if (password.value === 'open sesame') form.hidden = !(teas.hidden = false)">Sign in</button></p>
<p id="teas" hidden><label><input type="checkbox" id="gift">Gift wrap</label><button onclick="cart.push('Assam')">Assam</button>
  <button data-testid="cart.order" onclick="heading.textContent = 'Ordered ' + cart + (gift.checked ? ' as a gift' : '');
    fetch('/api/orders', { method: 'POST', body: JSON.stringify({ cart }) })">Order</button></p>
<script>const cart = []</script>`;

const taps = (count) =>
  Array.from(
    { length: count },
    (_, at) => `- { name: t${at}, steps: [{ tap: { label: Pay } }] }\n`,
  ).join('');
const project = (config, scenarios) =>
  tempFolder({ 'reins.config.yaml': config, 'scenarios/flow.yaml': scenarios });
const withPay = async (tools, options) =>
  Object.assign(await tools.plug(options), { app: () => [title(), button('Pay')] });

describe.skipIf(NO_ADB)('the command line', () => {
  test('runs a browser and a phone in one scenario, each by its own means', async () => {
    const phone = Object.assign(await android.plug(), { app: shop });
    const targets = {
      web: { platform: 'web', app: { url: await serve(html(WEB_SHOP)) } },
      android: { platform: 'android', app: { id: APP_ID } },
    };
    const both = (last) => `- name: both
  targets: { phone: { target: android } }
  steps:
    - assert: [{ exists: { css: h1 } }]
      extract: { heading: { sel: { id: title }, prop: text } }
    - { fill: { into: { id: signin.email }, text: '\${vars.heading}' }, target: phone }
    - { assert: [${last}], target: phone }
  expect: [{ value: { sel: { id: signin.email }, equals: '' } }]
`;
    const run = (last) =>
      runCli(['run', '--target', 'web'], {
        cwd: project(JSON.stringify({ targets }), both(last)),
        env: WITH_BROWSER,
      });
    expectRefusal(await run('{ exists: { css: h1 } }'), 1, 'A css selector needs');
    expect(phone.launch).toBeUndefined();
    const { code, output } = await run('{ value: { sel: { id: signin.email }, equals: Sign in } }');
    expect(code, output).toBe(0);
  });

  test('passes one unchanged scenario on web, Android and iOS', async () => {
    for (const tools of [android, ios]) (await tools.plug()).app = shop;
    const targets = {
      web: { platform: 'web', app: { url: await serve(html(WEB_SHOP)) } },
      android: { platform: 'android', app: { id: APP_ID } },
      ios: { platform: 'ios', app: { id: APP_ID } },
    };
    const cwd = project(JSON.stringify({ targets }), ORDER);
    for (const [target, backend] of [
      ['web', 'playwright'],
      ['android', 'adb'],
      ['ios', 'xcuitest'],
    ]) {
      const { manifest, code } = await runJson(['--target', target, '--keep', 'failures'], {
        cwd,
        env: WITH_BROWSER,
      });
      expect([manifest.scenarios[0].failure, manifest.backend, code]).toEqual([null, backend, 0]);
    }
  });

  test('shares scenarios among devices, and leaves those of a lost one to the others', async () => {
    const phones = [await withPay(android), await withPay(android)];
    const cwd = project(configOf('android'), taps(8));
    phones[0].onAnswer = (route) => route === 'POST /actions' && (phones[0].pullCable(), true);
    const { manifest } = await runJson(
      ['--udid', phones.map(({ serial }) => serial).join(), '--keep', 'failures'],
      { cwd },
    );
    const onEach = phones.map(({ serial }) =>
      manifest.scenarios.filter(({ device }) => device === serial).map(({ ok }) => ok),
    );
    expect(onEach).toEqual([[false], Array(7).fill(true)]);
  });

  test("flags say how the system's prompts are answered, over a scenario's word", async () => {
    const phone = await ios.plug();
    const alert = { text: 'Use your location?', buttons: ['Don’t Allow', 'Allow Once'] };
    phone.app = () => [
      title(),
      button('Ask', { onTap: () => (phone.alert = alert) }),
      button('Pay'),
    ];
    const actionsWith = async (systemAlertHandling, ...flags) => {
      Object.assign(phone, { actions: [], alert: undefined });
      const steps = [{ tap: { label: 'Ask' } }, { tap: { label: 'Pay' }, timeout: 0 }];
      const cwd = project(
        configOf('ios'),
        JSON.stringify([{ name: 't', systemAlertHandling, steps }]),
      );
      await runJson(['--keep=failures', ...flags], { cwd });
      return phone.actions.join(', ');
    };
    expect(await actionsWith(true, '--no-system-alert-handling')).toBe('tap Ask');
    expect(await actionsWith(false, '--system-alert-handling')).toBe(
      'tap Ask, answer Don’t Allow, tap Pay',
    );
    expect(await actionsWith(true, '--alert-instruction=Allow Once')).toBe(
      'tap Ask, answer Allow Once, tap Pay',
    );
  });

  test('runs once on each major version of a range', async () => {
    for (const apiLevel of [33, 35]) await withPay(android, { apiLevel });
    const verdicts = async (apiLevel) => {
      const cwd = project(configOf('android', { runsOn: { android: { apiLevel } } }), taps(1));
      const { manifest, code } = await runJson(['--keep', 'failures'], { cwd });
      return [
        code,
        ...manifest.scenarios.map(
          (one) =>
            `${one.sid} ${one.device_runtime ?? (one.failure ?? one.skip_reason).split('.')[0]}`,
        ),
      ];
    };
    expect(await verdicts('>=33')).toEqual([0, 'api-33/00-t0 API 33', 'api-35/00-t0 API 35']);
    expect(await verdicts('34 - 35')).toEqual([
      1,
      'api-34/00-t0 No Android device is API 34',
      'api-35/00-t0 API 35',
    ]);
    expect(await verdicts('>=36')).toEqual([
      1,
      '00-t0 not applicable: No Android device is API >=36',
    ]);
  });

  test.each(['android', 'ios'])(
    'leaves no server on %s when it is killed, and the next run takes the device',
    async (platform) => {
      const phone = await withPay(platform === 'ios' ? ios : android);
      const cwd = project(
        configOf(platform),
        '- { name: t, steps: [{ tap: { label: Pay } }, { wait: { for: { id: never }, timeout: 50 } }] }',
      );
      const { child } = startCli(['run'], cwd);
      await expect.poll(() => phone.actions, { timeout: 30_000 }).toEqual(['tap Pay']);
      expectRefusal(
        await runCli(['run'], { cwd }),
        2,
        `is held by \`reins run\` (process ${child.pid})`,
      );
      child.kill('SIGKILL');
      await expect.poll(() => phone.isServing, { timeout: 30_000 }).toBe(false);
      const { output, code } = await runCli(['doctor'], { cwd });
      expect([output, code]).toEqual([
        expect.stringMatching(
          /✓ (Android Debug Bridge|Xcode 26)[^]*is ready\n.*Optional.*\n✓ The app opens\n\nReady: idCoverage 0.00.* named 1.00/,
        ),
        0,
      ]);
    },
  );

  test('checks and repairs a flow on a device', async () => {
    const phone = Object.assign(await android.plug(), { app: shop });
    const cwd = project(configOf('android', { run: { timeout: 0.5 } }), ORDER);
    const checked = await runCli(['check'], { cwd });
    expect([checked.code, checked.output]).toEqual([0, expect.stringContaining('fresh 3')]);
    expect((await runCli(['run'], { cwd })).code).toBe(0);
    phone.orderId = 'basket.order';
    expectRefusal(await runCli(['run'], { cwd }), 1, 'No element matches', 'basket.order');
    expect((await runCli(['repair', '--write'], { cwd })).output).toContain('proposed');
    expect(readFileSync(join(cwd, 'scenarios/flow.yaml'), 'utf8')).toBe(
      ORDER.replace('cart.order', 'basket.order'),
    );
  });

  test('doctor names a missing tool or an unauthorised device, with the remedy', async () => {
    const { serial } = await android.plug({ state: 'unauthorized' });
    const doctor = (platform, env) =>
      runCli(['doctor'], { cwd: project(configOf(platform), ''), env });
    const bare = { PATH: '', HOME: tempFolder({}), ANDROID_HOME: '', ANDROID_SDK_ROOT: '' };
    expectRefusal(
      await doctor('android'),
      1,
      `✗ The device ${serial} has not allowed`,
      'Allow USB debugging?',
    );
    expectRefusal(await doctor('android', bare), 1, '✗ Cannot find adb.', 'apt-get install adb');
    expectRefusal(
      await doctor('ios', bare),
      1,
      '✗ Cannot find Xcode',
      'npm install --prefix ~/.reins appium-webdriveragent@16',
    );
  });
});

test('init writes a job with an emulator and one with a Simulator', async () => {
  const cwd = tempFolder({});
  const { output } = await runCli(['init', '--android', APP_ID, '--ios', APP_ID], { cwd });
  const { jobs } = parse(readFileSync(join(cwd, '.github/workflows/reins.yml'), 'utf8'));
  expect(jobs['reins-android'].steps).toContainEqual({
    uses: 'reactivecircus/android-emulator-runner@v2',
    with: { 'api-level': 34, arch: 'x86_64', script: 'npx --no reins run --target android' },
  });
  expect(jobs['reins-ios']).toMatchObject({
    'runs-on': 'macos-latest',
    steps: expect.arrayContaining([{ run: 'npx --no reins run --target ios' }]),
  });
  expect(output).toContain('CI has no copy of the app until app.path of ios');
  expect((await runCli(['lint', '--target', 'ios'], { cwd })).code).toBe(0);
});

test("a build's file is no app id, and a browser's flags need a browser", async () => {
  const cwd = project(configOf('android'), taps(1));
  expectRefusal(await runCli(['init', '--android', 'app-debug.apk'], { cwd }), 2, 'is a file');
  expectRefusal(await runCli(['run', '--chaos'], { cwd }), 2, '--chaos needs a web target');
});

test('tree prints a saved hierarchy', async () => {
  const cwd = tempFolder({});
  const node =
    '<node class="a.Row" bounds="[0,0][9,9]"><node class="a.Button" text="Pay" resource-id="a:id/pay" enabled="false" bounds="[1,2][4,8]"/></node>';
  writeFileSync(
    join(cwd, 'dump.xml'),
    `\ufeff<hierarchy>${node}</hierarchy>UI hierchary dumped to: /dev/tty\r\n`,
  );
  expect((await runCli(['tree', 'dump.xml'], { cwd })).stdout).toBe(
    'row  [0, 0, 9, 9]\n  button "Pay" #pay disabled  [1, 2, 3, 6]\n',
  );
  const { elements } = JSON.parse((await runCli(['tree', 'dump.xml', '--json'], { cwd })).stdout);
  expect(elements[1]).toMatchObject({ identifier: 'pay', label: 'Pay', frame: [1, 2, 3, 6] });
  expectRefusal(await runCli(['tree', 'none.xml'], { cwd }), 2, 'none.xml');
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hierarchyOf } from '../drivers/devices/stand-ins/android-server.ts';
import { startAdb } from '../drivers/devices/stand-ins/android.ts';
import { startMac } from '../drivers/devices/stand-ins/ios.ts';
import { APP_ID } from '../drivers/devices/stand-ins/phone.ts';
import { shop } from '../drivers/devices/stand-ins/shop.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test as base } from './fixtures/index.ts';

const test = base.extend({
  async tools({}, use, info) {
    info.skip(Boolean(process.env.REINS_TEST_NO_ADB), process.env.REINS_TEST_NO_ADB);
    const [android, ios] = await Promise.all([startAdb(), startMac()]);
    await use({ android, ios, env: { ...android.env, ...ios.env } });
    await Promise.all([android.stop(), ios.stop()]);
  },
});

const PROMPT = {
  text: '“Shop” Would Like to Send You Notifications',
  buttons: ['Don’t Allow', 'Allow'],
};

async function recordOn(studio, name) {
  await studio.page.getByRole('radio', { name: new RegExp(name) }).check();
  await expect(studio.page.getByLabel('Id of the app')).toHaveValue(APP_ID);
  await studio.button('Record').click();
  await studio.isRecording();
}

/** Clicks where the device itself shows the widget, so that the Studio's own outlines play no part. */
async function touch(studio, phone, label) {
  await expect(studio.mirror.canvas).toHaveAttribute('aria-busy', 'false');
  const [x, y, , height] = phone.boxes().find(({ node }) => node.label === label).frame;
  studio.mirror.viewport = phone.size;
  await studio.mirror.click({ x: x + 12, y: y + height - 6 });
  await expect(studio.mirror.canvas).toHaveAttribute('aria-busy', 'false');
}

for (const platform of ['android', 'ios']) {
  test(`a flow is recorded on ${platform} by clicking the mirror, turned too, and the CLI replays it`, async ({
    studio,
    tools,
  }) => {
    await studio.launch([], tools.env);
    const { page, mirror } = studio;
    await page.getByRole('radio', { name: 'Android or iOS app' }).click();
    await expect(page.getByText('No device yet.')).toBeVisible();
    const phone = await tools[platform].plug();
    // iOS asks about notifications as the app starts.
    phone.app = (own) =>
      shop(Object.assign(own, { alert: platform === 'ios' ? PROMPT : undefined }));
    await recordOn(studio, platform === 'ios' ? 'iPhone 17' : 'Pixel 9');

    if (platform === 'ios') {
      await touch(studio, phone, 'Sign in');
      await page.getByRole('option', { name: 'Allow', exact: true }).click();
    }
    await touch(studio, phone, 'Email');
    await page.keyboard.type("o'tea@");
    await page.keyboard.insertText('茶.jp');
    await touch(studio, phone, 'Password');
    await page.keyboard.type('open sesamx');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('e');
    await mirror.click('id: signin.submit');
    await mirror.shows('label: Assam');
    await touch(studio, phone, 'Assam');

    await studio.button('Rotate').click();
    await expect
      .poll(async () => ((box) => box.width > box.height)(await mirror.canvas.boundingBox()))
      .toBe(true);
    await touch(studio, phone, 'Gift wrap');
    const { width, height } = phone.size;
    await mirror.drag({ x: width / 2, y: height * 0.9 }, { x: width / 2, y: height * 0.2 });
    await expect.poll(() => phone.scrolled).toBeGreaterThan(0);
    const last = phone
      .boxes()
      .findLast(({ node, frame }) => /^Blend/.test(node.label) && frame[1] + frame[3] < height)
      .node.label;
    await touch(studio, phone, last);
    await studio.assert('id: title', 'Text is "2 in the cart"');
    await expectAccessible(page, 'a device in the mirror');

    expect(await studio.stopRecording()).toMatch(/^Passed/);
    const file = await studio.save('Two teas');
    const project = join(studio.projects, 'org-example-shop');
    expect(
      readFileSync(join(project, file), 'utf8')
        .split('\n    - ')
        .slice(1)
        .map((step) => step.trim()),
    ).toEqual([
      ...(platform === 'ios' ? ['handleSystemAlert: { sel: { label: Allow }, timeout: 10 }'] : []),
      `fill: { into: { id: signin.email }, text: o'tea@茶.jp }`,
      'fill: { into: { id: signin.password }, text: "${secrets.PASSWORD}" }',
      'tap: { id: signin.submit }',
      'tap: { role: button, label: Assam }',
      'setOrientation: landscape',
      'setChecked: { sel: { id: cart.gift }, checked: true }',
      // Only Android leaves out of its tree what is scrolled away.
      ...(platform === 'android' ? [expect.stringMatching(new RegExp(`^scroll:[^]*${last}`))] : []),
      `tap: { role: button, label: ${last} }`,
      expect.stringMatching(/^assert:[^]*2 in the cart/),
    ]);

    const replay = () =>
      runCli(['run'], { cwd: project, env: { ...tools.env, PASSWORD: 'open sesame' } });
    expect(await replay()).toMatchObject({
      code: 2,
      output: expect.stringContaining('is held by the Studio'),
    });
    await mirror.pane.getByRole('button', { name: /Pixel 9|iPhone 17|Device/ }).click();
    await studio.menuItem('Release the device').click();
    await expect.poll(() => phone.isServing).toBe(false);
    phone.actions = [];
    expect(await replay()).toMatchObject({ code: 0 });
    expect(phone.actions.slice(-3)).toEqual(['tap Assam', 'tap Gift wrap', `tap ${last}`]);

    // The stored screens are inspected with no device.
    await (await studio.showRuns()).first().click();
    await page.getByRole('radio', { name: 'Inspect' }).click();
    await page.getByLabel('Try a selector').fill('id: title');
    await expect(page.getByRole('status', { name: 'Matches' })).toHaveText('1 match');
  });
}

test('a pulled cable loses no step, and a saved hierarchy opens with no device', async ({
  studio,
  tools,
  folder,
}) => {
  const locked = await tools.android.plug({ state: 'unauthorized' });
  await studio.launch([], tools.env);
  const { page, mirror } = studio;
  await page.getByRole('radio', { name: 'Android or iOS app' }).click();
  await expect(page.getByRole('alert')).toContainText('Allow USB debugging?');
  await locked.unplug();
  const first = Object.assign(await tools.android.plug(), { app: shop });
  await recordOn(studio, 'Pixel 9');
  await mirror.click('id: signin.submit');
  await expect(studio.steps).toHaveCount(1);
  writeFileSync(join(folder, 'dump.xml'), hierarchyOf(first, 'dump'));

  await first.unplug();
  await expect(mirror.pane.getByRole('alert')).toContainText('Pixel 9 was disconnected.');
  const second = Object.assign(await tools.android.plug({ model: 'Galaxy S25' }), { app: shop });
  await mirror.pane.getByRole('button', { name: /Choose a device|Device/ }).click();
  await studio.menuItem(/Galaxy S25/).click();
  await studio.isRecording();
  await studio.button('Home').click();
  await expect(studio.steps).toHaveCount(2);
  expect(second.actions).toEqual(['tap Sign in', 'press home']);

  await studio.drop(join(folder, 'dump.xml'));
  const dump = page.getByRole('region', { name: 'Saved hierarchy' });
  await dump.getByText('Wrong password').click({ force: true });
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    '{ id: signin.error }',
  );
  await expectAccessible(page, 'a saved hierarchy');
  await dump.getByRole('button', { name: 'Close' }).click();
  await expect(studio.steps).toHaveCount(2);
});

test('the list of devices outlasts a call that fails @browser-only', async ({ studio, tools }) => {
  await tools.android.plug();
  await studio.launch([], tools.env);
  const { page } = studio;
  let [isBroken, spoilt] = [false, 0];
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      const spoils = isBroken && message.includes('devices/list');
      spoilt += Number(spoils);
      server.send(spoils ? String(message).replace('devices/list', 'devices/none') : message);
    });
  });
  await page.reload();
  await page.getByRole('radio', { name: 'Android or iOS app' }).click();
  await expect(page.getByRole('radio', { name: /Pixel 9/ })).toBeVisible();
  isBroken = true;
  // The second is sent only once the first has failed.
  await expect.poll(() => spoilt).toBeGreaterThan(1);
  await expect(page.getByRole('radio', { name: /Pixel 9/ })).toBeVisible();
  await expect(page.getByText('Looking for devices')).toBeHidden();
});

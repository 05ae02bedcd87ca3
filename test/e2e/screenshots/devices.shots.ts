// The states of the Studio with devices, on the stand-ins.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DUMPS } from '../../drivers/devices/saved-dumps.ts';
import { startAdb } from '../../drivers/devices/stand-ins/android.ts';
import { startMac } from '../../drivers/devices/stand-ins/ios.ts';
import { shop } from '../../drivers/devices/stand-ins/shop.ts';
import { expect, test } from '../fixtures/index.ts';
import { shoot } from './shoot.ts';

test('devices', async ({ studio, folder }) => {
  const [android, ios] = await Promise.all([startAdb(), startMac()]);
  await studio.launch([], { ...android.env, ...ios.env });
  const { page, mirror } = studio;
  await page.getByRole('radio', { name: 'Android or iOS app' }).click();
  await expect(page.getByText('No device yet.')).toBeVisible();
  await shoot(studio, 'devices-none');
  const phone = Object.assign(await android.plug(), { app: shop });
  await Promise.all([
    android.plug({ state: 'unauthorized' }),
    ios.plug(),
    ios.plug({ name: 'iPad Air', isBooted: false }),
  ]);
  await expect(page.getByText('iPad Air')).toBeVisible();
  await shoot(studio, 'devices-list');
  await studio.button('Record').click();
  await studio.isRecording();
  await mirror.type('id: signin.email', 'qa@example.com');
  await mirror.click('id: signin.submit');
  phone.emit('log', 'Sign-in refused', { isError: true });
  await studio.button('Pick').click();
  await mirror.click('id: signin.password');
  await shoot(studio, 'devices-recording');
  await page.keyboard.press('Escape');
  await studio.button('Rotate').click();
  await expect(studio.steps).toHaveCount(3);
  await shoot(studio, 'devices-turned');
  await phone.unplug();
  await expect(studio.button('Reconnect')).toBeVisible();
  await mirror.pane.getByRole('button', { name: /Choose a device|Device/ }).click();
  await expect(studio.menuItem(/unauthorised/)).toBeVisible();
  await shoot(studio, 'devices-lost');
  await page.keyboard.press('Escape');
  writeFileSync(join(folder, 'form.xml'), DUMPS['u2-compose-form.xml']);
  await studio.drop(join(folder, 'form.xml'));
  await page.getByText('First name').first().click({ force: true });
  await shoot(studio, 'devices-dump');
  await Promise.all([android.stop(), ios.stop()]);
});

import type { DeviceSettings } from '../project/config/device-settings.ts';
import type { DevicePlatform, Toolchain } from './device/device.ts';

export async function toolchainFor(
  platform: DevicePlatform,
  settings?: DeviceSettings,
): Promise<Toolchain> {
  if (settings?.appium)
    return (await import('./appium/appium-toolchain.ts')).appiumToolchain(platform);
  if (platform === 'android')
    return (await import('./android/android-toolchain.ts')).androidToolchain;
  const { attachedToolchain, simulatorToolchain } = await import('./ios/ios-toolchain.ts');
  return settings?.isPhysical ? attachedToolchain : simulatorToolchain;
}

import { SETTINGS as ANDROID_SETTINGS } from '../android/automator.ts';
import type { DevicePlatform, Toolchain } from '../device/device.ts';
import { SETTINGS } from '../ios/ios-screen.ts';
import { AppiumAndroid } from './appium-android.ts';
import { AppiumIos } from './appium-ios.ts';
import { AppiumSession } from './appium-session.ts';

export function appiumToolchain(platform: DevicePlatform): Toolchain {
  return {
    name: 'appium',
    capabilitiesFor: () => ['touch'],
    checks: () => [],
    list: async () => [{ id: 'server', platform, name: 'server', version: '', state: 'ready' }],
    async connect(_info, { device }) {
      const session = new AppiumSession(platform, device);
      const isIos = platform === 'ios';
      await session.open(isIos ? SETTINGS : ANDROID_SETTINGS);
      return isIos ? new AppiumIos(session) : new AppiumAndroid(session);
    },
  };
}

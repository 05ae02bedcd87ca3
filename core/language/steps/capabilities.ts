/** What only some targets can do, and which those are. Preflight refuses a scenario that needs more. */
export const CAPABILITIES = {
  hover: 'a web target',
  navigation: 'a web target',
  options: 'a web target',
  css: 'a web target',
  selection: 'a web target',
  attributes: 'a web target',
  tabs: 'a web target',
  files: 'a web target',
  fileDrops: 'a Chromium-based browser',
  dialogs: 'a web target',
  scripts: 'a web target',
  cookies: 'a web target',
  network: 'the request log, which `run.network: false`, --no-network or Appium turns off',
  mocks: 'a web target, or an iOS app with the kit',
  touch: 'a Chromium-based browser, or a device with its server',
  touchScreen: 'a device or an emulated one',
  device: 'an Android or iOS device',
  android: 'an Android device',
  ios: 'an iOS device',
  webView: 'an Android or iOS device that is not driven through Appium',
};

export type Capability = keyof typeof CAPABILITIES;

/** What only some targets can do, and which those are. Preflight refuses a scenario that needs more. */
export const CAPABILITIES = {
  hover: 'a web target',
  navigation: 'a web target',
  options: 'a web target',
  css: 'a web target',
  attributes: 'a web target',
  tabs: 'a web target',
  files: 'a web target',
  dialogs: 'a web target',
  network: 'the request log, which `run.network: false` or --no-network turns off',
  touch: 'a device or a Chromium-based browser',
  touchScreen: 'a device or an emulated one',
  device: 'an Android or iOS device',
  ios: 'an iOS device',
};

export type Capability = keyof typeof CAPABILITIES;

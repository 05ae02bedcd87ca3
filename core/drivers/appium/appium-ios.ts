import type { DeviceSettings } from '../../project/config/device-settings.ts';
import type { Commands, Device } from '../device/device.ts';
import { type Dialect, IosScreen, SKIPPED_ATTRIBUTES } from '../ios/ios-screen.ts';
import type { AppiumSession } from './appium-session.ts';

function dialectOf(session: AppiumSession): Dialect {
  const { client } = session;
  return {
    source: () => session.ask('source', { format: 'json', excludedAttributes: SKIPPED_ATTRIBUTES }),
    size: () => client.read('/window/rect'),
    type: (text) => client.send('/keys', { value: [text] }),
    chord: (keys) => session.do('keys', { keys }),
    alertButtons: () => session.ask('alert', { action: 'getButtons' }),
    answerAlert: (buttonLabel) => session.do('alert', { action: 'accept', buttonLabel }),
    pressButton: (name) => session.do('pressButton', { name }),
    appState: (bundleId) => session.ask('queryAppState', { bundleId }),
    isLocked: () => session.ask('isLocked'),
    launchApp: (app) => session.do('launchApp', app),
    activateApp: (bundleId) => session.do('activateApp', { bundleId }),
    terminateApp: (bundleId) => session.do('terminateApp', { bundleId }),
  };
}

export class AppiumIos extends IosScreen implements Device {
  readonly commands: Commands;
  readonly #session: AppiumSession;

  constructor(session: AppiumSession) {
    super(session.info, session, dialectOf(session));
    this.#session = session;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => session.do('deepLink', { url, bundleId: this.appId }),
      setLocation: ({ lat, lon }) =>
        session.do('setSimulatedLocation', { latitude: lat, longitude: lon }),
      setClipboard: ({ text }) => session.do('setPasteboard', { content: text }),
      push: ({ payload }) => session.do('pushNotification', { bundleId: this.appId, payload }),
      clearKeychain: () => session.do('clearKeychains'),
    };
  }

  override async prepare(settings: DeviceSettings): Promise<void> {
    const { appId, permissions } = settings;
    this.appId = appId;
    await this.#session.installUpdate();
    const access = Object.entries(permissions).flatMap(([service, action]) =>
      action ? [[service, action === 'grant' ? 'yes' : 'no'] as const] : [],
    );
    if (access.length > 0)
      await this.#session.do('setPermission', {
        bundleId: appId,
        access: Object.fromEntries(access),
      });
    await super.prepare(settings);
  }

  clipboard(): Promise<string> {
    return this.#session.ask('getPasteboard');
  }
}

import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import type { Commands, Device } from '../device/device.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import { type Dialect, IosScreen, SKIPPED_ATTRIBUTES } from '../ios/ios-screen.ts';
import { localeArguments } from '../ios/simulator.ts';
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
  };
}

export class AppiumIos extends IosScreen implements Device {
  readonly info: DeviceInfo;
  readonly lost: AbortSignal;
  readonly commands: Commands;
  readonly #session: AppiumSession;
  #locale = '';

  constructor(session: AppiumSession) {
    super(session.client, dialectOf(session));
    this.#session = session;
    this.info = session.info;
    this.lost = session.lost;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => session.do('deepLink', { url, bundleId: this.appId }),
      setLocation: ({ lat, lon }) =>
        session.do('setSimulatedLocation', { latitude: lat, longitude: lon }),
      setClipboard: ({ text }) => session.do('setPasteboard', { content: text }),
      push: ({ payload }) => session.do('pushNotification', { bundleId: this.appId, payload }),
      background: () => session.do('pressButton', { name: 'home' }),
      foreground: () => session.do('activateApp', { bundleId: this.appId }),
      clearKeychain: () => session.do('clearKeychains'),
    };
  }

  async prepare({ appId, locale, permissions }: DeviceSettings): Promise<void> {
    [this.appId, this.#locale] = [appId, locale];
    const access = Object.entries(permissions).flatMap(([service, action]) =>
      action ? [[service, action === 'grant' ? 'yes' : 'no'] as const] : [],
    );
    if (access.length > 0)
      await this.#session.do('setPermission', {
        bundleId: appId,
        access: Object.fromEntries(access),
      });
    await this.client.configure({ defaultActiveApplication: appId });
  }

  async launch({ env, args }: Launch): Promise<void> {
    await this.stop();
    await this.#session.do('launchApp', {
      bundleId: this.appId,
      arguments: [...args, ...localeArguments(this.#locale)],
      environment: env,
    });
  }

  stop(): Promise<void> {
    return this.#session.do('terminateApp', { bundleId: this.appId });
  }

  async mjpeg(): Promise<undefined> {}

  clipboard(): Promise<string> {
    return this.#session.ask('getPasteboard');
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

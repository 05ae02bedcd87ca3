import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import { UserError } from '../../base/errors.ts';
import { AndroidScreen } from '../android/android-screen.ts';
import type { Automator } from '../android/automator.ts';
import { keyActions } from '../android/keys.ts';
import { changePermissions } from '../android/permissions.ts';
import type { Commands, Device, Reading } from '../device/device.ts';
import { plainName } from '../device/host-tool.ts';
import type { AppiumSession } from './appium-session.ts';

function automatorOf(session: AppiumSession): Automator {
  const { client } = session;
  return {
    source: () => client.read('/source'),
    screenshot: () => client.screenshot(),
    perform: (gesture) => client.perform(gesture),
    typeKeys: (text) => client.send('/actions', keyActions(text)),
    async setText(text) {
      const active = await client.element('/element/active');
      if (!active) throw new UserError('No field has the focus, so no text was sent.');
      await session.do('replaceElementValue', {
        elementId: decodeURIComponent(active.split('/')[2] ?? ''),
        text,
      });
    },
    press: (stroke) => session.do('pressKey', stroke),
    keyboard: async () => ((await session.ask<boolean>('isKeyboardShown')) ? 'shown' : undefined),
    orientation: () => client.orientation(),
    setOrientation: (orientation) => client.setOrientation(orientation),
    setClipboard: (text) =>
      session.do('setClipboard', { content: Buffer.from(text).toString('base64') }),
    clipboard: async () =>
      Buffer.from(await session.ask<string>('getClipboard'), 'base64').toString(),
    close: () => client.close(),
  };
}

export class AppiumAndroid extends AndroidScreen implements Device {
  readonly commands: Commands;
  readonly #session: AppiumSession;
  #appId = '';

  constructor(session: AppiumSession) {
    super(session.info, session.lost, automatorOf(session));
    this.#session = session;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => session.do('deepLink', { url, package: this.#appId }),
      setLocation: ({ lat, lon }) =>
        session.do('setGeolocation', { latitude: lat, longitude: lon }),
    };
  }

  async prepare(settings: DeviceSettings): Promise<void> {
    const appPackage = (this.#appId = plainName(settings.appId));
    await changePermissions(settings, Number(this.info.version), (action, permissions) =>
      this.#session.do('changePermissions', { permissions, appPackage, action }),
    );
  }

  async launch({ env }: Launch): Promise<void> {
    const [session, appId] = [this.#session, this.#appId];
    const extras = Object.entries(env);
    // Appium hands extras to the device's shell as they are.
    const unsafe = extras.find((pair) => pair.some((word) => !/^[\w@%+=:,./-]+$/.test(word)));
    if (unsafe)
      throw new UserError(
        `Through Appium, the launch variable ${unsafe[0]} may hold only letters, digits and @%+=:,./-_.`,
      );
    await this.stop();
    if (extras.length === 0) return session.do('activateApp', { appId });
    const activity =
      session.client.capabilities.appActivity ?? session.client.capabilities['appium:appActivity'];
    if (typeof activity !== 'string')
      throw new UserError(
        'Appium has not said which activity starts the app.',
        'appium:appActivity in driver.appium.capabilities',
      );
    await session.do('startActivity', {
      component: `${appId}/${activity}`,
      wait: true,
      extras: extras.map((pair) => ['s', ...pair]),
    });
  }

  stop(): Promise<void> {
    return this.#session.do('terminateApp', { appId: this.#appId });
  }

  async endOfApp({ owner }: Reading): Promise<string | undefined> {
    if (owner === this.#appId) return undefined;
    const isRunning =
      (await this.#session.ask<number>('queryAppState', { appId: this.#appId })) > 1;
    return isRunning ? undefined : 'The app has crashed, or was ended.';
  }

  close(): Promise<void> {
    return this.automator.close();
  }
}

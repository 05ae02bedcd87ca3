import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import { UserError } from '../../base/errors.ts';
import { componentOf, LAUNCHER, MAIN, requireStarted, VIEW } from '../android/activities.ts';
import { shellLine } from '../android/adb-link.ts';
import { AndroidScreen } from '../android/android-screen.ts';
import { type Automator, noFocus } from '../android/automator.ts';
import { keyActions } from '../android/keys.ts';
import { changePermissions } from '../android/permissions.ts';
import { windowReader } from '../android/windows.ts';
import { type Commands, type Device, lockedOut, type Reading } from '../device/device.ts';
import { plainName } from '../device/host-tool.ts';
import type { AppiumSession } from './appium-session.ts';

/** Appium's own half a second fails an app that is slow to end. */
const STOP_MS = 10_000;

/** Appium hands the parts of an intent to the device's shell as they are. */
const quoted = (word: string): string => shellLine([word]);

function automatorOf(session: AppiumSession): Automator {
  const { client } = session;
  const readWindows = windowReader(client);
  return {
    source: (_patience, appId) => readWindows(appId),
    screenshot: () => client.screenshot(),
    perform: (gesture) => client.perform(gesture),
    typeKeys: (text) => client.send('/actions', keyActions(text)),
    async setText(xpath, text) {
      const active = await client.element('/element', { using: 'xpath', value: xpath });
      if (!active) throw noFocus();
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

  constructor(session: AppiumSession) {
    super(session.info, session.lost, automatorOf(session));
    this.#session = session;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) =>
        this.#startActivity(`open ${url}`, { action: VIEW, uri: quoted(url), package: this.appId }),
      setLocation: ({ lat, lon }) =>
        session.do('setGeolocation', { latitude: lat, longitude: lon }),
    };
  }

  async prepare(settings: DeviceSettings): Promise<void> {
    const appPackage = (this.appId = plainName(settings.appId));
    await this.#session.installUpdate();
    await changePermissions(settings, Number(this.info.version), (action, permissions) =>
      this.#session.do('changePermissions', { permissions, appPackage, action }),
    );
  }

  async launch({ env }: Launch): Promise<void> {
    const [session, appId] = [this.#session, this.appId];
    const extras = Object.entries(env);
    await this.stop();
    if (extras.length === 0) return session.do('activateApp', { appId });
    const activity =
      session.client.capabilities.appActivity ?? session.client.capabilities['appium:appActivity'];
    if (typeof activity !== 'string')
      throw new UserError(
        'Appium has not said which activity starts the app.',
        'its name in app.activity',
      );
    await this.#startActivity(`start ${appId}`, {
      action: MAIN,
      categories: LAUNCHER,
      component: quoted(componentOf(appId, activity)),
      extras: extras.map((pair) => ['s', ...pair.map(quoted)]),
    });
  }

  stop(): Promise<void> {
    return this.#session.do('terminateApp', { appId: this.appId, timeout: STOP_MS });
  }

  async endOfApp({ owner }: Reading): Promise<string | undefined> {
    if (owner === this.appId) return undefined;
    if (await this.#session.ask<boolean>('isLocked')) return lockedOut(this.info);
    const isRunning = (await this.#session.ask<number>('queryAppState', { appId: this.appId })) > 1;
    return isRunning ? undefined : 'The app has crashed, or was ended.';
  }

  close(): Promise<void> {
    return this.automator.close();
  }

  async #startActivity(doing: string, intent: object): Promise<void> {
    const output = await this.#session.do<string>('startActivity', { ...intent, wait: true });
    requireStarted(doing, output);
  }
}

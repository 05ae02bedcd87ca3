import type { DeviceSettings } from '../../project/config/device-settings.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { componentOf } from '../android/activities.ts';
import type { DevicePlatform } from '../device/device.ts';
import { WebDriverClient } from '../device/w3c-client.ts';
import type { DeviceInfo } from '../../engine/driver.ts';

const BASES = {
  android: { platformName: 'Android', 'appium:automationName': 'UiAutomator2' },
  ios: { platformName: 'iOS', 'appium:automationName': 'XCUITest' },
};

/** One session on an Appium server, which chooses the device and installs the app. */
export class AppiumSession {
  readonly client: WebDriverClient;
  readonly info: DeviceInfo;
  readonly #lost = new AbortController();
  /** With `noReset`, Appium leaves an app that is installed as it is, however old. */
  readonly #update: string | undefined;

  constructor(
    platform: DevicePlatform,
    { appium, appId, activity, path, erase, reinstall }: DeviceSettings,
  ) {
    const url = URL.parse(appium?.url ?? '');
    if (!url || !/^https?:$/.test(url.protocol))
      throw new UserError(
        'driver.appium.url is not a web address.',
        'one such as http://localhost:4723',
      );
    this.info = {
      id: url.host,
      platform,
      name: `the device at ${url.host}`,
      version: '',
      state: 'ready',
    };
    const capabilities = {
      ...BASES[platform],
      [platform === 'ios' ? 'appium:bundleId' : 'appium:appPackage']: appId,
      'appium:appActivity': activity && componentOf(appId, activity).split('/')[1],
      'appium:app': path,
      'appium:noReset': !erase && (path === undefined || reinstall === 'overwrite'),
      // A person who records may think for longer than Appium's minute.
      'appium:newCommandTimeout': 600,
      ...appium?.capabilities,
    };
    const isOwnBuild = capabilities['appium:app'] === path;
    this.#update = isOwnBuild && !erase && reinstall === 'overwrite' ? path : undefined;
    this.client = new WebDriverClient({
      url: url.href,
      name: 'Appium',
      capabilities,
      signal: this.lost,
      diagnose: async (error) => {
        const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
        this.#lost.abort(
          new UserError(
            `Appium at ${url.host} does not answer (${cause}).`,
            'start it, and check driver.appium.url',
          ),
        );
        return this.lost.reason as UserError;
      },
    });
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  async open(settings: object): Promise<void> {
    await this.client.configure(settings);
    await this.client.open();
    const given = (...names: string[]): string | undefined =>
      names
        .map((name) => this.client.capabilities[name] ?? this.client.capabilities[`appium:${name}`])
        .find(Boolean)
        ?.toString();
    this.info.name = given('deviceModel', 'deviceName') ?? this.info.name;
    this.info.id = given('udid', 'deviceUDID') ?? this.info.id;
    this.info.version = given('deviceApiLevel', 'platformVersion') ?? '';
  }

  async installUpdate(): Promise<void> {
    const name = this.info.platform === 'ios' ? 'app' : 'appPath';
    if (this.#update) await this.do('installApp', { [name]: this.#update });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** One of Appium's own commands that changes something. */
  do<Value = void>(name: string, args: object = {}): Promise<Value> {
    return this.client.send('/execute/sync', { script: `mobile: ${name}`, args: [args] });
  }

  ask<Value>(name: string, args: object = {}): Promise<Value> {
    return this.client.read('/execute/sync', { script: `mobile: ${name}`, args: [args] });
  }
}

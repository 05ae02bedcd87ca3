import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import { UserError } from '../../base/errors.ts';
import type { Commands, Device } from '../device/device.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import { type Agent, agentDialect } from './agent.ts';
import { IosScreen } from './ios-screen.ts';
import { localeArguments } from './simulator.ts';

/** An iPhone on which the user has started WebDriverAgent, and which Reins reaches through that alone. */
export class AttachedIphone extends IosScreen implements Device {
  readonly info: DeviceInfo;
  readonly commands: Commands;
  readonly #agent: Agent;
  #locale = '';

  constructor(info: DeviceInfo, agent: Agent) {
    const { client } = agent;
    super(client, agentDialect(client));
    this.info = info;
    this.#agent = agent;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => client.send('/url', { url }),
      setLocation: ({ lat, lon }) =>
        client.send('/wda/simulatedLocation', { latitude: lat, longitude: lon }),
      background: () => client.send('/wda/pressButton', { name: 'home' }),
      foreground: () => client.send('/wda/apps/activate', { bundleId: this.appId }),
    };
  }

  get lost(): AbortSignal {
    return this.#agent.lost;
  }

  async prepare({ appId, path, erase, permissions, locale }: DeviceSettings): Promise<void> {
    const asked = [
      path && 'app.path',
      erase && 'erase',
      Object.keys(permissions).length > 0 && 'permissions',
    ].filter(Boolean);
    if (asked.length > 0)
      throw new UserError(
        `On an iPhone, Reins cannot apply ${asked.join(' or ')}.`,
        'a Simulator, or prepare the phone by hand',
      );
    [this.appId, this.#locale] = [appId, locale];
    await this.client.configure({ defaultActiveApplication: appId });
  }

  async launch({ env, args }: Launch): Promise<void> {
    await this.stop();
    await this.client.send('/wda/apps/launch', {
      bundleId: this.appId,
      arguments: [...args, ...localeArguments(this.#locale)],
      environment: env,
    });
  }

  stop(): Promise<void> {
    return this.client.send('/wda/apps/terminate', { bundleId: this.appId });
  }

  async mjpeg(): Promise<undefined> {}

  async clipboard(): Promise<never> {
    throw new UserError(
      "An iPhone's clipboard is closed to WebDriverAgent.",
      '`paste` into a field, and check its `value`',
    );
  }

  close(): Promise<void> {
    return this.#agent.stop();
  }
}

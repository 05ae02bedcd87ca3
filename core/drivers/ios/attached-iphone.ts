import type { DeviceSettings } from '../../project/config/device-settings.ts';
import { UserError } from '../../base/errors.ts';
import type { Commands, Device } from '../device/device.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import { type Agent, agentDialect } from './agent.ts';
import { IosScreen } from './ios-screen.ts';

/** An iPhone on which the user has started WebDriverAgent, and which Reins reaches through that alone. */
export class AttachedIphone extends IosScreen implements Device {
  readonly commands: Commands;

  constructor(info: DeviceInfo, agent: Agent) {
    const { client } = agent;
    super(info, agent, agentDialect(client));
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => client.send('/url', { url }),
      setLocation: ({ lat, lon }) =>
        client.send('/wda/simulatedLocation', { latitude: lat, longitude: lon }),
    };
  }

  override async prepare(settings: DeviceSettings): Promise<void> {
    const { path, erase, permissions } = settings;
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
    await super.prepare(settings);
  }

  async clipboard(): Promise<never> {
    throw new UserError(
      "An iPhone's clipboard is closed to WebDriverAgent.",
      '`paste` into a field, and check its `value`',
    );
  }
}

import { hostname } from 'node:os';
import { PLATFORMS } from '../../../project/config/settings.ts';
import { UserError } from '../../../base/errors.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import { listDevices } from '../../studio/devices.ts';
import { Connection } from '../client/connection.ts';
import { Worker } from '../worker/worker.ts';
import { say, warn } from '../../../services/terminal/output.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';

export interface WorkerOptions {
  serverUrl: string[];
  token?: string;
  platform?: string[];
  capabilities?: string[];
  workerId?: string;
  pollInterval: number;
  heartbeatInterval: number;
  allowCommands?: boolean;
}

/** Such as `ios18` and `ipad`. */
async function simulatorKinds(): Promise<string[]> {
  const { devices = [] } = (await listDevices()).find(({ platform }) => platform === 'ios') ?? {};
  return devices.flatMap(({ version, name }) => [
    `ios${parseInt(version)}`,
    /ipad/i.test(name) ? 'ipad' : 'iphone',
  ]);
}

export async function worker(options: WorkerOptions): Promise<void> {
  const {
    platform: platforms = ['web', 'api', 'fake'],
    workerId: id = `${hostname()}-${process.pid}`,
  } = options;
  const stranger = platforms.find((name) => !(PLATFORMS as readonly string[]).includes(name));
  if (stranger !== undefined) throw new UserError(unknownName('platform', stranger, PLATFORMS));
  const capabilities = [
    ...new Set([
      ...platforms.map((name) => `platform:${name}`),
      ...(options.capabilities ?? []),
      ...(platforms.includes('ios') ? await simulatorKinds() : []),
    ]),
  ];
  const signal = cancelOnSignals();
  const connection = new Connection({
    urls: options.serverUrl,
    token: options.token,
    patienceSeconds: Infinity,
    signal,
    warn,
  });
  say(`${id} offers ${capabilities.join(', ')} to ${connection.url}`);
  const settings = {
    id,
    capabilities,
    allowsCommands: options.allowCommands ?? false,
    pollSeconds: options.pollInterval,
    heartbeatSeconds: options.heartbeatInterval,
    tell: say,
  };
  await new Worker(connection, settings).work(signal);
}

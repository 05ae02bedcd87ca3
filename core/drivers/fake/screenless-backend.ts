import type { Capability } from '../../language/steps/capabilities.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import type { Backend, Driver } from '../../engine/driver.ts';
import { FakeDriver } from './fake-driver.ts';

const CAPABILITIES: ReadonlySet<Capability> = new Set<Capability>(['network']);

/** An app with an empty screen, whose traffic is that of the steps. */
export class ApiBackend implements Backend {
  readonly name = 'api';

  capabilitiesFor(): ReadonlySet<Capability> {
    return CAPABILITIES;
  }

  async start(): Promise<void> {}

  async open(): Promise<Driver> {
    const log: Exchange[] = [];
    const traffic: Partial<Driver> = {
      capabilities: CAPABILITIES,
      exchanges: async () => [...log],
      logExchange: (exchange) => void log.push(exchange),
    };
    return Object.assign<Driver, object>(new FakeDriver([], []), traffic);
  }

  async close(): Promise<void> {}
}

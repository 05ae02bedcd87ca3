import type { Capability } from '../../language/steps/capabilities.ts';
import type { Backend, Driver } from '../../engine/driver.ts';
import { FAKE_CAPABILITIES, FakeDriver } from './fake-driver.ts';
import type { FakeNode } from './fake-screen.ts';

/** An app that lives in memory. Each driver gets the screen afresh from `build`. */
export class FakeBackend implements Backend {
  readonly name = 'fake';
  /** The input that its drivers were sent, such as `tap Remove`. */
  readonly actions: string[] = [];
  readonly #build: () => FakeNode[];

  constructor(build: () => FakeNode[]) {
    this.#build = build;
  }

  capabilitiesFor(): ReadonlySet<Capability> {
    return FAKE_CAPABILITIES;
  }

  async start(): Promise<void> {}

  async open(): Promise<Driver> {
    return new FakeDriver(this.#build(), this.actions);
  }

  async close(): Promise<void> {}
}

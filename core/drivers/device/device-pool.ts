import { EventEmitter, once } from 'node:events';
import type { Target } from '../../project/target.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import { buildIfMissing } from './host-tool.ts';
import { holdDevice } from './device-lock.ts';
import type { Device, Toolchain } from './device.ts';

export interface Lease {
  device: Device;
  release(): void | Promise<void>;
}

/** The connected devices of one run. Each serves one scenario at a time. */
export class DevicePool {
  readonly #toolchain: Toolchain;
  readonly #target: Target;
  readonly #connected = new Map<string, Promise<{ device: Device; unlock: () => void }>>();
  readonly #busy = new Set<string>();
  /** Those that could not be connected again, and so leave their share to the others. */
  readonly #failed = new Set<string>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #built: Promise<void> | undefined;

  constructor(toolchain: Toolchain, target: Target) {
    this.#toolchain = toolchain;
    this.#target = target;
  }

  /** Connects it, or connects it again if it was lost. */
  async connect(info: DeviceInfo): Promise<Device> {
    const { device: settings, root } = this.#target;
    await (this.#built ??= buildIfMissing(settings.path, settings.build, root, 'app.path'));
    const earlier = this.#connected.get(info.id);
    const known = await earlier?.catch(() => undefined);
    if (known && !known.device.lost.aborted) return known.device;
    if (this.#connected.get(info.id) === earlier)
      this.#connected.set(info.id, this.#open(info, known));
    return (await (this.#connected.get(info.id) as NonNullable<typeof earlier>)).device;
  }

  async lease(candidates: DeviceInfo[]): Promise<Lease> {
    const sound = candidates.filter(({ id }) => !this.#failed.has(id));
    const info = (sound.length > 0 ? sound : candidates).find(({ id }) => !this.#busy.has(id));
    if (!info) return once(this.#changes, 'release').then(() => this.lease(candidates));
    this.#busy.add(info.id);
    const release = (): void => void (this.#busy.delete(info.id) && this.#changes.emit('release'));
    try {
      return { device: await this.connect(info), release };
    } catch (error) {
      this.#failed.add(info.id);
      release();
      if (candidates.every(({ id }) => this.#failed.has(id))) throw error;
      return this.lease(candidates);
    }
  }

  async close(): Promise<void> {
    const all = [...this.#connected.values()];
    this.#connected.clear();
    await Promise.allSettled(
      all.map(async (connecting) => {
        const { device, unlock } = await connecting;
        await device.close().finally(unlock);
      }),
    );
  }

  async #open(
    info: DeviceInfo,
    lost: { device: Device; unlock: () => void } | undefined,
  ): Promise<{ device: Device; unlock: () => void }> {
    await lost?.device.close().finally(lost.unlock);
    const { appium, runner, isPhysical } = this.#target.device;
    // An Appium server shares out its devices itself.
    const unlock = appium
      ? (): void => {}
      : await holdDevice((isPhysical && runner.url) || info.id, info.name);
    try {
      return { device: await this.#toolchain.connect(info, this.#target), unlock };
    } catch (error) {
      unlock();
      throw error;
    }
  }
}

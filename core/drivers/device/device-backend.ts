import { slug } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import { messageOf } from '../../base/errors.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import type { Backend, DeviceInfo, Driver, DriverEvent, Opening } from '../../engine/driver.ts';
import { chooseDevices, nameOfNeed, type Need, needsOf } from './choice.ts';
import { DeviceDriver } from './device-driver.ts';
import { DevicePool } from './device-pool.ts';
import type { DevicePlatform, Toolchain } from './device.ts';

interface Fleet {
  toolchain: Toolchain;
  target: Target;
  pool: DevicePool;
  needsOf(form: Target): Need[];
  isMatrix: boolean;
}

/** One for each model and major version that the forms of the target name. */
export async function deviceBackends(
  toolchain: Toolchain,
  target: Target,
  forms: Target[],
): Promise<[Backend, ...Backend[]]> {
  // Behind a server, the capabilities or the address choose the device.
  const isChosen = target.device.appium !== undefined || target.device.isPhysical;
  const devices =
    !isChosen && forms.some(({ device }) => device.versions) ? await toolchain.list() : [];
  const { ids } = target.device;
  const offered = devices.filter(({ id }) => ids.length === 0 || ids.includes(id));
  const needs = (form: Target): Need[] => (isChosen ? [{}] : needsOf(form.device, offered));
  const distinct = new Map(forms.flatMap(needs).map((need) => [JSON.stringify(need), need]));
  const pool = new DevicePool(toolchain, target);
  const fleet = { toolchain, target, pool, needsOf: needs, isMatrix: distinct.size > 1 };
  const [first = {}, ...others] = distinct.values();
  return [new DeviceBackend(fleet, first), ...others.map((need) => new DeviceBackend(fleet, need))];
}

/** The devices that meet one need. Each driver has one of them to itself. */
class DeviceBackend implements Backend {
  readonly name: string;
  readonly variant: string | undefined;
  version: string | undefined;
  unmet: Backend['unmet'];
  readonly #fleet: Fleet;
  readonly #need: Need;
  #candidates: DeviceInfo[] = [];

  constructor(fleet: Fleet, need: Need) {
    this.#fleet = fleet;
    this.#need = need;
    this.name = fleet.toolchain.name;
    this.variant = fleet.isMatrix ? slug(nameOfNeed(this.#platform, need)) || 'any' : undefined;
  }

  capabilitiesFor(target: Target): ReadonlySet<Capability> {
    return new Set([
      'device',
      'touchScreen',
      this.#platform,
      ...this.#fleet.toolchain.capabilitiesFor(target),
    ]);
  }

  serves(form: Target): boolean {
    return this.#fleet
      .needsOf(form)
      .some((need) => JSON.stringify(need) === JSON.stringify(this.#need));
  }

  async start(): Promise<void> {
    const { toolchain, pool, isMatrix, target } = this.#fleet;
    const devices = await toolchain.list();
    try {
      this.#choose(devices);
    } catch (error) {
      const isExcused = this.#need.isOptional === true && !devices.some(({ fault }) => fault);
      // Only the scenarios that need this kind of device fail for the lack of it.
      if (!isExcused && !isMatrix) throw error;
      this.unmet = { reason: messageOf(error), isExcused };
      return;
    }
    // Appium's sessions start with the scenarios, whose secrets its address may need.
    if (!target.device.appium)
      await Promise.all(this.#candidates.map((info) => pool.connect(info)));
    this.version = this.#candidates
      .map(({ name, id }) => (name === id ? id : `${name} (${id})`))
      .join(', ');
  }

  async open(opening: Opening, onEvent: (event: DriverEvent) => void): Promise<Driver> {
    const { toolchain, pool, target } = this.#fleet;
    if (this.#candidates.length === 0) this.#choose(await toolchain.list());
    const [info] = this.#candidates as [DeviceInfo];
    const own = target.device.appium && (await toolchain.connect(info, opening.target));
    const lease = own
      ? { device: own, release: () => own.close() }
      : await pool.lease(this.#candidates);
    return new DeviceDriver(lease, opening, this.capabilitiesFor(opening.target), onEvent);
  }

  close(): Promise<void> {
    return this.#fleet.pool.close();
  }

  get #platform(): DevicePlatform {
    return this.#fleet.target.platform as DevicePlatform;
  }

  #choose(devices: DeviceInfo[]): void {
    const { ids, appium, isPhysical } = this.#fleet.target.device;
    this.#candidates =
      appium || isPhysical ? devices : chooseDevices(this.#platform, devices, this.#need, ids);
  }
}

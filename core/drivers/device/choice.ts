// Which devices a target asks for, and which of those at hand fit.
import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import intersects from 'semver/ranges/intersects.js';
import { type DeviceSettings, versionName } from '../../project/config/device-settings.ts';
import { UserError } from '../../base/errors.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import type { DevicePlatform } from './device.ts';

const LAST_MAJOR = 200;

/** What one run of a scenario needs of its device. */
export interface Need {
  model?: string;
  versions?: string;
  major?: number;
  /** With no device that fits, the scenario is not applicable, and does not fail. */
  isOptional?: boolean;
}

const majorOf = ({ version }: DeviceInfo): number | undefined => coerce(version)?.major;

export function nameOfNeed(platform: DevicePlatform, { model, major, versions }: Need): string {
  const version = /^[\d.]+$/.test(versions ?? '') ? versions : (major ?? versions);
  return [model, version && versionName(platform, version)].filter(Boolean).join(', ');
}

export function needsOf({ models, versions }: DeviceSettings, devices: DeviceInfo[]): Need[] {
  return (models.length > 0 ? models : [undefined]).flatMap((model): Need[] => {
    if (versions === undefined) return [{ model }];
    const all = Array.from({ length: LAST_MAJOR }, (_, at) => at + 1).filter((major) =>
      intersects(versions, `${major}.x`),
    );
    const isClosed = !all.includes(1) && !all.includes(LAST_MAJOR);
    const needs = all
      .map((major) => ({ model, versions, major }))
      .filter(
        (need) => isClosed || devices.some((device) => fits(device, need) && isUsable(device)),
      );
    return needs.length > 0 ? needs : [{ model, versions, isOptional: true }];
  });
}

function fits(device: DeviceInfo, { model, versions, major }: Need): boolean {
  return (
    (model ?? device.name).toLowerCase() === device.name.toLowerCase() &&
    (major === undefined || major === majorOf(device)) &&
    (versions === undefined || satisfies(coerce(device.version) ?? '', versions))
  );
}

function isUsable({ fault }: DeviceInfo): boolean {
  return fault === undefined;
}

function listed(devices: DeviceInfo[]): string {
  const line = ({ id, name, platform, version, state }: DeviceInfo): string =>
    `\n  ${[id, name, version && versionName(platform, version), state].filter(Boolean).join('  ')}`;
  return devices.map(line).join('');
}

/** The devices on which the need is met. It throws the reason when there is none. */
export function chooseDevices(
  platform: DevicePlatform,
  devices: DeviceInfo[],
  need: Need,
  ids: string[],
): DeviceInfo[] {
  const kind = platform === 'ios' ? 'Simulator' : 'Android device';
  const atHand = devices.length > 0 ? ` There are:${listed(devices)}` : '';
  const named = ids.map((id) => {
    const device = devices.find((one) => one.id.toLowerCase() === id.toLowerCase());
    if (!device) throw new UserError(`There is no ${kind} ${id}.${atHand}`);
    return device;
  });
  const fitting = (ids.length > 0 ? named : devices).filter((device) => fits(device, need));
  const running = fitting.filter(({ state }) => state === 'ready');
  const wanted = nameOfNeed(platform, need);
  const faulty = (ids.length > 0 ? named : running.length > 0 ? [] : devices).find(
    ({ fault }) => fault,
  )?.fault;
  if (faulty) throw new UserError(faulty.message, faulty.remedy);
  if (ids.length > 0 && fitting.length > 0) return fitting;
  if (wanted && fitting.length > 0) return running.length > 0 ? running : fitting.slice(0, 1);
  if (wanted)
    throw new UserError(
      `No ${kind}${ids.length > 0 ? ' that was named' : ''} is ${wanted}.${atHand}`,
    );
  if (running.length > 1) {
    const all = running.map(({ id }) => id);
    throw new UserError(
      `Several are running, and Reins does not guess which to use:${listed(running)}`,
      `--udid ${all[0]}, or --udid ${all.join(',')} to share the scenarios among them`,
    );
  }
  if (running.length === 1) return running;
  throw platform === 'ios'
    ? new UserError(
        'No Simulator is booted.',
        'boot one, or name one with --udid or runsOn.ios.model',
      )
    : new UserError(
        'No Android device is connected.',
        'start an emulator, or plug in a phone with USB debugging on',
      );
}

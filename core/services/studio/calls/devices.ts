import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { DeviceInfo } from '../../../engine/driver.ts';
import type { Fault } from './state.ts';

export type { DeviceInfo };

export interface DeviceList {
  platform: DeviceInfo['platform'];
  devices: DeviceInfo[];
  /** Why this platform's tools cannot be asked. */
  fault: Fault | null;
}

export const deviceName = z.object({ platform: z.enum(['android', 'ios']), id: z.string() });
export type DeviceName = z.output<typeof deviceName>;

export const devices = {
  /** As they are now. Ask again to see what has been plugged in or out. */
  list: oc.output(type<DeviceList[]>()),
  /** The ids of the apps that users have installed. */
  apps: oc.input(deviceName).output(type<string[]>()),
  /** Takes the path of an APK, or of a Simulator's .app. */
  install: oc.input(z.object({ device: deviceName, path: z.string().trim().min(1) })),
  /** The project's targets of that platform run on it from now on. */
  use: oc.input(deviceName),
  /** Closes the app and frees the device for others, such as `reins run`. */
  release: oc,
};

import type { DeviceInfo, DeviceList } from '../../core/services/studio/calls/devices.ts';
import { api } from '../host/host.ts';
import { usePolled } from '../state/polled.ts';

const POLL_MS = 1500;

const listDevices = (): Promise<DeviceList[]> => api.devices.list();

/** Follows what is plugged in and out for as long as it is shown. Undefined until the first answer. */
export function useDeviceLists(): DeviceList[] | undefined {
  // A lost connection is shown by the window as a whole.
  return usePolled(listDevices, POLL_MS).value;
}

const STATES = {
  ready: '',
  off: 'not booted',
  booting: 'booting',
  unauthorized: 'unauthorised',
  offline: 'offline',
};

export function deviceFacts({ platform, version, state }: DeviceInfo): string {
  const system =
    platform === 'ios' ? `iOS ${version}` : version ? `Android, API ${version}` : 'Android';
  return [system.trim(), STATES[state]].filter(Boolean).join(' · ');
}

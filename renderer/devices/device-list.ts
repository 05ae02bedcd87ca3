import { useEffect, useState } from 'react';
import type { DeviceInfo, DeviceList } from '../../core/services/studio/calls/devices.ts';
import { api } from '../host/host.ts';

const POLL_MS = 1500;

/** Follows what is plugged in and out for as long as it is shown. Undefined until the first answer. */
export function useDeviceLists(): DeviceList[] | undefined {
  const [lists, setLists] = useState<DeviceList[]>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isShown = true;
    const look = async (): Promise<void> => {
      // A lost connection is shown by the window as a whole.
      const found = await api.devices.list().catch(() => undefined);
      if (!isShown) return;
      if (found) setLists(found);
      timer = setTimeout(() => void look(), POLL_MS);
    };
    void look();
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, []);
  return lists;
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

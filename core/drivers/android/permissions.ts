import type { DeviceSettings } from '../../project/config/device-settings.ts';
import { plainName } from '../device/host-tool.ts';

type Permission = keyof DeviceSettings['permissions'];

const NAMES: Record<Permission, (apiLevel: number) => string[]> = {
  location: () => ['ACCESS_FINE_LOCATION', 'ACCESS_COARSE_LOCATION'],
  camera: () => ['CAMERA'],
  microphone: () => ['RECORD_AUDIO'],
  contacts: () => ['READ_CONTACTS', 'WRITE_CONTACTS'],
  photos: (apiLevel) =>
    apiLevel >= 33 ? ['READ_MEDIA_IMAGES', 'READ_MEDIA_VIDEO'] : ['READ_EXTERNAL_STORAGE'],
  calendar: () => ['READ_CALENDAR', 'WRITE_CALENDAR'],
  notifications: () => ['POST_NOTIFICATIONS'],
};

export async function changePermissions(
  { grants, permissions }: DeviceSettings,
  apiLevel: number,
  change: (action: 'grant' | 'revoke', name: string) => Promise<void>,
): Promise<void> {
  const ofScenario = Object.entries(permissions).flatMap(([permission, action]) => {
    // Before Android 13 every app may notify.
    if (!action || (permission === 'notifications' && action === 'grant' && apiLevel < 33))
      return [];
    return {
      action,
      names: NAMES[permission as Permission](apiLevel).map((name) => `android.permission.${name}`),
    };
  });
  const ofTarget = grants.map((name) => ({ action: 'grant' as const, names: [name] }));
  for (const { action, names } of [...ofTarget, ...ofScenario]) {
    const changes = names.map((name) => change(action, plainName(name)));
    // An app need ask for only one of the names.
    const results = await Promise.allSettled(changes);
    if (results.every(({ status }) => status === 'rejected')) await changes[0];
  }
}

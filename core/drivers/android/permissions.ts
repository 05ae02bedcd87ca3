import type { DeviceSettings } from '../../project/config/device-settings.ts';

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

/** An app need ask for only one of a change's `names`. */
export function permissionChanges(
  { grants, permissions }: DeviceSettings,
  apiLevel: number,
): { action: 'grant' | 'revoke'; names: string[] }[] {
  const ofScenario = Object.entries(permissions).flatMap(([permission, action]) => {
    // Before Android 13 every app may notify.
    if (!action || (permission === 'notifications' && action === 'grant' && apiLevel < 33))
      return [];
    return {
      action,
      names: NAMES[permission as Permission](apiLevel).map((name) => `android.permission.${name}`),
    };
  });
  return [...grants.map((name) => ({ action: 'grant' as const, names: [name] })), ...ofScenario];
}

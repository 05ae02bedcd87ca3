// The settings that features add to a target.
import {
  type Setting,
  SETTING_LIST,
  SETTINGS,
  type SettingName,
  type Settings,
} from './config/settings.ts';

/** `Target` is a parameter only because the target's own file reads the groups. */
export interface SettingsGroup<Target = object> {
  /** Its key in a target, which the feature declares in `Target`. */
  name: string;
  settings: Record<string, Setting>;
  resolve(given: Settings, appUrl: string, root: string): object;
  /** What the host policy allows for its sake. */
  addresses(target: Target): (string | undefined)[];
  /** On a team server, none may lead out of the project. */
  paths(target: Target): (string | undefined)[];
  /** The values that no run can do without, whose secrets must be set. */
  required(target: Target): unknown;
  forPlugins(target: Target): object;
}

export const SETTINGS_GROUPS: SettingsGroup[] = [];

/** Before the first config is read. */
export function addSettings(group: SettingsGroup): void {
  SETTINGS_GROUPS.push(group);
  Object.assign(SETTINGS, group.settings);
  SETTING_LIST.push(...(Object.entries(group.settings) as [SettingName, Setting][]));
}

export function addedSettingsOf(target: object): unknown[] {
  return SETTINGS_GROUPS.map(({ name }) => Reflect.get(target, name) as unknown);
}

// Settings that a target's platform does not have. None that would change a result is passed over.
import { appliesTo, keysUnder, type Layer, membersOf } from './layer.ts';
import type { Platform, SettingName } from './settings.ts';

/** What gives away the platform of a flat target that names none. */
export const PLATFORM_SIGNS = [
  ['app.url', 'web'],
  ['package', 'android'],
  ['bundleId', 'ios'],
] as const;

/** These say how to drive another platform, and nothing of the app or the test. */
const HARMLESS = /^(driver\.(headless|nativeZ|runner\.)|run\.(systemAlert|tipKit)Handling)/;

function refuse(layer: Layer, name: SettingName, platform: Platform): void {
  const [{ source, at } = {}, [group = '']] = [layer.get(name), name.split('.')];
  const valid = keysUnder(
    group,
    [],
    membersOf(group).filter((one) => appliesTo(one, platform)),
  );
  const advice =
    name === 'runsOn.ios.locale' && platform === 'web'
      ? 'Use runsOn.browser.locale.'
      : `Its ${group} takes: ${valid.join(', ') || 'nothing'}.`;
  source?.report(at ?? [], `A ${platform} target has no ${name}. ${advice}`, 'key');
}

/** `served` are the platforms whose app the target names too, and whose flat keys it may so hold. */
export function refuseForeignKeys(layer: Layer, platform: Platform, served: Platform[] = []): void {
  for (const [name, { isFlat, value }] of layer) {
    if (value === null || appliesTo(name, platform)) continue;
    const isExcused = HARMLESS.test(name) || served.some((other) => appliesTo(name, other));
    if (!isFlat || !isExcused) refuse(layer, name, platform);
  }
}

/** A default is for the targets that have such a setting, so one of them must. */
export function refuseIdleDefaults(defaults: Layer, platforms: Platform[]): void {
  const [first] = platforms;
  for (const [name, { value }] of defaults) {
    // A config that says `en_US` asks for what every platform does anyway.
    const isHarmless =
      value === null ||
      value === 'en_US' ||
      HARMLESS.test(name) ||
      PLATFORM_SIGNS.some(([sign]) => sign === name);
    if (first && !isHarmless && !platforms.some((platform) => appliesTo(name, platform)))
      refuse(defaults, name, first);
  }
}

import type { Scenario } from '../../language/scenario/scenario.ts';
import type { AlertHandling } from '../../language/scenario/settings.ts';
import type { Platform, Settings } from './settings.ts';

export interface Launch {
  env: Record<string, string>;
  args: string[];
  deeplink?: string;
}

/** How an Android or iOS app is run. `launch` and `appium` may hold `${secrets.*}`. */
export interface DeviceSettings {
  appId: string;
  activity?: string;
  path?: string;
  build?: string;
  reinstall: 'clean' | 'overwrite';
  erase: boolean;
  /** From the command line, and so stronger than a scenario's `erase`. */
  forcedErase?: boolean;
  launch: Launch;
  /** Android's own names of permissions. */
  grants: string[];
  permissions: NonNullable<Scenario['permissions']>;
  locale: string;
  isPhysical: boolean;
  /** Simulators or emulators, by name. */
  models: string[];
  /** A range of iOS versions or of API levels. */
  versions?: string;
  /** The devices that the user chose. Without any, Reins takes the one that is running. */
  ids: string[];
  usesServer: boolean;
  runner: { url?: string; testRunner?: string; build?: string; hostAddress?: string };
  appium?: { url: string; capabilities: Record<string, unknown> };
  /** Strongest first. */
  alerts: AlertHandling[];
  /** From the command line, and so stronger than a scenario's. */
  forcedAlerts?: AlertHandling;
  dismissesTips: boolean;
  /** The app is not ended when its session closes. */
  staysRunning?: boolean;
  /** The app is taken as it runs: neither installed nor started. */
  joins?: boolean;
  log: { predicate?: string; subsystem?: string };
}

export function isDevice(platform: Platform): platform is 'android' | 'ios' {
  return platform === 'android' || platform === 'ios';
}

export function versionName(platform: 'android' | 'ios', version: string | number): string {
  return `${platform === 'ios' ? 'iOS' : 'API'} ${version}`;
}

export function deviceSettingsOf(given: Settings): DeviceSettings {
  const appium = given['driver.appium.url'];
  return {
    appId: given['app.id'] ?? '',
    activity: given['app.activity'],
    path: given['app.path'],
    build: given['app.build'],
    reinstall: given['app.reinstall'] ?? 'clean',
    erase: given['run.erase'] ?? false,
    launch: {
      // Merging has taken out the nulls.
      env: (given['app.launch.env'] ?? {}) as Record<string, string>,
      args: given['app.launch.args'] ?? [],
      deeplink: given['app.launch.deeplink'],
    },
    grants: given['app.grantPermissions'] ?? [],
    permissions: {},
    locale: given['runsOn.ios.locale'] ?? 'en_US',
    isPhysical: given['runsOn.ios.kind'] === 'device',
    models: [given['runsOn.ios.model'] ?? given['runsOn.android.avd'] ?? []].flat(),
    versions: given['runsOn.ios.os'] ?? given['runsOn.android.apiLevel'],
    ids: [],
    usesServer: given['driver.uiautomator2'] ?? true,
    runner: {
      url: given['driver.runner.url'],
      testRunner: given['driver.runner.testRunner'],
      build: given['driver.runner.build'],
      hostAddress: given['driver.runner.hostAddress'],
    },
    appium:
      appium === undefined
        ? undefined
        : { url: appium, capabilities: given['driver.appium.capabilities'] ?? {} },
    alerts: [given['run.systemAlertHandling'] ?? true],
    dismissesTips: given['run.tipKitHandling'] ?? false,
    log: {},
  };
}

/** The settings as the scenario changes them. */
export function deviceSettingsFor(
  scenario: Scenario,
  settings: DeviceSettings,
  platform: Platform,
): DeviceSettings {
  const { runsOn, ...own } = scenario.preconditions ?? {};
  const ios = platform === 'ios' ? { ...runsOn?.ios } : {};
  const android = platform === 'android' ? { ...runsOn?.android } : {};
  const { launch } = settings;
  return {
    ...settings,
    reinstall: own.reinstall ?? settings.reinstall,
    erase: settings.forcedErase ?? own.erase ?? settings.erase,
    launch: {
      env: { ...launch.env, ...own.launchEnv },
      args: [...launch.args, ...(own.launchArgs ?? [])],
      deeplink: own.deeplink ?? launch.deeplink,
    },
    permissions: scenario.permissions ?? {},
    locale: ios.locale ?? own.locale ?? settings.locale,
    models: [ios.model ?? android.avd ?? settings.models].flat(),
    versions: ios.os ?? android.apiLevel ?? settings.versions,
    alerts: [
      settings.forcedAlerts ?? [],
      scenario.systemAlertHandling ?? [],
      settings.alerts,
    ].flat(),
    dismissesTips: scenario.iosTipKitHandling ?? settings.dismissesTips,
  };
}

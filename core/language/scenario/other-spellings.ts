// Files written for Bajutsu may give a setting in a second place. Past the loader, it has only one.
import type { WrittenSettings } from './settings.ts';

type Written = NonNullable<WrittenSettings['preconditions']>;

export interface ScenarioSettings extends Omit<WrittenSettings, 'preconditions'> {
  preconditions?: Omit<Written, 'app' | 'run' | 'device'>;
}

function given<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== undefined),
  ) as Partial<Values>;
}

/** Where both places give a value, the grouped one stands. */
export function inOneSpelling(written: WrittenSettings): ScenarioSettings {
  if (!written.preconditions) return written;
  const { app = {}, run = {}, device = {}, ...own } = written.preconditions;
  const { env, args, deeplink } = app.launch ?? {};
  const { systemAlertHandling, tipKitHandling, ...ofRun } = run;
  return {
    ...written,
    ...given({ systemAlertHandling, iosTipKitHandling: tipKitHandling }),
    preconditions: {
      ...own,
      ...given({
        ...ofRun,
        deeplink,
        reinstall: app.reinstall,
        launchEnv: env && { ...own.launchEnv, ...env },
        launchArgs: args && [...(own.launchArgs ?? []), ...args],
        runsOn: device.ios && { ...own.runsOn, ios: { ...device.ios, ...own.runsOn?.ios } },
      }),
    },
  };
}

import { UserError } from '../../base/errors.ts';

export const MAIN = 'android.intent.action.MAIN';
export const LAUNCHER = 'android.intent.category.LAUNCHER';
export const VIEW = 'android.intent.action.VIEW';
/** It adds a launcher activity of its own to a debug build. */
const LEAK_CANARY = /\/(com\.squareup\.)?leakcanary\./;

/** `Main`, `.Main` or a class's full name, as `am` takes it. */
export function componentOf(appId: string, activity: string): string {
  if (activity.includes('/')) return activity;
  return `${appId}/${activity.includes('.') ? '' : '.'}${activity}`;
}

/** The app's own launcher activity, from what `query-activities` has listed. */
export function launcherIn(listed: string, appId: string): string {
  const all = listed
    .split(/\s+/)
    .filter((line) => line.startsWith(`${appId}/`) && !LEAK_CANARY.test(line));
  const [only, another] = all;
  if (only && !another) return only;
  const names = all.map((component) => component.slice(appId.length + 1)).join(', ');
  throw new UserError(
    only
      ? `${appId} has several launcher activities: ${names}.`
      : `${appId} has no activity that a launcher could start.`,
    'the one to start in app.activity',
  );
}

/** `am start` may fail with exit code 0. */
export function requireStarted(doing: string, output: string, code = 0): void {
  const fault = output
    .split('\n')
    .findLast((line) => /^(Error|Security exception|java\.lang\.\w+Exception):/.test(line));
  if (fault || code !== 0)
    throw new UserError(
      `Cannot ${doing}: ${fault?.replace(/^Error: /, '') ?? output.split('\n')[0]}`,
    );
}

import type { Driver } from '../driver.ts';
import { UserError } from '../../base/errors.ts';
import { NoAnswer, type Progress } from '../../language/steps/waiting/progress.ts';

/** Loading a page has its own limit, which a step's timeout does not shorten. */
const LOADING_GRACE = 45;
const LOADING_CALLS = [
  'launch',
  'relaunch',
  'navigate',
  'reload',
  'back',
  'forward',
  'signedInState',
];

const GESTURES = ['pointer', 'touch', 'scroll'];
/** These may also refuse, with a `UserError`, before anything is sent. */
// prettier-ignore
const OTHER_INPUT = ['keys', 'replaceText', 'chooseOptions', 'setFiles', 'send', 'navigate', 'reload', 'back', 'forward'];

export interface Guard {
  progress: Progress;
  /** Why the app is gone, if it is. */
  ended: () => UserError | undefined;
  /** Whether the app waits for a person, and so is not late. */
  isExcused: () => boolean;
  onUnacknowledged?: () => void;
}

/** The driver with the deadline and the cancellation around each of its calls. */
export function guarded(driver: Driver, guard: Guard): Driver {
  const { progress, ended, isExcused, onUnacknowledged } = guard;
  const around = <Part extends object>(part: Part): Part =>
    new Proxy(part, {
      get(_part, name: string): unknown {
        const member: unknown = Reflect.get(part, name);
        if (name === 'device' && member) return around(member);
        if (typeof member !== 'function') return member;
        const grace =
          driver.patience?.[name] ?? (LOADING_CALLS.includes(name) ? LOADING_GRACE : undefined);
        return (...args: unknown[]) => {
          let wasCalled = false;
          const call = (): Promise<unknown> => {
            wasCalled = true;
            return member.apply(part, args) as Promise<unknown>;
          };
          return progress.call(call, grace, isExcused).catch((error: unknown) => {
            const isRefusal =
              error instanceof UserError &&
              !(error instanceof NoAnswer) &&
              !progress.signal.aborted;
            if (
              wasCalled &&
              (GESTURES.includes(name) || (OTHER_INPUT.includes(name) && !isRefusal))
            )
              onUnacknowledged?.();
            throw ended() ?? driver.explain(error);
          });
        };
      },
    });
  return around(driver);
}

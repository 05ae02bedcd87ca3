import type { Assertion } from '../../language/steps/assertion.ts';
import type { Step } from '../../language/steps/step.ts';
import type { Session } from '../session/session.ts';

const MOST_FIRINGS = 3;

export interface Interrupt {
  condition: Assertion;
  run(): Promise<void>;
}

/** For one step: runs the interrupts whose conditions hold, until none does. */
export function interrupter(
  entries: Interrupt[],
  session: Session,
  signal: AbortSignal,
): () => Promise<void> {
  const firings = new Map<Interrupt, number>();
  const interrupt = async (): Promise<void> => {
    for (const entry of entries) {
      const holds = await session.holds(entry.condition, signal);
      const count = holds ? (firings.get(entry) ?? 0) + 1 : 0;
      firings.set(entry, count);
      if (count === 0 || count > MOST_FIRINGS) continue;
      await entry.run();
      return interrupt();
    }
  };
  return interrupt;
}

/** A check is never interrupted, as it may be about the very thing that a handler would clear away. */
export function isInterruptible(step: Step): boolean {
  const { wait } = step;
  return wait
    ? wait.for !== undefined || typeof wait.until === 'string'
    : !(step.assert ?? step.if ?? step.forEach);
}

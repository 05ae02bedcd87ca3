import type { Activity } from '../language/steps/app.ts';

export const SPINNER = 'A progress indicator';

/** The word ends the path or is in the query. Further in, it is a poll that people vote in. */
const POLL = /poll(ing)?\/?(\?|$)|\?.*poll(ing)?(?![a-z])/i;

/** A sign is first seen a moment into the wait, and must be overdue by the end of that same wait. */
const SHARE = 0.9;

/** Whether a request, named by its method and address, changes something and is sure to be answered. */
export function needsAnswer(request: string): boolean {
  return /^(POST|PUT|PATCH|DELETE) /.test(request) && !POLL.test(request);
}

/** Waits for each sign of work only so long. One that outlasts that is part of how the app is. */
export class Patience {
  readonly #since = new Map<string, number>();
  readonly #excused = new Set<string>();

  /** Takes all the signs that show now. */
  sift(signs: string[], seconds: number): Activity {
    const now = performance.now();
    for (const sign of this.#since.keys()) if (!signs.includes(sign)) this.#since.delete(sign);
    const activity: Activity = { open: [], overdue: [] };
    for (const sign of new Set(signs).difference(this.#excused)) {
      const since = this.#since.get(sign) ?? now;
      const isOverdue = now - since >= seconds * 1000 * SHARE;
      this.#since.set(sign, since);
      activity[isOverdue ? 'overdue' : 'open'].push(sign);
      if (isOverdue) this.#excused.add(sign);
    }
    return activity;
  }

  /** For a sign that has gone, and so was not there for good. */
  expectAgain(sign: string): void {
    this.#excused.delete(sign);
  }

  /** After input, a sign that shows again may be new work. */
  restart(): void {
    this.#since.clear();
  }
}

import type { DriverEvent } from '../driver.ts';
import { UserError } from '../../base/errors.ts';

/** An error page that came in place of the app's own, until a step shows that it was expected. */
export class ErrorPage {
  #unseen: { error: UserError; hidesApp: boolean } | undefined;

  /** `askedBy` says whether Reins itself opened the address. A form may well answer with a 4xx. */
  note(
    { url, status }: Extract<DriverEvent, { type: 'pageAnswered' }>,
    askedBy: 'launch' | 'navigate' | undefined,
  ): void {
    const isFault = status === null || status >= 500;
    const error = new UserError(
      `The page ${url} ${status === null ? 'could not be loaded' : `came with status ${status}`}.`,
      'a check of what it shows, if that is expected',
    );
    const counts = isFault || (status >= 400 && askedBy !== undefined);
    this.#unseen = counts ? { error, hidesApp: isFault || askedBy === 'launch' } : undefined;
  }

  get isUnseen(): boolean {
    return this.#unseen !== undefined;
  }

  /** A step has found something on the page, or checked it. */
  noteSeen(): void {
    this.#unseen = undefined;
  }

  /** Nothing of the app is on such a page, so any check that something is absent would pass. */
  refuseAbsence(): void {
    if (this.#unseen?.hidesApp) this.refuseLeaving();
  }

  /** It throws once, so that a cleanup can go on. */
  refuseLeaving(): void {
    const error = this.#unseen?.error;
    this.noteSeen();
    if (error) throw error;
  }
}

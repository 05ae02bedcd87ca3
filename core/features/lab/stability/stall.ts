// A replay that only waits for a timeout need not hold up the next one.
import { UserError } from '../../../base/errors.ts';
import type { ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Session } from '../../../engine/session/session.ts';
import { UNANSWERED } from '../../../language/steps/requests.ts';

const GRACE_MS = 250;

/**
 * A replay has stalled once a step has taken well longer than in the plain one, with no request open.
 * From then on it is cut off from the app. If it stirs, its outcome is void.
 */
export class Stall {
  hasStirred = false;
  #hasBegun = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #beginning = Promise.withResolvers<undefined>();
  readonly begun = this.#beginning.promise;
  readonly #plain: ScenarioRecord;

  constructor(plain: ScenarioRecord) {
    this.#plain = plain;
  }

  /** `mayStall` says whether the write has been refused by then. */
  beforeStep(position: number, session: Session, mayStall: () => boolean): void {
    this.refuseGoingOn();
    this.end();
    const timer = setTimeout(() => void look(), 1.5 * this.#plainMs(position) + GRACE_MS).unref();
    const look = async (): Promise<void> => {
      const log = await session.requestLog().catch(() => undefined);
      if (this.#timer !== timer || !log) return;
      if (!mayStall() || log.some(({ failure }) => failure === UNANSWERED)) timer.refresh();
      else {
        this.#hasBegun = true;
        this.#beginning.resolve(undefined);
      }
    };
    this.#timer = timer;
  }

  /** For each request or message. True if it must not reach the app. */
  stirs(): boolean {
    if (!this.#hasBegun) this.#timer?.refresh();
    return (this.hasStirred = this.#hasBegun);
  }

  refuseGoingOn(): void {
    if (this.stirs()) throw new UserError('Another replay has the app by now.');
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** The last step's time goes on to the end, with `expect`. */
  #plainMs(position: number): number {
    const { steps, started_at, duration_s } = this.#plain;
    const startOf = (own: number): number =>
      steps.find((step) => step.phase === 'steps' && (step.position ?? -1) >= own)?.started_at ??
      started_at + duration_s;
    return (startOf(position + 1) - startOf(position)) * 1000;
  }
}

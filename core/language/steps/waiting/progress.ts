import { UserError } from '../../../base/errors.ts';

/** How long past its deadline a single call to the app may take, so that even `timeout: 0` looks once. */
const GRACE_SECONDS = 5;

export class NoAnswer extends UserError {}

interface WaitLog {
  awaited: string[];
  polls: number;
}

/** The deadline and cancellation of one step, and the log of what it waited for. */
export class Progress {
  readonly timeout: number;
  readonly signal: AbortSignal;
  readonly log: WaitLog;
  readonly #deadline: number;

  constructor(
    timeoutSeconds: number,
    signal: AbortSignal,
    log: WaitLog = { awaited: [], polls: 0 },
  ) {
    this.timeout = timeoutSeconds;
    this.signal = signal;
    this.log = log;
    this.#deadline = performance.now() + timeoutSeconds * 1000;
  }

  get expired(): boolean {
    return performance.now() >= this.#deadline;
  }

  /** The same timeout, counted from now, for a step that waits more than once. */
  renewed(): Progress {
    return new Progress(this.timeout, this.signal, this.log);
  }

  note(awaited: string): void {
    this.log.polls++;
    if (this.log.awaited.at(-1) !== awaited) this.log.awaited.push(awaited);
  }

  /** Ends early only on cancellation. */
  async sleep(seconds: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, seconds * 1000);
    await this.call(() => promise, seconds + GRACE_SECONDS).finally(() => clearTimeout(timer));
  }

  /** Makes one call to the app, giving up on cancellation or if the app does not answer. */
  async call<Result>(
    work: () => Promise<Result>,
    graceSeconds = GRACE_SECONDS,
    isExcused: () => boolean = () => false,
  ): Promise<Result> {
    this.signal.throwIfAborted();
    const limit = Math.max(this.#deadline - performance.now(), 0) + graceSeconds * 1000;
    const { promise: givenUp, reject } = Promise.withResolvers<never>();
    const onAbort = (): void => reject(this.signal.reason);
    const timer = setTimeout(() => {
      if (isExcused()) return void timer.refresh();
      const message = `The app did not answer within ${Math.round(limit / 1000)} s.`;
      reject(new NoAnswer(message, 'look for a page that never loads or a script that never ends'));
    }, limit);
    this.signal.addEventListener('abort', onAbort);
    try {
      return await Promise.race([work(), givenUp]);
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', onAbort);
    }
  }
}

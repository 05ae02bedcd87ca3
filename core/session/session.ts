import type { Target } from '../config/target.ts';
import type { Backend, Driver, DriverEvent } from '../driver/driver.ts';
import { holdsCredential } from '../element/element.ts';
import { explainError, UserError } from '../element/errors.ts';
import type { Masker } from '../evidence/masker.ts';
import { stepLines } from '../scenario/format.ts';
import type { StepContext, StepReport } from '../steps/definition.ts';
import { Progress } from '../steps/progress.ts';
import { Screen, type ScreenOptions } from '../steps/screen.ts';
import {
  openStep,
  type Step,
  stepSelectors,
  stepTimeout,
  withMainSelector,
} from '../steps/step.ts';
import { inlineYaml } from '../element/inline-yaml.ts';
import type { Bindings } from './bindings.ts';

const READY_TIMEOUT = 10;
/** Loading a page has its own limit, which a step's timeout does not shorten. */
const LOADING_GRACE = 45;
const LOADING_CALLS = ['launch', 'navigate', 'reload', 'back'];

export type SessionEvent = DriverEvent | { type: 'launched' };
type SessionListener = (event: SessionEvent) => void;

export interface SessionOptions {
  backend: Backend;
  target: Target;
  bindings: Bindings;
  masker: Masker;
}

export interface StepOptions extends Pick<ScreenOptions, 'onAimed'> {
  signal?: AbortSignal;
}

export interface StepResult extends StepReport {
  /** Why it failed, not yet masked. */
  reason: string | null;
  awaited: string[];
}

/** One live app. It executes one step at a time, and is the only way to act on the app. */
export class Session {
  readonly target: Target;
  readonly masker: Masker;
  /** What the next step's tokens stand for. */
  bindings: Bindings;
  isLaunched = false;
  readonly #driver: Driver;
  readonly #listeners: Set<SessionListener>;
  readonly #ended = new AbortController();
  #lastStep: Promise<unknown> = Promise.resolve();

  private constructor(options: SessionOptions, driver: Driver, listeners: Set<SessionListener>) {
    this.target = options.target;
    this.masker = options.masker;
    this.bindings = options.bindings;
    this.#driver = driver;
    this.#listeners = listeners;
    this.listen((event) => {
      if (event.type === 'lost') this.#ended.abort(event.error);
    });
  }

  /** A session whose app has not started yet, so that listeners miss nothing. */
  static async open(options: SessionOptions): Promise<Session> {
    const listeners = new Set<SessionListener>();
    const driver = await options.backend.open((event) =>
      listeners.forEach((listener) => listener(event)),
    );
    return new Session(options, driver, listeners);
  }

  /** Why the app is gone, if it is. */
  get ended(): UserError | undefined {
    return this.#ended.signal.reason as UserError | undefined;
  }

  listen(listener: SessionListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async launch(signal?: AbortSignal): Promise<void> {
    await this.app(signal).launch();
    this.isLaunched = true;
    this.#listeners.forEach((listener) => listener({ type: 'launched' }));
    const { startWhen } = this.target;
    // A scenario starts even if the app never looks ready; its first step then says what is amiss.
    if (startWhen)
      await this.execute({ wait: { for: startWhen, timeout: READY_TIMEOUT } }, { signal });
  }

  /** The driver, for reading the screen and for a person's own input. No call on it hangs. */
  app(signal?: AbortSignal): Driver {
    return this.#guarded(this.#progress(0, signal));
  }

  execute(step: Step, options: StepOptions = {}): Promise<StepResult> {
    const result = this.#lastStep.then(() => this.#execute(step, options));
    this.#lastStep = result;
    return result;
  }

  async close(): Promise<void> {
    this.#ended.abort(new UserError('The app was closed.'));
    await this.#driver.close();
  }

  async #execute(written: Step, { signal, onAimed }: StepOptions): Promise<StepResult> {
    const report: StepReport = { actuations: [], assertions: [], warnings: [] };
    const stopListening = this.listen((event) => {
      if (event.type === 'warning') report.warnings.push(event.text);
    });
    let progress: Progress | undefined;
    try {
      this.bindings.secretValues(written).forEach((value) => this.masker.learn(value));
      const step = this.bindings.bind(written);
      progress = this.#progress(
        Math.max(stepTimeout(step) ?? this.target.timeout, timeoutFloor()),
        signal,
      );
      const { args, definition } = openStep(step);
      await definition.run(
        args,
        this.#context(written, progress, report, { force: step.force ?? false, onAimed }),
      );
      return { ...report, reason: null, awaited: progress.log };
    } catch (error) {
      return { ...report, reason: explainError(error), awaited: progress?.log ?? [] };
    } finally {
      stopListening();
    }
  }

  #context(
    written: Step,
    progress: Progress,
    report: StepReport,
    aiming: Pick<ScreenOptions, 'force' | 'onAimed'>,
  ): StepContext {
    const app = this.#guarded(progress);
    const { action, definition } = openStep(written);
    const screen = new Screen(app, progress, {
      action,
      ...aiming,
      conceal: this.masker.text,
      onTarget: (element) => (report.target = element),
      // Quoting a step that types would show its text, which may be a password.
      rewrite: (selector) =>
        'typed' in definition || stepSelectors(written).length > 1
          ? inlineYaml(selector)
          : (stepLines(withMainSelector(written, selector))[0] ?? ''),
    });
    return {
      app,
      screen,
      progress,
      report,
      willType: (field, text) => {
        if (holdsCredential(field)) this.masker.learn(text);
      },
    };
  }

  #progress(timeout: number, signal: AbortSignal | undefined): Progress {
    return new Progress(
      timeout,
      AbortSignal.any([this.#ended.signal, ...(signal ? [signal] : [])]),
    );
  }

  /** The driver with the deadline and the cancellation around each of its calls. */
  #guarded(progress: Progress): Driver {
    return new Proxy(this.#driver, {
      get: (driver, name: keyof Driver): unknown => {
        const member: unknown = Reflect.get(driver, name);
        if (typeof member !== 'function') return member;
        const grace = LOADING_CALLS.includes(name) ? LOADING_GRACE : undefined;
        return (...args: unknown[]) =>
          progress
            .call(() => member.apply(driver, args) as Promise<unknown>, grace)
            .catch((error: unknown) => {
              throw this.ended ?? driver.explain(error);
            });
      },
    });
  }
}

function timeoutFloor(): number {
  const { REINS_MIN_WAIT_TIMEOUT, BAJUTSU_MIN_WAIT_TIMEOUT } = process.env;
  return Number(REINS_MIN_WAIT_TIMEOUT ?? BAJUTSU_MIN_WAIT_TIMEOUT) || 0;
}

// Carries out the steps of one exported test, by the same session as any run.
import { explainError, UserError } from '../../../base/errors.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { interrupter, isInterruptible } from '../../../engine/run/interrupts.ts';
import { maySendMail } from '../../../engine/session/mailbox.ts';
import type { Session, StepResult } from '../../../engine/session/session.ts';
import type { Assertion } from '../../../language/steps/assertion.ts';
import { openStep, type Step, STEPS, stepTitle } from '../../../language/steps/step.ts';
import { updateBaselines } from './baselines.ts';
import type { App, Host, Start } from './host.ts';
import { asWritten } from './literals.ts';
import { People, type Seat } from './people.ts';

type Phase = 'steps' | 'signIn' | 'interrupt' | 'cleanup';

export class ExportedTest {
  readonly #host: Host;
  readonly #masker = new Masker();
  readonly #ended = new AbortController();
  #start: Start = {};
  #people: People | undefined;
  #hasBegun = false;
  #hasActed = false;

  constructor(host: Host) {
    this.#host = host;
  }

  async open(start: Start = {}): Promise<App> {
    if (this.#people) throw new Error('A test opens its app once.');
    this.#start = start;
    const people = (this.#people = new People({
      host: this.#host,
      start,
      masker: this.#masker,
      signal: this.#ended.signal,
      signIn: ({ steps, with: params }, name) =>
        this.#host.step('Sign in', () => steps(this.#appOf(name, 'signIn'), params)),
    }));
    await this.#host.step('Open the app', () => this.#explained(() => people.turnOf(undefined)));
    this.#hasBegun = true;
    return this.#appOf(undefined, 'steps');
  }

  secret(name: string): string {
    const value = process.env[name];
    if (!value) throw new Error(`Set ${name} in the environment.`);
    this.#masker.learn(value);
    return value;
  }

  variable(name: string): string {
    const { session } = this.#people?.seats.get(undefined) ?? {};
    const given = [this.#host.settings, ...this.#others()].map(({ vars = {} }) =>
      new Map(Object.entries(vars as Record<string, string>)).get(name),
    );
    const value = [session?.vars.get(name), ...given, process.env[name]].find(
      (one) => typeof one === 'string',
    );
    if (value === undefined) throw new Error(`The variable ${name} has no value.`);
    return value;
  }

  store(name: string, value: string): void {
    this.#people?.seats.get(undefined)?.session.vars.set(name, value);
  }

  /** Lets the app finish, cleans up and closes it. Throws the first fault of that. */
  async end(hasPassed: boolean): Promise<void> {
    const faults: unknown[] = [];
    const attempt = (work: () => Promise<void>): Promise<unknown> =>
      this.#explained(work).catch((error: unknown) => faults.push(error));
    if (this.#hasBegun) {
      if (hasPassed) await attempt(() => this.#letFinish(true));
      const outcome = hasPassed && faults.length === 0 ? 'success' : 'failure';
      const due = this.#start.cleanup?.filter(({ on }) => on === 'always' || on === outcome) ?? [];
      await attempt(() => this.#undo());
      for (const { steps } of due) await attempt(() => steps(this.#appOf(undefined, 'cleanup')));
      if (due.length > 0) await attempt(() => this.#letFinish(false));
      await attempt(() => this.#undo());
    }
    this.#ended.abort(new UserError('The test has ended.'));
    for (const session of this.#sessions()) await session.close();
    if (faults.length > 0) throw faults[0];
  }

  #others(): Host['settings'][] {
    return Object.values(this.#start.targets ?? {}).map(({ settings = {} }) => settings);
  }

  #sessions(): Session[] {
    return [...(this.#people?.seats.values() ?? [])].map(({ session }) => session);
  }

  async #letFinish(leavesPage: boolean): Promise<void> {
    for (const { session, driver } of this.#people?.seats.values() ?? []) {
      await driver.settleOutsideInput();
      this.#warn(await session.awaitQuiet('finish', this.#ended.signal));
      session.strayDialog.refuseEnd();
      if (leavesPage) session.errorPage.refuseLeaving();
    }
  }

  async #undo(): Promise<void> {
    const faults = [];
    for (const session of this.#sessions().toReversed())
      for (const addOn of await session.usedAddOns())
        for (const { title, fault } of await addOn.undoAll())
          if (fault !== null) faults.push(`${title}: ${fault}`);
    if (faults.length > 0) throw new UserError(faults.join('\n'));
  }

  #warn(warnings: string[]): void {
    for (const text of warnings) this.#host.warn(this.#masker.text(text));
  }

  /** Reins's own errors come masked, and with the place in the test as their stack. */
  async #explained<Result>(work: () => Promise<Result>, site?: Error): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const told = new Error(this.#masker.text(explainError(error)));
      told.stack = `Error: ${told.message}${site?.stack?.replace(/^.*/, '') ?? ''}`;
      throw told;
    }
  }

  #appOf(name: string | undefined, phase: Phase): App {
    const run = (step: Step, caller: object): Promise<StepResult> => {
      const [site, written] = [new Error(), asWritten(step)];
      Error.captureStackTrace(site, caller as () => void);
      return this.#host.step(this.#masker.text(stepTitle({ ...written, target: name })), () =>
        this.#explained(() => this.#perform(written, name, phase), site),
      );
    };
    const steps = Object.keys(STEPS).map((action) => {
      const method = async (args: unknown = {}, options?: Step): Promise<void> =>
        void (await run({ [action]: args, ...options }, method));
      return [action, method] as const;
    });
    const holds = async (condition: Assertion, options?: Step): Promise<boolean> =>
      (await run({ if: { condition }, ...options }, holds)).branches?.[0]?.key === 'then';
    const seats = this.#people?.seats;
    const forEach = async (
      args: Step['forEach'],
      body: () => Promise<void>,
      options?: Step,
    ): Promise<void> => {
      const { branches = [] } = await run({ forEach: args, ...options }, forEach);
      for (const { vars = {} } of branches) {
        for (const entry of Object.entries(vars)) seats?.get(name)?.session.vars.set(...entry);
        await body();
      }
    };
    return {
      ...Object.fromEntries(steps),
      holds,
      forEach,
      as: (other: string) =>
        this.#appOf(Object.hasOwn(this.#start.targets ?? {}, other) ? other : undefined, phase),
      get page() {
        return seats?.get(name)?.driver.page;
      },
    };
  }

  async #perform(step: Step, name: string | undefined, phase: Phase): Promise<StepResult> {
    const { signal } = this.#ended;
    const seat = await (this.#people as People).turnOf(name);
    const { session, driver } = seat;
    this.#hasActed = (await driver.settleOutsideInput()) || this.#hasActed;
    if (this.#start.notes?.includes('mail') && maySendMail(step))
      await session.mailbox.markSeen(signal).catch(() => undefined);
    if (step.navigate !== undefined && phase !== 'cleanup' && this.#hasActed)
      session.errorPage.refuseLeaving();
    this.#hasActed = true;
    const interrupt = this.#interrupter(seat, name, phase);
    if (!step.wait && !openStep(step).definition.nested) await interrupt();
    const onUnmet = isInterruptible(step) ? interrupt : undefined;
    const result = await session.execute(step, { signal, onUnmet });
    this.#warn(result.warnings);
    if (result.reason === null || (await updateBaselines(result.assertions, this.#host.updates)))
      return result;
    throw new UserError(result.reason);
  }

  #interrupter(seat: Seat, name: string | undefined, phase: Phase): () => Promise<void> {
    const watching = phase !== 'interrupt' && seat.isAtHome ? this.#start.interrupts : [];
    const entries = (watching ?? []).map(({ condition, steps }) => ({
      condition: asWritten(condition),
      run: () => steps(this.#appOf(name, 'interrupt')),
    }));
    return interrupter(entries, seat.session, this.#ended.signal);
  }
}

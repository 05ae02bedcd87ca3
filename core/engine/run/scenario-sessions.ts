import path from 'node:path';
import { UserError } from '../../base/errors.ts';
import { allSteps, type LocatedStep, partiesOf } from '../../language/scenario/scenario.ts';
import { bodiesJudgedBy } from '../../language/steps/screenless.ts';
import { siblingsIn } from '../../project/parties.ts';
import type { Target } from '../../project/target.ts';
import type { Backend } from '../driver.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import type { Bindings } from '../session/bindings.ts';
import type { Session, SessionEvent } from '../session/session.ts';
import { asserts, pastes } from './jobs.ts';
import { type Job, NEW_SESSIONS, type RunPlan, type SessionSource } from './plan.ts';
import { type Fault, unsupportedSteps } from './preflight.ts';
import { launchSignedIn, type SignIns } from './sign-in.ts';

export interface SessionParts {
  job: Job;
  plan: RunPlan;
  /** As the scenario changes it. */
  target: Target;
  bindings: Bindings;
  masker: Masker;
  signIns: SignIns;
  note(event: SessionEvent): void;
  /** Launches a session, unless it is taken up where it stands. */
  start(session: Session, signal: AbortSignal): Promise<void>;
  signIn(steps: LocatedStep[], session: Session, signal: AbortSignal): Promise<void>;
}

/** The sessions of one scenario: its own, and one for each entry of `targets` from its first step on. */
export class ScenarioSessions {
  /** That of the last step. */
  current: Session | undefined;
  readonly #parts: SessionParts;
  readonly #source: SessionSource;
  readonly #open = new Map<string | undefined, { session: Session; stopListening: () => void }>();
  readonly #siblings = new Map<string | undefined, { target: Target; backend: Backend }>();
  readonly #ready = new Set<string | undefined>();

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#source = parts.plan.sessions ?? NEW_SESSIONS;
  }

  get own(): Session | undefined {
    return this.#open.get(undefined)?.session;
  }

  /** The scenario's own comes first. */
  get all(): Session[] {
    return [...this.#open.values()].map(({ session }) => session);
  }

  /** Starts the config's other targets, and gives the steps that those cannot do. */
  async startSiblings(): Promise<Fault[]> {
    const { job, plan, target: own } = this.#parts;
    const faults = [];
    for (const [name, target] of siblingsIn(job.scenario, own)) {
      if (!plan.startSibling)
        throw new UserError(
          `The target ${target.name} cannot be started here, beside ${own.name}.`,
          '`reins run` or the Studio',
        );
      const backend = await plan.startSibling(target);
      const steps = allSteps(job.scenario).filter(({ value }) => value.target === name);
      faults.push(...unsupportedSteps(steps, backend.capabilitiesFor(target)));
      this.#siblings.set(name, { target, backend });
    }
    return faults;
  }

  /** The session in which the steps start. */
  async begin(signal: AbortSignal): Promise<Session> {
    const own = await this.#signedIn(undefined, signal);
    own.takeTurn();
    for (const [name] of partiesOf(this.#parts.job.scenario)) {
      const held = this.#source.held?.(name);
      if (!held) continue;
      this.#keep(name, Object.assign(held, { bindings: this.#parts.bindings }));
      this.#ready.add(name);
    }
    return own;
  }

  /** The session of a step with that `target`. */
  async of(target: string | undefined, signal: AbortSignal): Promise<Session> {
    const name = target === this.#parts.target.name ? undefined : target;
    const [earlier, open] = [this.current, this.#open.get(name)?.session];
    if (open && open === earlier && this.#ready.has(name)) return open;
    // The next must be able to see what the last has sent.
    await earlier?.awaitQuiet('judge', signal);
    const session = open && this.#ready.has(name) ? open : await this.#signedIn(name, signal);
    this.current = session;
    session.takeTurn();
    return session;
  }

  stopListening(): void {
    for (const { stopListening } of this.#open.values()) stopListening();
  }

  async release(): Promise<void> {
    for (const session of this.all) await this.#source.release(session);
  }

  async #signedIn(name: string | undefined, signal: AbortSignal): Promise<Session> {
    const { job, plan, signIns } = this.#parts;
    const { scenario } = job;
    const { target, backend } = this.#appOf(name);
    const [wanted, steps = []] =
      name === undefined
        ? [scenario.preconditions?.session, scenario.signIn]
        : [new Map(partiesOf(scenario)).get(name)?.session, scenario.signIns?.[name]];
    const session = await launchSignedIn(wanted, steps, {
      launch: (signedIn) => this.#launch(name, signedIn, signal),
      run: (all, during) => this.#parts.signIn(all, during, signal),
      signIns,
      place: `${target.name} ${backend.engine}`,
      manualSignIn: (manual) => plan.manualSignIn?.(manual),
      signal,
    });
    this.#ready.add(name);
    return session;
  }

  #appOf(name: string | undefined): { target: Target; backend: Backend } {
    const { target, job } = this.#parts;
    return this.#siblings.get(name) ?? { target, backend: job.backend };
  }

  /** It takes the place of the session before it, which only served to sign in. */
  async #launch(
    name: string | undefined,
    signedIn: string | undefined,
    signal: AbortSignal,
  ): Promise<Session> {
    const { job, plan, bindings, masker } = this.#parts;
    const [{ scenario }, { own }, earlier] = [job, this, this.#open.get(name)];
    earlier?.stopListening();
    await earlier?.session.close();
    const app = this.#appOf(name);
    const isOwnApp = !this.#siblings.has(name);
    if (name !== undefined && isOwnApp && (own?.app().device || app.target.browser.attach))
      throw new UserError(
        `${name} needs a session of its own, which a device or an attached browser has no second of.`,
        'another target of the config for it',
      );
    const session = await this.#source.acquire({
      ...app,
      bindings,
      masker: masker.with(app.target.redact),
      party: name !== undefined && own ? { name, beside: own } : undefined,
      mocks: isOwnApp ? scenario.mocks : [],
      clock: app.target.platform === 'web' ? scenario.preconditions?.clock : undefined,
      signedIn,
      delay: plan.chaos?.delays(),
      pastes: pastes(scenario),
      comparesPixels: asserts(scenario, 'visual'),
      judgesBody: bodiesJudgedBy(allSteps(scenario).map(({ value }) => value)),
    });
    this.#keep(name, session);
    this.current = session;
    await this.#parts.start(session, signal);
    return session;
  }

  #keep(name: string | undefined, session: Session): void {
    session.runId = this.#parts.plan.runId;
    session.scenarioFile = path.resolve(this.#parts.job.scenario.at.file);
    const stopListening = session.listen((event) => this.#parts.note(event));
    this.#open.set(name, { session, stopListening });
  }
}

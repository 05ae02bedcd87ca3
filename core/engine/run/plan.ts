import type { Target } from '../../project/target.ts';
import type { Backend } from '../driver.ts';
import type { RunEvent, RunListener } from '../evidence/events.ts';
import type { ConfigSource, GoalOutcome, Manifest, RunKind, Usage } from '../evidence/manifest.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import type { LocatedStep, Scenario } from '../../language/scenario/scenario.ts';
import type { Bindings } from '../session/bindings.ts';
import {
  Session,
  type SessionOptions,
  type StepOptions,
  type StepResult,
} from '../session/session.ts';
import type { Step } from '../../language/steps/step.ts';
import type { Chaos } from './chaos.ts';
import type { Remasking } from './capture/remasking.ts';
import type { SelectorProbe } from './selector-probe.ts';
import type { SignIns } from './sign-in.ts';

/** Lets the Studio run in the session that it mirrors, and keep it alive afterwards. */
export interface SessionSource {
  /** A session that is launched already is taken up where it stands. */
  acquire(options: SessionOptions): Promise<Session>;
  /** The session of that entry of `targets`, where it is open already. */
  held?(party: string): Session | undefined;
  release(session: Session): Promise<void>;
}

export const NEW_SESSIONS: SessionSource = {
  acquire: (options) => Session.open(options),
  release: (session) => session.close(),
};

/** Where a list of steps stands. The runner starts from it, and keeps it up to date. */
export interface Bookmark {
  index: number;
  /** Once the step at that index has decided on them: its branches that are left, and the place in the first. */
  inside?: { done: number; branches: NonNullable<StepResult['branches']>; mark: Bookmark };
}

/** An `explore` step whose turn has come. */
export interface GoalStep {
  scenario: Scenario;
  step: LocatedStep;
  session: Session;
  signal: AbortSignal;
  /** Runs a step in its place, with evidence and interrupts. Its failure is not the scenario's. */
  attempt: (step: Step) => Promise<StepResult>;
}

export interface Explorer {
  usage?: Usage;
  pursue(goalStep: GoalStep): Promise<{ outcome: GoalOutcome; reason: string; checked: boolean }>;
}

/** Sees the app between a scenario's own steps. What it throws fails the scenario. */
export interface StepWatcher extends Required<Pick<StepOptions, 'onAimed'>> {
  beforeStep(position: number, step: Step, session: Session): Promise<void>;
  afterSteps(session: Session): Promise<void>;
}

export interface RunPlan {
  runId: string;
  kind: RunKind;
  /** What was asked for, such as a file or a folder. */
  sourceName: string;
  description?: string;
  /** Expanded, and the whole suite even for a shard. */
  scenarios: Scenario[];
  target: Target;
  /** One for each kind of browser. */
  backends: Backend[];
  bindings: Bindings;
  masker: Masker;
  /** Whose pictures and trees are kept. With `none`, no evidence is. */
  keep: Target['keep'] | 'none';
  configSource?: ConfigSource;
  /** Where the app's server answered before Reins would have started it. */
  reusedServer?: string;
  /** Once it aborts, unfinished scenarios fail with its reason. */
  signal: AbortSignal;
  listeners: RunListener[];
  /** A listener's failure, which never alters the verdict. */
  onListenerError(error: unknown): void;
  workers?: number;
  repeat?: number;
  retries?: number;
  allowFlaky?: boolean;
  shard?: Manifest['shard'];
  /** The scenarios are a worker's part of a larger run, from this position on. */
  part?: { position: number; signIns: Worker['signIns'] };
  touchMarkers?: boolean;
  chaos?: Chaos;
  probe?: SelectorProbe;
  watcher?: StepWatcher;
  /** Without one, an `explore` step is refused. */
  explorer?: Explorer;
  /** By default each scenario gets a new session. */
  sessions?: SessionSource;
  /** Variables that a session which is taken up already holds. */
  knownVars?: string[];
  /** Ends the run at a failure or a stop, with no cleanup, so that it can be resumed from there. */
  holdsOnFailure?: boolean;
  /** Its steps are only the first of a flow's, so nothing is undone after them. */
  pauses?: boolean;
  bookmarkOf?(scenario: Scenario): Bookmark | undefined;
  /** Starts another target of the config, for a scenario whose `targets` name it. */
  startSibling?(target: Target): Promise<Backend>;
  /** The state of a sign-in that was made by hand. */
  manualSignIn?(name: string): string | undefined;
  onLaunched?(session: Session): Promise<void>;
}

/** One scenario on one backend. */
export interface Job {
  scenario: Scenario;
  backend: Backend;
  sid: string;
  /** The scenario's place in `scenario.yaml`. */
  yamlIndex: number;
}

/** What the scenarios that run one after another share. */
export interface Worker {
  index: number;
  /** By the backend and the steps that made it. */
  signIns: SignIns;
  remasking: Remasking;
  emit(event: RunEvent): Promise<void>;
}

import type { Frame, Point, Size, UiElement } from '../../language/element/element.ts';
import type { Fingerprint } from '../../language/element/fingerprint.ts';
import type { Selector } from '../../language/element/selector.ts';
import type { Path } from '../../language/steps/schema/fields.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import type { Blame } from '../../language/steps/waiting/screen.ts';
import type { VisualOutcome } from '../../language/steps/services.ts';
import type { Masked } from './masking/masked.ts';

export const MANIFEST_VERSION = 1;

/** Only `run` feeds statistics. `verify` follows a recording or a repair; `chaos` had seeded delays; in `explore` a model acted. */
export type RunKind = 'run' | 'verify' | 'chaos' | 'explore';

/** `flaky` passed on a retry. `quarantined` failed while in quarantine; one that passes is `passed`. */
export const STATUSES = ['passed', 'failed', 'flaky', 'skipped', 'quarantined'] as const;
export type ScenarioStatus = (typeof STATUSES)[number];

export interface Artifact {
  /** A path from the run folder, with forward slashes. */
  name: string;
  kind:
    | 'screenshot.before'
    | 'screenshot.after'
    | 'elements'
    | 'deviceLog'
    | 'network'
    | 'video'
    | 'appTrace'
    | 'rawTree'
    | 'waitDiagnostic'
    | 'download'
    | 'visual'
    | 'golden'
    | 'api'
    | 'messages'
    | 'tool'
    | 'fingerprints';
  provider: string;
}

/** An entry of `network.json`. */
export type ExchangeRecord = Exchange;

/** Its files are named as artifacts are. */
export type VisualRecord = VisualOutcome;

export interface GoldenRecord {
  /** The golden's path from its directory, and that directory's from the project. */
  golden_name: string;
  golden_directory: string;
  /** Of the golden that the run read, if there was one. */
  golden_hash?: string;
  /** The artifact that holds the golden as this screen would have it. */
  actual: string;
}

export interface AssertionRecord {
  ok: boolean;
  kind: string;
  detail: Masked;
  reason: Masked | null;
  from?: Masked;
  visual?: VisualRecord;
  golden?: GoldenRecord;
}

export interface ExpectRecord extends AssertionRecord {
  line: number;
}

export interface ActuationRecord {
  gesture: string;
  via?: string;
  unit?: string;
  frame?: Frame;
  points: Point[];
  target: Masked | null;
  /** False for an attempt that was refused, and so sent nothing. */
  accepted?: boolean;
  duration_s?: number;
  scale?: number;
  radians?: number;
}

/** An entry of a scenario's `fingerprints.json`: what a selector found in a step that passed. */
export interface FingerprintRecord {
  /** As written, on one line. */
  selector: string;
  /** How many earlier steps of the scenario had that selector; -1 in a sign-in or an interrupt. */
  occurrence: number;
  /** The artifact that shows the element. */
  picture: string | null;
  fingerprint: Fingerprint;
}

/** The selector at which a step failed. */
export interface Culprit {
  /** As written, on one line. */
  selector: Masked;
  /** With its variables filled in. */
  bound: Masked<Selector>;
  occurrence: number;
  /** Where it stands in the step. */
  path: Path;
  problem: Blame['problem'];
  /** What lay over it. */
  cover?: Masked;
}

/** The element that a step acted on or checked. */
export type TargetRecord = Masked<
  Pick<UiElement, 'identifier' | 'role' | 'label' | 'traits' | 'attributes'> & { frame: Frame }
>;

export type StepPhase = 'signIn' | 'setup' | 'steps' | 'interrupt' | 'cleanup';

export interface StepRecord {
  /** Counts every step that ran, from 0, in the order in which they started. */
  index: number;
  /** Where it is written, which may be a component's file or the config. */
  file: string;
  line: number;
  action: string;
  /** The action and what it acts on. */
  title: Masked;
  name?: Masked;
  from?: Masked;
  phase?: StepPhase;
  /** The groups, components, branches and rounds that it stands in, outermost first. */
  groups?: Masked[];
  /** The index of the entry of the scenario's own `steps` that it came from. */
  position?: number;
  ok: boolean;
  reason: Masked | null;
  /** Epoch seconds. */
  started_at: number;
  duration_s: number;
  /** The conditions that the step had to wait for, in order. */
  awaited: Masked[];
  warnings: Masked[];
  /** Dialogs that opened during the step. */
  alerts?: { label: Masked }[];
  /** The value that a `generate` step made. */
  generated?: Masked;
  /** Which way an `if` went, or how many matches a `forEach` had. */
  decision?: string;
  fingerprint: TargetRecord | null;
  culprit?: Culprit;
  assertion_results: AssertionRecord[];
  actuations: ActuationRecord[];
  artifacts: Artifact[];
}

export type GoalOutcome = 'met' | 'unmet' | 'inconclusive';

/** How an `explore` step ended. */
export interface GoalRecord {
  goal: Masked;
  line: number;
  outcome: GoalOutcome;
  reason: Masked;
  /** A check that had been false bears it out, and not the model's word alone. */
  checked: boolean;
}

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

export interface ScenarioRecord {
  scenario: Masked;
  /** The project-relative file and the name, which holds the row. */
  key: Masked;
  /** The scenario's folder in the run's: `03-pay`, or in a matrix `firefox/03-pay`. */
  sid: string;
  file: string;
  line: number;
  description?: Masked;
  tags?: Masked[];
  /** As written. */
  preconditions?: Masked<object>;
  /** The index of its entry in `scenario.yaml`. */
  yaml_index?: number;
  scenarioHash: string;
  status: ScenarioStatus;
  /** False when it makes the run fail. So a quarantined failure is ok, and a flaky one may be. */
  ok: boolean;
  /** For example `step 2 (tap): <reason>`. */
  failure: Masked | null;
  /** Where the step, expectation or scenario that failed is written. */
  failure_file?: string;
  failure_line: number | null;
  /** Each failure of the cleanup, with its place, also the one that is `failure`. */
  cleanup_failures?: Masked[];
  /** How many seconds after its timeout the failed step's condition came to hold, if it did soon. */
  came_after_s?: number;
  /** Why it is skipped or in quarantine. */
  skip_reason: Masked | null;
  /** It was skipped as it does not fit the browser or device, and not by choice. */
  inapplicable?: true;
  /** It failed as the app could not be reached, which says nothing about the scenario. */
  unreachable?: true;
  /** From 1. */
  attempt?: number;
  /** The failed attempts before this one, each with a folder of its own. */
  earlier_attempts?: ScenarioRecord[];
  worker?: number;
  /** The key of the scenario that ran before it on that worker. */
  previous?: Masked | null;
  backend: string;
  /** The kind of browser. In a run on several kinds of device, that kind. */
  engine?: string;
  /** A device's id, or the one that a browser emulates. */
  device?: string;
  device_name?: string;
  /** Such as `iOS 18.2` or `API 34`. */
  device_runtime?: string;
  viewport: Size | null;
  started_at: number;
  duration_s: number;
  /** The epoch second at which the video starts. */
  video_anchor_s?: number;
  /** The hosts, with their subdomains, to which a report narrows its timeline. */
  network_domains?: string[];
  steps: StepRecord[];
  /** Titles and lines of the steps that a failure kept from running. */
  unreached: { title: Masked; line: number }[];
  expect_results: ExpectRecord[];
  expect_culprit?: Culprit;
  /** Dialogs that opened while `expect` was judged. */
  expect_alerts?: StepRecord['alerts'];
  goals?: GoalRecord[];
  /** What spans the scenario, and the screen when `expect` was judged. */
  artifacts: Artifact[];
  skipped_captures?: { kind: string; reason: string }[];
  /** About the scenario as a whole, such as a credential that was found in its evidence. */
  warnings?: Masked[];
}

export interface Matrix {
  engines: string[];
  /** Keys. */
  scenarios: string[];
  cells: Record<string, Record<string, { ok: boolean; sid: string; failure: string | null }>>;
}

/** The Git repository that `--config` named. */
export interface ConfigSource {
  host: string;
  owner: string;
  repo: string;
  ref: string;
  sha: string;
}

export interface Manifest {
  schemaVersion: typeof MANIFEST_VERSION;
  uuid: string;
  runId: string;
  target: string;
  kind: RunKind;
  ok: boolean;
  backend: string;
  sourceName: string;
  /** Of the file, when the run had only one. */
  description?: Masked;
  /** `index` is from 1. A sid holds the position in the whole suite, so shards never share one. */
  shard?: { index: number; total: number };
  /** `reins run --chaos --seed` with it brings the same delays. */
  chaos?: { seed: number };
  /** A model acted in it, so it is no verdict. */
  advisory?: true;
  usage?: Usage;
  /** It ran in the user's own browser. */
  isolated?: false;
  /** The address at which the app's server answered already, so that Reins started none. */
  reused_server?: Masked;
  /** Asks reports to draw each touch over the pictures and the video. */
  touch_markers?: boolean;
  started_at: number;
  duration_s: number;
  provenance: {
    scenarioHash: string;
    /** In a shard: of the places of the scenarios that all shards were to share. */
    suiteHash?: string;
    toolVersion: string;
    gitRevision?: string;
    gitBranch?: string;
    /** The repository's main branch, where it is known and is neither `main` nor `master`. */
    gitMainBranch?: string;
    configSource?: ConfigSource;
    /** On a team server: of the list of the project's files, and of the config and the app among them. */
    hashes?: Record<string, string>;
  };
  matrix?: Matrix;
  scenarios: ScenarioRecord[];
}

/** What stands for a scenario that gets no result of its own. */
export type Stub = Pick<ScenarioRecord, 'scenario' | 'key' | 'sid' | 'file' | 'line' | 'engine'>;

/** It has no hash, so it says nothing about the scenario in the history. */
export function recordOfFault(stub: Stub, fault: string, started_at: number): ScenarioRecord {
  return {
    ...stub,
    scenarioHash: '',
    status: 'failed',
    ok: false,
    failure: fault as Masked,
    failure_line: stub.line,
    skip_reason: null,
    backend: '',
    viewport: null,
    started_at,
    duration_s: 0,
    steps: [],
    unreached: [],
    expect_results: [],
    artifacts: [],
  };
}

/** In the order in which they were made. */
export function attemptsOf(scenario: ScenarioRecord): ScenarioRecord[] {
  return [...(scenario.earlier_attempts ?? []), scenario];
}

/** What failed, and why, without the `step 2 (tap): ` that starts `failure`. */
export function failureOf(scenario: ScenarioRecord): {
  file: string;
  line: number;
  title: string;
  reason: string;
} {
  const file = scenario.failure_file ?? scenario.file;
  const line = scenario.failure_line ?? scenario.line;
  const { index, expect, reason } = partsOfFailure(scenario.failure);
  const step = scenario.steps.find((one) => String(one.index) === index);
  // A list of several names its entries in the reason.
  const [only, another] = expect ? scenario.expect_results : [];
  return {
    file,
    line,
    title: step?.title ?? (only && !another ? `${expect} ${only.detail}` : expect),
    reason,
  };
}

function partsOfFailure(failure?: string | null): {
  index?: string;
  expect: string;
  reason: string;
} {
  const [, index, expect = '', reason = ''] =
    /^(?:step (\d+) \(\w+\): |(expect): )?([^]*)/.exec(failure ?? '') ?? [];
  return { index, expect, reason };
}

/** `failure` for people, who count steps from 1. */
export function failureText({ failure }: ScenarioRecord): string {
  const { index } = partsOfFailure(failure);
  return (index ? failure?.replace(index, String(Number(index) + 1)) : failure) ?? '';
}

export function wasCancelled({ failure }: { failure?: string | null }): boolean {
  return partsOfFailure(failure).reason === 'cancelled';
}

/** It failed, also if that was in quarantine or only at first. */
export function hasFailed(scenario: ScenarioRecord): boolean {
  return !['passed', 'skipped'].includes(scenario.status) && !wasCancelled(scenario);
}

/** Each scenario's result on each engine, when there were several engines. */
export function matrixOf(scenarios: ScenarioRecord[]): Matrix | undefined {
  const engines = [...new Set(scenarios.flatMap(({ engine }) => engine ?? []))];
  if (engines.length < 2) return undefined;
  const rows = [...Map.groupBy(scenarios, ({ key }) => key)].map(([key, records]) => {
    // Of repeated runs a failing one speaks for the cell, so it goes last.
    const cells = records
      .toSorted((a, b) => Number(b.ok) - Number(a.ok))
      .map(({ engine = '', ok, sid, failure }) => [engine, { ok, sid, failure }] as const);
    return [key, Object.fromEntries(cells)] as const;
  });
  return { engines, scenarios: rows.map(([key]) => key), cells: Object.fromEntries(rows) };
}

import type { Fingerprint } from '../../language/element/fingerprint.ts';
import type { Manifest, RunKind, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';
import type { Tally } from '../../engine/evidence/verdict.ts';

/** Tells the user of something that did not stop the call, such as damage that was mended. */
export type Notify = (message: string) => void;

export interface RunSummary extends Tally {
  uuid: string;
  runId: string;
  /** The run folder. It may have been deleted since. */
  directory: string;
  target: string;
  kind: RunKind;
  ok: boolean;
  sourceName: string;
  branch?: string;
  commit?: string;
  /** Epoch seconds. */
  startedAt: number;
  durationSeconds: number;
  /** The first scenario that failed, or else the first one. */
  scenario: string;
  failure: string | null;
}

/** `commit` may be its first digits. */
export type RunFilter = Pick<RunSummary, 'branch' | 'commit'>;

/** One attempt at a scenario. A retry is a result of its own. */
export interface Result {
  runUuid: string;
  runId: string;
  sid: string;
  passed: boolean;
  startedAt: number;
  durationSeconds: number;
}

/** The results that share a scenario's key and hash, a target and a browser. */
export interface Series {
  id: number;
  target: string;
  key: string;
  scenario: string;
  file: string;
  scenarioHash: string;
  engine: string | null;
  runs: number;
  passed: number;
  failed: number;
  class: 'unproven' | 'flaky' | 'deterministic';
  /** 2 × min(passed, failed) ÷ runs. */
  flipRate: number;
  meanSeconds: number;
  lastRunAt: number;
  newestPassing: Result | null;
  newestFailing: Result | null;
}

export type SeriesFilter = Partial<Pick<Series, 'id' | 'key'>>;

export interface StoredAttempt {
  runId: string;
  directory: string;
  target: string;
  record: ScenarioRecord;
}

/** A selector at which scenarios have failed. */
export interface SelectorFailures {
  /** As one line of YAML. */
  selector: string;
  failures: number;
  /** Of those, the ones in a series that has also passed. */
  flakyFailures: number;
  scenarios: number;
  newest: Result & { seriesId: number; scenario: string; reason: string };
}

export interface Day {
  /** `2031-04-09`, in UTC. */
  day: string;
  passed: number;
  failed: number;
  seconds: number;
}

export interface FingerprintKey {
  target: string;
  /** The scenario's key. */
  key: string;
  selector: string;
  occurrence: number;
}

export interface StoredFingerprint {
  fingerprint: Fingerprint;
  runUuid: string;
  /** The name, in that run's folder, of a picture that shows the element. */
  picture: string | null;
}

/** A scenario, a step or a kind of assertion that has failed. */
export interface Failures {
  name: string;
  /** Where it is written. A kind of assertion has no one place. */
  file: string | null;
  /** The scenario in which a step stands. */
  scenario: string | null;
  failures: number;
  commonestReason: string;
}

export interface Totals {
  /** Runs of the kind `run`, by backend, most first. */
  backends: { backend: string; runs: number }[];
  /** Scenarios that are no results, as they lack a verdict or a hash. */
  skipped: number;
}

/** The index of a project's runs. */
export interface History {
  /** Adding a run that is already there only updates where its folder is. */
  add(manifest: Manifest, directory: string): Promise<void>;
  /** Newest first. */
  list(limit: number, only?: RunFilter): Promise<RunSummary[]>;
  /** Of the newest runs, those with a scenario whose file or name holds the text: its sid, by the run's uuid. */
  withScenario(text: string, limit: number): Promise<Record<string, string>>;
  get(uuid: string): Promise<{ manifest: Manifest; directory: string } | undefined>;
  /** The run's folder, which may have been deleted since. */
  directoryOf(uuid: string): Promise<string | undefined>;
  attempt(uuid: string, sid: string): Promise<StoredAttempt | undefined>;
  /** The keys of the scenarios that ran before it in its run. For the first, the last of the target's run before. */
  ranBefore(uuid: string, sid: string): Promise<string[]>;
  /** Whether the newest run of these files or folders passed, if there has been one. */
  lastVerdict(sourceName: string): Promise<boolean | undefined>;
  /** The keys of the target's scenarios that did not simply pass the last time that they ran. */
  lastFailed(target: string): Promise<string[]>;
  /** When each key got its last verdict. */
  lastRunAt(target: string): Promise<[key: string, startedAt: number][]>;
  /** Flaky first, then by flip rate, then by runs. `window` keeps the newest results of each; 0 keeps all. */
  series(window: number, only?: SeriesFilter): Promise<Series[]>;
  /** Newest first. */
  results(seriesId: number, limit: number): Promise<Result[]>;
  /** Most flaky failures first, then most failures. */
  failingSelectors(limit: number): Promise<SelectorFailures[]>;
  /** Most failures first. */
  mostFailing(subject: 'scenario' | 'step' | 'assertion', limit: number): Promise<Failures[]>;
  /** Oldest first. */
  days(): Promise<Day[]>;
  totals(): Promise<Totals>;
  /** The newest, by the start of its run. */
  fingerprint(key: FingerprintKey): Promise<StoredFingerprint | undefined>;
  /** Keeps the newest stability check of a scenario, as JSON. */
  saveCheck(target: string, key: string, check: Masked): Promise<void>;
  lastCheck(target: string, key: string): Promise<string | undefined>;
  close(): Promise<void>;
}

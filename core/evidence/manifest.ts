import type { Frame, Point, Size, UiElement } from '../element/element.ts';
import type { Masked } from './masked.ts';

export const MANIFEST_VERSION = 1;

/** Only `run` feeds statistics; `verify` is the replay that follows a recording. */
export type RunKind = 'run' | 'verify';
export type ScenarioStatus = 'passed' | 'failed' | 'skipped';

export interface Artifact {
  /** A path from the run folder, with forward slashes. */
  name: string;
  kind: 'screenshot.before' | 'screenshot.after' | 'elements' | 'deviceLog';
  provider: string;
}

export interface AssertionRecord {
  ok: boolean;
  kind: string;
  detail: Masked;
  reason: Masked | null;
}

export interface ExpectRecord extends AssertionRecord {
  line: number;
}

export interface ActuationRecord {
  gesture: string;
  points: Point[];
  target: Masked | null;
}

/** The element that a step acted on or checked. */
export type Fingerprint = Masked<
  Pick<UiElement, 'identifier' | 'role' | 'label' | 'traits' | 'attributes'> & { frame: Frame }
>;

export interface StepRecord {
  index: number;
  file: string;
  line: number;
  action: string;
  /** The action and what it acts on. */
  title: Masked;
  ok: boolean;
  reason: Masked | null;
  /** Epoch seconds. */
  started_at: number;
  duration_s: number;
  /** The conditions that the step had to wait for, in order. */
  awaited: Masked[];
  warnings: Masked[];
  fingerprint: Fingerprint | null;
  assertion_results: AssertionRecord[];
  actuations: ActuationRecord[];
  artifacts: Artifact[];
}

export interface ScenarioRecord {
  scenario: Masked;
  /** The project-relative file and the name. */
  key: Masked;
  sid: string;
  file: string;
  line: number;
  scenarioHash: string;
  status: ScenarioStatus;
  ok: boolean;
  /** For example `step 2 (tap): <reason>`. */
  failure: Masked | null;
  /** The line of the step, expectation or scenario that failed. */
  failure_line: number | null;
  skip_reason: Masked | null;
  backend: string;
  viewport: Size | null;
  started_at: number;
  duration_s: number;
  steps: StepRecord[];
  /** Titles and lines of the steps that a failure kept from running. */
  unreached: { title: Masked; line: number }[];
  expect_results: ExpectRecord[];
  /** The log, and the screen at the end when `expect` was judged or the launch failed. */
  artifacts: Artifact[];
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
  started_at: number;
  duration_s: number;
  provenance: { scenarioHash: string; toolVersion: string };
  scenarios: ScenarioRecord[];
}

/** What failed, and why, without the `step 2 (tap): ` that starts `failure`. */
export function failureOf(scenario: ScenarioRecord): {
  line: number;
  title: string;
  reason: string;
} {
  const line = scenario.failure_line ?? scenario.line;
  const step = scenario.steps.find(({ ok }) => !ok);
  if (step) return { line, title: step.title, reason: step.reason ?? '' };
  const [, title = '', reason = ''] = /^(?:(expect): )?([^]*)/.exec(scenario.failure ?? '') ?? [];
  return { line, title, reason };
}

export function countByStatus({ scenarios }: Manifest): Record<ScenarioStatus, number> {
  const count = (status: ScenarioStatus): number =>
    scenarios.filter((one) => one.status === status).length;
  return { passed: count('passed'), failed: count('failed'), skipped: count('skipped') };
}

import type { Frame, Point } from '../../core/language/element/element.ts';
import type { Status } from '../ui/StatusIcon.tsx';
import type { Artifact, AssertionRecord, Manifest, ScenarioRecord, StepRecord } from './types.ts';

/** A step, an expectation or a failure outside both, as the run's views show it. */
export interface Moment {
  title: string;
  status: Status;
  /** Where it is written, if not in the scenario's file. */
  file?: string;
  line: number;
  isExpectation?: boolean;
  seconds?: number;
  reason?: string | null;
  /** Names of pictures. */
  before?: string;
  after?: string;
  /** Names of the trees of those pictures. */
  trees?: { before?: string; after?: string };
  /** Epoch seconds. */
  startedAt?: number;
  /** The element that it acted on or checked, in words. */
  target?: string;
  /** Its selector found nothing, or several elements. */
  hasBrokenSelector?: boolean;
  /** Its visual and golden checks that failed. */
  differences?: AssertionRecord[];
  frame?: Frame;
  points?: Point[];
  /** Which way an `if` went, or how many matches a `forEach` had. */
  decision?: string;
  awaited?: string[];
  warnings?: string[];
}

export function artifactOf(
  artifacts: Artifact[] | undefined,
  kind: Artifact['kind'],
): string | undefined {
  return artifacts?.find((artifact) => artifact.kind === kind)?.name;
}

const statusOf = (ok: boolean): Status => (ok ? 'passed' : 'failed');
const isBroken = (culprit: StepRecord['culprit']): boolean =>
  culprit?.problem === 'missing' || culprit?.problem === 'ambiguous';
const differs = ({ ok, visual, golden }: AssertionRecord): boolean => !ok && !!(visual ?? golden);

function describeTarget({
  role,
  label,
  identifier,
}: NonNullable<StepRecord['fingerprint']>): string {
  return [role ?? 'element', label && `"${label}"`, identifier && `#${identifier}`]
    .filter(Boolean)
    .join(' ');
}

/** Each scenario of the run, after its attempts that failed. */
export function attemptsIn({ scenarios }: Manifest): ScenarioRecord[] {
  return scenarios.flatMap((scenario) => [...(scenario.earlier_attempts ?? []), scenario]);
}

export function momentsOf(scenario: ScenarioRecord): Moment[] {
  const { steps, unreached, expect_results, artifacts, failure, failure_line, line } = scenario;
  const lastScreen = artifactOf(artifacts, 'screenshot.after');
  const lastTrees = { after: artifactOf(artifacts, 'elements') };
  const trees = new Map(
    steps.map((step) => [
      artifactOf(step.artifacts, 'screenshot.after'),
      artifactOf(step.artifacts, 'elements'),
    ]),
  );
  const treeOfPicture = (name: string | undefined): string | undefined => name && trees.get(name);
  const moments: Moment[] = [
    ...steps.map((step, at) => ({
      title: step.title,
      status: statusOf(step.ok),
      file: step.file,
      line: step.line,
      seconds: step.duration_s,
      reason: step.reason,
      before:
        artifactOf(step.artifacts, 'screenshot.before') ??
        artifactOf(steps[at - 1]?.artifacts, 'screenshot.after'),
      after: artifactOf(step.artifacts, 'screenshot.after'),
      trees: {
        before: treeOfPicture(artifactOf(step.artifacts, 'screenshot.before')),
        after: artifactOf(step.artifacts, 'elements'),
      },
      startedAt: step.started_at,
      target: step.fingerprint ? describeTarget(step.fingerprint) : undefined,
      decision: step.decision,
      hasBrokenSelector: isBroken(step.culprit),
      differences: step.assertion_results.filter(differs),
      frame: step.fingerprint?.frame,
      points:
        step.actuations.length > 0 ? step.actuations.flatMap(({ points }) => points) : undefined,
      awaited: step.awaited,
      warnings: step.warnings,
    })),
    ...unreached.map((step) => ({ ...step, status: 'not run' as const })),
    ...expect_results.map((result) => ({
      title: result.detail,
      status: statusOf(result.ok),
      line: result.line,
      isExpectation: true,
      reason: result.reason,
      after: lastScreen,
      trees: lastTrees,
      hasBrokenSelector: result.line === failure_line && isBroken(scenario.expect_culprit),
      differences: [result].filter(differs),
    })),
  ];
  if (!failure || moments.some(({ status }) => status === 'failed')) return moments;
  const whole = {
    title: steps.length === 0 ? 'Before the first step' : 'After the last step that ran',
    line: failure_line ?? line,
    reason: failure,
    after: lastScreen,
    trees: lastTrees,
  };
  return [{ ...whole, status: 'failed' }, ...moments];
}

import type { Frame, Point } from '../../core/element/element.ts';
import type { Status } from '../ui/StatusIcon.tsx';
import type { Artifact, ScenarioRecord } from './types.ts';

/** A step, an expectation or a failure outside both, as the run's views show it. */
export interface Moment {
  title: string;
  status: Status;
  line: number;
  isExpectation?: boolean;
  seconds?: number;
  reason?: string | null;
  /** Names of pictures. */
  before?: string;
  after?: string;
  frame?: Frame;
  points?: Point[];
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

export function momentsOf(scenario: ScenarioRecord): Moment[] {
  const { steps, unreached, expect_results, artifacts, failure, failure_line, line } = scenario;
  const lastScreen = artifactOf(artifacts, 'screenshot.after');
  const moments: Moment[] = [
    ...steps.map((step, at) => ({
      title: step.title,
      status: statusOf(step.ok),
      line: step.line,
      seconds: step.duration_s,
      reason: step.reason,
      before:
        artifactOf(step.artifacts, 'screenshot.before') ??
        artifactOf(steps[at - 1]?.artifacts, 'screenshot.after'),
      after: artifactOf(step.artifacts, 'screenshot.after'),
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
    })),
  ];
  if (!failure || moments.some(({ status }) => status === 'failed')) return moments;
  const whole = {
    title: steps.length === 0 ? 'Before the first step' : 'After the last step that ran',
    line: failure_line ?? line,
    reason: failure,
    after: lastScreen,
  };
  return [{ ...whole, status: 'failed' }, ...moments];
}

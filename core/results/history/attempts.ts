import type { RunSummary, Series } from './history.ts';
import {
  attemptsOf,
  wasCancelled,
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../../engine/evidence/manifest.ts';
import { wasUnreachable } from '../../engine/evidence/unreachable.ts';
import { tallyOf } from '../../engine/evidence/verdict.ts';

const REASON_LENGTH = 300;

export interface Failure {
  subject: 'scenario' | 'step' | 'assertion' | 'selector';
  name: string;
  reason: string;
}

export function allAttempts({ scenarios }: Manifest): ScenarioRecord[] {
  return scenarios.flatMap(attemptsOf);
}

/** An attempt that was cancelled, or found no app, says nothing about its scenario, and would make it look flaky. */
export function isResult(attempt: ScenarioRecord): boolean {
  const { status, scenarioHash } = attempt;
  return (
    status !== 'skipped' &&
    Boolean(scenarioHash) &&
    !wasUnreachable(attempt) &&
    !wasCancelled(attempt)
  );
}

export const dayOf = (seconds: number): string =>
  new Date(seconds * 1000).toISOString().slice(0, 10);

export function hasPassed({ failure, status }: ScenarioRecord): boolean {
  return !failure && (status === 'passed' || status === 'flaky');
}

/** What a failed attempt counts against. */
export function failuresOf(attempt: ScenarioRecord): Failure[] {
  const reason = firstLines(failureOf(attempt).reason);
  const step = attempt.steps.find(({ index }) => attempt.failure?.startsWith(`step ${index} (`));
  const culprit = step ? step.culprit : attempt.expect_culprit;
  const failures: Failure[] = [{ subject: 'scenario', name: '', reason }];
  if (step) failures.push({ subject: 'step', name: step.title, reason });
  if (culprit) failures.push({ subject: 'selector', name: culprit.selector, reason });
  for (const check of step?.assertion_results ?? attempt.expect_results) {
    if (!check.ok)
      failures.push({ subject: 'assertion', name: check.kind, reason: firstLines(check.reason) });
  }
  return failures;
}

/** On one line, and without the advice. The first line alone may only name a check. */
function firstLines(reason: string | null): string {
  const lines = (reason ?? '').replace(/\n\s*Try: .*/g, '').split('\n', 2);
  return lines.join(' ').replace(/\s+/g, ' ').trim().slice(0, REASON_LENGTH).toWellFormed();
}

export function summarise(manifest: Manifest): Omit<RunSummary, 'directory'> {
  const { uuid, runId, target, kind, ok, sourceName, scenarios } = manifest;
  const failed = scenarios.find((scenario) => !scenario.ok && !wasCancelled(scenario));
  const failure =
    failed && failureOf(failed.failure ? failed : (failed.earlier_attempts?.at(-1) ?? failed));
  return {
    uuid,
    runId,
    target,
    kind,
    ok,
    sourceName,
    branch: manifest.provenance.gitBranch,
    commit: manifest.provenance.gitRevision,
    startedAt: manifest.started_at,
    durationSeconds: manifest.duration_s,
    ...tallyOf(manifest),
    scenario: (failed ?? scenarios[0])?.scenario ?? '',
    failure: failure ? `Line ${failure.line}: ${failure.reason.split('\n')[0]}` : null,
  };
}

type Tally = Pick<Series, 'runs' | 'passed'>;

export function classOf({ runs, passed }: Tally): Pick<Series, 'failed' | 'class' | 'flipRate'> {
  const failed = runs - passed;
  return {
    failed,
    class: runs < 2 ? 'unproven' : passed > 0 && failed > 0 ? 'flaky' : 'deterministic',
    flipRate: (2 * Math.min(passed, failed)) / runs,
  };
}

/** Only a flaky series has a flip rate above 0. */
export function flakiestFirst(a: Series, b: Series): number {
  return b.flipRate - a.flipRate || b.runs - a.runs;
}

/** By key, whether each of its records simply passed. */
export function verdictsOf({ scenarios }: Manifest): [key: string, passed: boolean][] {
  const ran = scenarios.filter(({ status }) => status !== 'skipped');
  return [...Map.groupBy(ran, ({ key }) => key)].map(([key, records]) => [
    key,
    records.every(({ status }) => status === 'passed'),
  ]);
}

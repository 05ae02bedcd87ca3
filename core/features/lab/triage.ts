import { failureOf, failureText } from '../../engine/evidence/manifest.ts';
import { gist } from '../../results/reports/text.ts';
import { type Attempt, failedPart } from '../../results/history/attempt.ts';
import { diagnose, type Repair, type RepairMeans } from './repair/repair.ts';

export interface Triage {
  scenario: string;
  failure: string;
  failedStep: { index: number; action: string; title: string; file: string; line: number } | null;
  failedExpectations: { detail: string; reason: string | null; line: number }[];
  /** Names in the run's folder. */
  evidence: string[];
  category: 'timing' | 'selector' | 'assertion' | 'unknown';
  summary: string;
  suggestions: string[];
  fix: Repair | null;
}

/** What is less alike is more likely another element than the one that was meant. */
const LEAST_LIKENESS = 0.5;

const ADVICE = {
  timing: [
    'Give the wait a longer timeout.',
    'Make sure that its condition can come true on this screen.',
  ],
  selector: [],
  assertion: ['Compare what was expected with the last picture.'],
  unknown: ['Read the steps and requests by time: `reins trace`.'],
};

/** Says what kind of failure it is, and what to try. */
export async function triage(attempt: Attempt, means: RepairMeans): Promise<Triage> {
  const { record } = attempt;
  const { step, culprit, artifacts } = failedPart(record);
  const { file, line, title, reason } = failureOf(record);
  const failedExpectations = record.expect_results.filter(({ ok }) => !ok);
  const isAssertion = step ? step.action === 'assert' : failedExpectations.length > 0;
  const isInput = culprit !== undefined || (step?.actuations.length ?? 0) > 0;
  const category =
    step?.action === 'wait'
      ? 'timing'
      : isAssertion
        ? 'assertion'
        : isInput
          ? 'selector'
          : 'unknown';

  const repair = culprit && (await diagnose(attempt, means)).repair;
  const fix = repair?.outcome === 'proposed' ? repair : null;
  const advice = [
    ...(step?.phase === 'signIn'
      ? ['This step is part of the sign-in, so check its credentials first.']
      : []),
    ...(repair && !fix ? [[repair.reason, ...repair.evidence].join(' ')] : []),
    ...(!fix && culprit?.problem === 'ambiguous'
      ? ['Say which one is meant with `within`, or else `index`.']
      : []),
    ...(fix
      ? []
      : (repair?.candidates ?? [])
          .filter(({ score }) => score >= LEAST_LIKENESS)
          .slice(0, 3)
          .map(({ element }) => `Similar: ${element}`)),
  ];
  return {
    scenario: record.scenario,
    failure: failureText(record),
    failedStep: step
      ? { index: step.index, action: step.action, title: step.title, file, line }
      : null,
    failedExpectations: failedExpectations.map((one) => ({
      detail: one.detail,
      reason: one.reason,
      line: one.line,
    })),
    evidence: [
      ...new Set(
        [...artifacts, ...record.artifacts]
          .filter(({ kind }) => kind !== 'fingerprints')
          .map(({ name }) => name),
      ),
    ],
    category,
    summary: `${file}:${line}  ${title ? `${title}: ` : ''}${gist(reason)}`,
    suggestions: [...(record.warnings ?? []), ...advice, ...(fix ? [] : ADVICE[category])],
    fix,
  };
}

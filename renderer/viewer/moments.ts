import {
  type AssertionRecord,
  failureOf,
  type ScenarioRecord,
  type StepPhase,
  type StepRecord,
  wasCancelled,
} from '../../core/engine/evidence/manifest.ts';
import { describeElement } from '../../core/language/element/describe.ts';
import { blankElement } from '../../core/language/element/element.ts';
import { artifactName, artifactsOf } from '../../core/results/reports/outcome.ts';
import type { Status } from '../ui/StatusIcon.tsx';

export type Side = 'before' | 'after';
type BySide = Partial<Record<Side, string>>;

/** A step, an expectation or a failure outside both. `before` and `after` name its pictures. */
export interface Moment extends BySide {
  title: string;
  status: Status;
  /** The heading under which it is listed. */
  section: string;
  file: string;
  line: number;
  step?: StepRecord;
  reason?: string | null;
  checks?: AssertionRecord[];
  alerts?: StepRecord['alerts'];
  /** Names of the trees of its pictures. */
  trees?: BySide;
  /** Names of the trees that tell each picture's size, as a step may resize the window. */
  sizedBy?: BySide;
  /** Epoch seconds. */
  startedAt?: number;
  seconds?: number;
  /** The element that it acted on or checked, in words. */
  target?: string;
  /** Its selector found nothing, or several elements. */
  hasBrokenSelector?: boolean;
}

const PHASES: Record<StepPhase, string> = {
  signIn: 'Sign-in',
  setup: 'Setup',
  steps: 'Steps',
  interrupt: 'Interrupt',
  cleanup: 'Cleanup',
};

const statusOf = (ok: boolean): Status => (ok ? 'passed' : 'failed');
const isBroken = (culprit: StepRecord['culprit']): boolean =>
  culprit?.problem === 'missing' || culprit?.problem === 'ambiguous';

function stepMoments(scenario: ScenarioRecord): Moment[] {
  const trees = new Map<string | undefined, string | undefined>();
  let newestTree = artifactsOf(scenario).find(({ kind }) => kind === 'elements')?.name;
  return scenario.steps.map((step, at) => {
    const { title, file, line, reason, alerts, artifacts, fingerprint } = step;
    const before = artifactName(artifacts, 'screenshot.before');
    const after = artifactName(artifacts, 'screenshot.after');
    const tree = artifactName(artifacts, 'elements');
    const sizedBy = { before: newestTree, after: tree ?? newestTree };
    newestTree = sizedBy.after;
    trees.set(after, tree);
    return {
      ...{ step, title, file, line, reason, alerts, after, sizedBy },
      status: wasCancelled({ failure: reason }) ? 'cancelled' : statusOf(step.ok),
      section: PHASES[step.phase ?? 'steps'],
      checks: step.assertion_results,
      before: before ?? artifactName(scenario.steps[at - 1]?.artifacts ?? [], 'screenshot.after'),
      trees: { before: before && trees.get(before), after: tree },
      startedAt: step.started_at,
      seconds: step.duration_s,
      target: fingerprint ? describeElement({ ...blankElement('', null), ...fingerprint }) : '',
      hasBrokenSelector: isBroken(step.culprit),
    };
  });
}

/** In the order in which they happened. There is always one. */
export function momentsOf(scenario: ScenarioRecord): Moment[] {
  const { file, line, artifacts, failure, failure_line } = scenario;
  const body = stepMoments(scenario);
  // `expect` is judged before the cleanup.
  const firstCleanup = body.findIndex(({ step }) => step?.phase === 'cleanup');
  const cleanup = firstCleanup < 0 ? [] : body.splice(firstCleanup);
  const last = body.at(-1)?.step;
  // It has no time of its own on record, so it gets what the steps and the cleanup leave.
  const judgedFrom = last ? last.started_at + last.duration_s : scenario.started_at;
  const judgedUntil = cleanup[0]?.startedAt ?? scenario.started_at + scenario.duration_s;
  const trees = { after: artifactName(artifacts, 'elements') };
  const end = { file, after: artifactName(artifacts, 'screenshot.after'), trees, sizedBy: trees };
  const moments: Moment[] = [
    ...body,
    ...scenario.unreached.map((step) => ({
      ...step,
      file,
      status: 'not run' as const,
      section: 'Not reached',
    })),
    ...scenario.expect_results.map((check) => ({
      ...end,
      title: `expect ${check.detail}`,
      status: statusOf(check.ok),
      section: 'Expectations',
      line: check.line,
      reason: check.reason,
      checks: [check],
      alerts: scenario.expect_alerts,
      startedAt: judgedFrom,
      seconds: Math.max(0, judgedUntil - judgedFrom),
      hasBrokenSelector: check.line === failure_line && isBroken(scenario.expect_culprit),
    })),
    ...cleanup,
  ];
  if (failure && openingMoment(scenario, moments, -1) < 0) {
    const title = last ? 'After the last step that ran' : 'Before the first step';
    const whole: Moment = { ...end, ...failureOf(scenario), title, status: 'failed', section: '' };
    whole.after ??= body.findLast(({ after }) => after)?.after;
    moments.splice(body.length, 0, whole);
  }
  const none: Moment = { ...end, line, title: 'No step ran', status: 'not run', section: '' };
  return moments.length > 0 ? moments : [none];
}

/** The moment that the scenario's failure is about. */
export function openingMoment(
  { failure }: ScenarioRecord,
  moments: Moment[],
  otherwise = 0,
): number {
  const index = /^step (\d+) /.exec(failure ?? '')?.[1];
  const at = moments.findIndex(({ step, status }) =>
    index === undefined ? !step && status === 'failed' : String(step?.index) === index,
  );
  return at < 0 ? otherwise : at;
}

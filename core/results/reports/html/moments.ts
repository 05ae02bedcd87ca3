import type { Size, Snapshot } from '../../../language/element/element.ts';
import type {
  Artifact,
  AssertionRecord,
  ScenarioRecord,
  StepRecord,
} from '../../../engine/evidence/manifest.ts';
import { artifactName } from '../outcome.ts';

export interface Screen {
  name: string;
  /** The size in which frames and points are measured. */
  viewport: Size | null;
}

/** A step, or the judging of `expect`, with what was on the screen around it. */
export interface Moment {
  id: number;
  title: string;
  ok: boolean;
  step?: StepRecord;
  checks: AssertionRecord[];
  alerts: StepRecord['alerts'];
  before?: Screen;
  after?: Screen;
  tree?: { name: string; snapshot: Snapshot };
}

/** One for each step, in order, and a last one for `expect`. */
export function momentsOf(attempt: ScenarioRecord, trees: Map<string, Snapshot>): Moment[] {
  let { viewport } = trees.values().next().value ?? attempt;
  const screens = (artifacts: Artifact[]): Pick<Moment, 'before' | 'after' | 'tree'> => {
    const screen = (kind: Artifact['kind']): Screen | undefined => {
      const name = artifactName(artifacts, kind);
      return name === undefined ? undefined : { name, viewport };
    };
    const before = screen('screenshot.before');
    const name = artifactName(artifacts, 'elements') ?? '';
    const snapshot = trees.get(name);
    // A step may resize the window.
    viewport = snapshot?.viewport ?? viewport;
    return { before, after: screen('screenshot.after'), tree: snapshot && { name, snapshot } };
  };

  const moments = attempt.steps.map((step, id): Moment => {
    const { title, ok, alerts, assertion_results: checks } = step;
    return { id, title, ok, step, checks, alerts, ...screens(step.artifacts) };
  });
  const { expect_results: checks, expect_alerts: alerts } = attempt;
  const end = screens(attempt.artifacts);
  if (checks.length === 0 && !end.after) return moments;
  const ok = checks.every((check) => check.ok);
  return [...moments, { id: moments.length, title: 'expect', ok, checks, alerts, ...end }];
}

/** What failed; for a failure outside the steps, the last screen; else the start. */
export function openingMoment({ failure }: ScenarioRecord, moments: Moment[]): Moment | undefined {
  if (!failure) return moments[0];
  const index = /^step (\d+) /.exec(failure)?.[1];
  return (
    moments.find(({ step }) => index !== undefined && String(step?.index) === index) ??
    moments.find(({ ok, step }) => !ok && !step) ??
    moments.find(({ ok }) => !ok) ??
    moments.at(-1)
  );
}

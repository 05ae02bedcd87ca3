import path from 'node:path';
import { portablePath } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { gradeSelector } from '../../../language/element/ranking/grade.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import { isSameSelector, type Selector } from '../../../language/element/selector.ts';
import { failureOf, type ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masked } from '../../../engine/evidence/masking/masked.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import type { History } from '../../../results/history/history.ts';
import { gist } from '../../../results/reports/text.ts';
import { epochSeconds, scenarioKey } from '../../../engine/run/records.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { tokenValues, withTokens } from '../../../language/scenario/editing/selector-sites.ts';
import type { FileEdit, ProjectSelectors } from '../../../project/project-selectors.ts';
import type { Condition } from './conditions.ts';
import { keyOf, type Outcome, Probe, type Subject } from './probe.ts';

export interface Cell {
  outcome: Outcome | 'not reached';
  waitedSeconds: number;
  timeoutSeconds: number;
}

export interface CheckedSelector {
  file: string;
  line: number;
  action: string;
  /** As its file has it. */
  selector: Selector;
  grade: RankedSelector['grade'];
  /** One for each condition. */
  cells: Cell[];
  /** `advice` broke only where that does not count. */
  verdict: 'held' | 'advice' | 'broke';
  /** For one that did not hold: the best that held everywhere, ready to be written. */
  best: RankedSelector | null;
}

export interface StabilityCheck {
  scenario: string;
  file: string;
  /** Epoch seconds. */
  checkedAt: number;
  ok: boolean;
  /** A `failure` is one that no selector's cell explains. */
  conditions: { name: string; description: string; advisory: boolean; failure: string | null }[];
  selectors: CheckedSelector[];
}

export interface CheckMeans {
  runtime: Runtime;
  history: History;
  selectors: ProjectSelectors;
  onCondition?: (condition: Condition, at: number) => void;
}

/** Replays the scenario under each condition, and keeps the result in the history. */
export async function checkStability(
  scenario: Scenario,
  conditions: Condition[],
  { runtime, history, selectors, onCondition }: CheckMeans,
): Promise<Masked<StabilityCheck>> {
  const { target } = runtime;
  const masker = runtime.masker.with(target.redact).with(scenario.redact);
  const key = scenarioKey(scenario, target, masker);
  const subjects = new Map<string, Subject>();
  const columns: { condition: Condition; probe: Probe; failure: string | null }[] = [];
  for (const [at, condition] of conditions.entries()) {
    onCondition?.(condition, at);
    const probe = new Probe(subjects, async ({ text: selector, occurrence }) => {
      return (await history.fingerprint({ target: target.name, key, selector, occurrence }))
        ?.fingerprint;
    });
    const record = await replay(condition.scenario, runtime, { probe, chaos: condition.chaos });
    columns.push({ condition, probe, failure: unexplained(record, probe) });
    // A flow that fails as it is would fail alike under every condition.
    if (at === 0 && (!record.ok || probe.failedChecks.length > 0)) break;
  }

  const rows: CheckedSelector[] = [];
  for (const { use, action, bound, alternatives } of subjects.values()) {
    const trials = columns.map(({ probe }) => probe.trials.get(keyOf(use)));
    const counted = trials.filter((_, at) => !columns[at]?.condition.advisory);
    const holds = (some: typeof trials): boolean =>
      some.every((one) => !one || one.outcome === 'found');
    const verdict = holds(trials) ? 'held' : holds(counted) ? 'advice' : 'broke';
    const file = portablePath(target.root, path.resolve(use.at.file));
    const written = (await selectors.find(file, use.at.line, use.selector).catch(unlessUserError))
      ?.selector;
    const values = written && tokenValues(written, bound);
    const heldIn = (some: typeof trials): RankedSelector[] =>
      alternatives
        .filter(
          (one) =>
            one.grade !== 'fragile' && some.every((trial) => trial?.held.includes(one) ?? true),
        )
        .flatMap(({ selector, grade, reason }) => {
          const asWritten = values && withTokens(selector, values);
          return asWritten && !isSameSelector(asWritten, written)
            ? [{ selector: asWritten, grade, reason }]
            : [];
        });
    const [best = null] =
      verdict === 'held'
        ? []
        : [...heldIn(trials), ...(verdict === 'broke' ? heldIn(counted) : [])];
    rows.push({
      file,
      line: use.at.line,
      action,
      selector: written ?? use.selector,
      grade: gradeSelector(use.selector).grade,
      cells: trials.map((trial) => ({
        outcome: trial?.outcome ?? 'not reached',
        waitedSeconds: trial?.waitedSeconds ?? 0,
        timeoutSeconds: trial?.timeoutSeconds ?? 0,
      })),
      verdict,
      best,
    });
  }

  const check = masker.data({
    scenario: scenario.name,
    file: portablePath(target.root, path.resolve(scenario.at.file)),
    checkedAt: epochSeconds(),
    ok:
      rows.every(({ verdict }) => verdict !== 'broke') &&
      columns.every(({ condition, failure }) => failure === null || condition.advisory),
    conditions: columns.map(({ condition: { name, description, advisory }, failure }) => ({
      name,
      description,
      advisory,
      failure,
    })),
    selectors: rows,
  });
  await history.saveCheck(target.name, key, Masker.serialise(check, JSON.stringify));
  return check;
}

/** The edit that puts the best selector in. */
export async function swapEdit(
  row: CheckedSelector,
  selectors: ProjectSelectors,
): Promise<FileEdit> {
  if (!row.best) throw new UserError('No other selector held under every condition.');
  return selectors.replace(
    await selectors.find(row.file, row.line, row.selector),
    row.best.selector,
  );
}

function unexplained(
  record: ScenarioRecord,
  { failedChecks: [first], trials }: Probe,
): string | null {
  if (first) return `${first.use ? `Line ${first.use.at.line}: ` : ''}${gist(first.reason)}`;
  if (record.ok) return null;
  const isExplained =
    [...trials.values()].at(-1)?.outcome !== 'found' &&
    record.steps.some(
      ({ culprit, reason }) =>
        (culprit && culprit.problem !== 'unfit') || reason?.includes('another element'),
    );
  const { line, reason } = failureOf(record);
  return isExplained ? null : `Line ${line}: ${gist(reason)}`;
}

function unlessUserError(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
}

// One row for each use of a selector: how it fared under each condition, and what could replace it.
import path from 'node:path';
import { portablePath } from '../../../base/files.ts';
import { gradeSelector } from '../../../language/element/ranking/grade.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import { isSameSelector } from '../../../language/element/selector.ts';
import { tokenValues, withTokens } from '../../../language/scenario/editing/selector-sites.ts';
import type { ProjectSelectors } from '../../../project/project-selectors.ts';
import type { Condition } from './conditions.ts';
import type { Diagnosis } from './diagnosis.ts';
import { type Probe, unlessUserError } from './probe.ts';
import type { Cell, CheckedSelector } from './result.ts';
import { keyOf, type Subject } from './subjects.ts';

const BROKEN: Cell['outcome'][] = ['missing', 'ambiguous', 'another element'];

export interface Column {
  condition: Condition;
  probe: Probe;
  diagnosis: Diagnosis;
}

function cellOf(key: string, { probe, diagnosis }: Column): Cell {
  const { waitedSeconds = 0, timeoutSeconds = 0 } = probe.trials.get(key) ?? {};
  const cell = (outcome: Cell['outcome']): Cell => ({ outcome, waitedSeconds, timeoutSeconds });
  const stumble = probe.trace.visits
    .flatMap(({ stumbles }) => stumbles)
    .find(({ uses }) => uses.some((use) => keyOf(use) === key));
  if (!stumble) return cell(probe.trials.has(key) ? 'found' : 'not reached');
  const cause = diagnosis.causes.get(stumble);
  if (cause === 'selector') return cell(stumble.match ?? 'missing');
  if (cause === 'late') return { ...cell('late'), lateSeconds: stumble.lateSeconds };
  return cell(cause === 'layout' ? 'not shown' : cause ? 'failed' : 'not judged');
}

export async function rowOf(
  { use, action, bound, alternatives, isReworded }: Subject,
  columns: Column[],
  root: string,
  selectors: ProjectSelectors,
): Promise<CheckedSelector> {
  const tried = columns.map((column) => ({
    cell: cellOf(keyOf(use), column),
    held: column.probe.trials.get(keyOf(use))?.held ?? [],
    counts: !column.condition.advisory,
  }));
  const counted = tried.filter(({ counts }) => counts);
  const breaks = (some: typeof tried): boolean =>
    some.some(({ cell }) => BROKEN.includes(cell.outcome));
  const isProven = counted.every(({ cell }) => cell.outcome === 'found');
  const verdict = breaks(counted)
    ? 'broke'
    : breaks(tried)
      ? 'advice'
      : isProven
        ? 'held'
        : 'unproven';

  const file = portablePath(root, path.resolve(use.at.file));
  const written = (await selectors.find(file, use.at.line, use.selector).catch(unlessUserError))
    ?.selector;
  const values = written && tokenValues(written, bound);
  const heldIn = (some: typeof tried): RankedSelector[] => {
    const judged = some.filter(({ cell }) => ['found', ...BROKEN].includes(cell.outcome));
    return alternatives
      .filter((one) => one.grade !== 'fragile' && judged.every(({ held }) => held.includes(one)))
      .flatMap(({ selector, grade, reason }) => {
        const asWritten = values && withTokens(selector, values);
        return asWritten && !isSameSelector(asWritten, written)
          ? [{ selector: asWritten, grade, reason }]
          : [];
      });
  };
  const [best = null] =
    breaks(tried) && !isReworded
      ? [...heldIn(tried), ...(verdict === 'broke' ? heldIn(counted) : [])]
      : [];
  const advice = isReworded
    ? 'Its words have changed. After a run, `reins repair` shows the change for you to accept.'
    : columns.length > 1 && use.selector.id === undefined
      ? 'No other selector held everywhere. Give the element a test id.'
      : undefined;
  return {
    file,
    line: use.at.line,
    action,
    selector: written ?? use.selector,
    grade: gradeSelector(use.selector).grade,
    cells: tried.map(({ cell }) => cell),
    verdict,
    best,
    advice: breaks(tried) && !best ? advice : undefined,
  };
}

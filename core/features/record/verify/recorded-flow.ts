// Which step of a flow is which recorded one, through the edits that leave its meaning alone.
import { diffArrays } from 'diff';
import { orderlessKey } from '../../../language/element/selector.ts';
import { tokensIn } from '../../../language/steps/schema/tokens.ts';
import { openStep, type Step, withMainSelector } from '../../../language/steps/step.ts';
import type { Entry } from '../journal.ts';

/** For a step that was there before the recording, or that verifying added. */
export function unrecorded(step: Step): Entry {
  return { step, began: 0, ended: 0, log: [], isAside: true };
}

/** Whether it sends the app anything. */
export function acts(step: Step): boolean {
  return !openStep(step).definition.isCheck && !step.generate && !step.sleep;
}

type Likeness = (recorded: Step, written: Step) => boolean;

/** An entry for each step, or undefined once one has been added or changed by hand. */
export function alignedWith(steps: Step[], entries: Entry[]): Entry[] | undefined {
  // Unchanged steps are paired first, as any tap might be another one with a new selector.
  const paired = pair(steps, entries, [(a, b) => orderlessKey(a) === orderlessKey(b), isSameInput]);
  if (steps.some((step, at) => !paired[at] && acts(step))) return undefined;
  return steps.map((step, at) => {
    const entry = paired[at] ?? unrecorded(step);
    return { ...entry, step, given: entry.given ?? entry.step };
  });
}

/** The text that it enters, if any. */
export function typedBy(step: Step): string {
  const { args, definition } = openStep(step);
  return definition.typed?.(args) ?? '';
}

/** Whether a replay of that data row can be compared: it types what was recorded, and something was. */
export function isComparable(entries: Entry[], row: Record<string, unknown> = {}): boolean {
  const typesTheSame = ({ step, given = step }: Entry): boolean =>
    tokensIn(typedBy(step))
      .filter(({ namespace }) => namespace === 'row')
      .every(({ name }) =>
        [`\${row.${name}}`, String(row[name])].some((text) => typedBy(given).includes(text)),
      );
  const actions = entries.filter(({ step }) => acts(step));
  return (
    entries.every(typesTheSame) && (actions.length === 0 || actions.some(({ ended }) => ended > 0))
  );
}

/** Each likeness is tried on what the one before it has left between its pairs. */
function pair(
  steps: Step[],
  entries: Entry[],
  [comparator, ...looser]: Likeness[],
): (Entry | undefined)[] {
  if (!comparator) return steps.map(() => undefined);
  const paired: (Entry | undefined)[] = [];
  let [written, taken, gapStart] = [0, 0, 0];
  const closeGap = (): number =>
    paired.push(
      ...pair(steps.slice(paired.length, written), entries.slice(gapStart, taken), looser),
    );
  const recorded = entries.map(({ step }) => step);
  for (const { added, removed, count } of diffArrays(recorded, steps, { comparator })) {
    if (!added && !removed) {
      closeGap();
      paired.push(...entries.slice(taken, taken + count));
      gapStart = taken + count;
    }
    if (!removed) written += count;
    if (!added) taken += count;
  }
  closeGap();
  return paired;
}

/** Another selector, a longer timeout and a token in place of the text all mean the same input. */
function isSameInput(recorded: Step, written: Step): boolean {
  const [a, b] = [recorded, written].map((step) => {
    const { action, args, definition } = openStep(withMainSelector(step, {}));
    return { action, args, typed: definition.typed?.(args) };
  });
  if (!a || !b || a.action !== b.action || recorded.target !== written.target) return false;
  if (b.typed !== undefined) return a.typed === b.typed || tokensIn(b.typed).length > 0;
  return (
    orderlessKey(a.args) === orderlessKey(b.args) || tokensIn(JSON.stringify(b.args)).length > 0
  );
}

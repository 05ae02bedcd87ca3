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

/** An entry for each step, or undefined once one has been added or changed by hand. */
export function alignedWith(steps: Step[], entries: Entry[]): Entry[] | undefined {
  const aligned: Entry[] = [];
  let taken = 0;
  for (const { added, removed, count } of diffArrays(
    entries.map(({ step }) => step),
    steps,
    { comparator: isSameInput },
  )) {
    const own = removed ? [] : steps.slice(aligned.length, aligned.length + count);
    if (added && own.some(acts)) return undefined;
    aligned.push(
      ...own.map((step, at) =>
        added ? unrecorded(step) : { ...(entries[taken + at] as Entry), step },
      ),
    );
    if (!added) taken += count;
  }
  return aligned;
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

import { type Attempt, failedPart } from '../../../results/history/attempt.ts';
import type { FileEdit } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';

/** `unreached`: the replay failed before the step, so it says nothing of the edit. */
export type Verdict = 'kept' | 'failed' | 'unreached';

/** Saves the edit and runs the scenario again. The edit stays only if the step that failed now passes. */
export async function mend<Rerun extends Attempt>(
  root: string,
  edit: FileEdit,
  failed: Attempt,
  rerun: () => Promise<Rerun>,
): Promise<{ verdict: Verdict; rerun: Rerun }> {
  await saveEdit(root, edit);
  let verdict: Verdict | undefined;
  try {
    const again = await rerun();
    verdict = verdictOn(failed, again);
    return { verdict, rerun: again };
  } finally {
    if (verdict !== 'kept')
      await saveEdit(root, { ...edit, before: edit.after, after: edit.before });
  }
}

/** In a list of assertions only the one that failed counts, as the next may have a broken selector too. */
function verdictOn({ record: before }: Attempt, { record: after }: Attempt): Verdict {
  const { step, culprit } = failedPart(before);
  const [action, entry] = culprit?.path ?? [];
  const keptIf = (passes: boolean | undefined): Verdict =>
    passes === undefined ? 'unreached' : passes ? 'kept' : 'failed';
  if (!step) return keptIf(after.expect_results[Number(entry)]?.ok);
  const round = before.steps.filter(
    (one) => one.index < step.index && one.phase === step.phase,
  ).length;
  const again = after.steps.filter(({ phase }) => phase === step.phase)[round];
  if (again?.action !== step.action) return after.failure === null ? 'kept' : 'unreached';
  if (again.ok) return 'kept';
  if (action === 'assert') return keptIf(again.assertion_results[Number(entry)]?.ok === true);
  return keptIf(again.culprit !== undefined && again.culprit.path.join() !== culprit?.path.join());
}

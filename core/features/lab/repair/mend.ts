import { type Attempt, failedPart } from '../../../results/history/attempt.ts';
import type { FileEdit } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';

/** Saves the edit and runs the scenario again. The edit stays only if the step that failed now passes. */
export async function mend<Rerun extends Attempt>(
  root: string,
  edit: FileEdit,
  failed: Attempt,
  rerun: () => Promise<Rerun>,
): Promise<{ isKept: boolean; rerun: Rerun }> {
  await saveEdit(root, edit);
  let isKept = false;
  try {
    const again = await rerun();
    isKept = passesWhereItFailed(failed, again);
    return { isKept, rerun: again };
  } finally {
    if (!isKept) await saveEdit(root, { ...edit, before: edit.after, after: edit.before });
  }
}

/** In a list of assertions only the one that failed counts, as the next may have a broken selector too. */
function passesWhereItFailed({ record: before }: Attempt, { record: after }: Attempt): boolean {
  const { step, culprit } = failedPart(before);
  const [action, entry] = culprit?.path ?? [];
  if (!step) return after.expect_results[Number(entry)]?.ok === true;
  const round = before.steps.filter(
    (one) => one.index < step.index && one.phase === step.phase,
  ).length;
  const again = after.steps.filter(({ phase }) => phase === step.phase)[round];
  if (again?.action !== step.action) return after.failure === null;
  if (again.ok) return true;
  if (action === 'assert') return again.assertion_results[Number(entry)]?.ok === true;
  return again.culprit !== undefined && again.culprit.path.join() !== culprit?.path.join();
}

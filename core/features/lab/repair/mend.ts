import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { readUserFile, writeWhole } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { type Attempt, failedPart } from '../../../results/history/attempt.ts';
import type { FileEdit } from '../../../project/project-selectors.ts';

export async function saveEdit(root: string, { file, before, after }: FileEdit): Promise<void> {
  const full = path.resolve(root, file);
  const current = await readUserFile(full);
  if (current !== before) throw new UserError(`${file} changed just now, so Reins left it alone.`);
  await writeWhole(full, ((await hasByteOrderMark(full)) ? '\ufeff' : '') + after);
}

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

async function hasByteOrderMark(file: string): Promise<boolean> {
  return (await readFile(file, 'utf8')).startsWith('\ufeff');
}

import { hash } from 'node:crypto';
import { UserError } from '../../base/errors.ts';
import { portablePath, writeWhole } from '../../base/files.ts';
import type { Attempt } from '../../results/history/attempt.ts';
import { planApproval } from '../../results/reports/approval.ts';
import { assertionsOf } from '../../results/reports/outcome.ts';
import type { Approved } from './calls/runs.ts';

interface Request {
  actual: string;
  over?: string;
}

export async function approveCheck(
  root: string,
  attempt: Attempt,
  request: Request,
): Promise<Approved> {
  const { file, content, newer } = await approvalOf(root, attempt, request);
  if (!newer) await writeWhole(file, content);
  return { file: portablePath(root, file), newer };
}

/** The baseline or golden, if it is what that check saw already. */
export async function approvedFile(
  root: string,
  attempt: Attempt,
  request: Request,
): Promise<string | null> {
  const { file, isDone } = await approvalOf(root, attempt, request);
  return isDone ? portablePath(root, file) : null;
}

/** The baseline or golden that approving the check would write, and what stands in its way. */
export async function approvalOf(
  root: string,
  { directory, record }: Attempt,
  { actual, over }: Request,
): Promise<Approved & { content: Buffer; isDone?: boolean }> {
  const check = assertionsOf(record).find(
    ({ visual, golden }) => (visual ?? golden)?.actual === actual,
  );
  const alone = {
    ...record,
    steps: [],
    expect_results: check ? [{ ...check, line: record.line }] : [],
  };
  const plan = await planApproval({
    kind: check?.golden ? 'golden' : 'visual',
    all: false,
    directory,
    root,
    scenarios: [alone],
    destination: undefined,
  });
  const [copy] = plan.copies;
  if (!check || !copy)
    throw new UserError('That check did not fail, so there is nothing to approve.');
  const { file, content, newer, isDone } = copy;
  const version = hash('sha256', newer ?? '');
  if (!newer || version === over) return { file, content, isDone };
  const type = check.golden ? 'application/json' : 'image/png';
  return {
    file,
    content,
    newer: { version, content: new Blob([new Uint8Array(newer)], { type }) },
  };
}

import { explainError } from '../../base/errors.ts';
import type { StoredRun } from '../../engine/evidence/run-folder.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { warn } from './output.ts';

/** A history that is locked takes the run in later, so its failure only warns. */
export async function addToHistory(
  { manifest, directory }: StoredRun,
  root: string,
): Promise<void> {
  const history = new SqliteHistory(root, warn);
  await history.add(manifest, directory).catch((error: unknown) => warn(explainError(error)));
  await history.close();
}

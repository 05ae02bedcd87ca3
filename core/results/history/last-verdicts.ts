import type { Earlier } from '../../engine/run/failed-before.ts';
import type { History } from './history.ts';

/** What `--last-failed` selects by. */
export async function lastVerdicts(history: History, target: string): Promise<Earlier> {
  return {
    failedKeys: await history.lastFailed(target),
    ranAt: new Map(await history.lastRunAt(target)),
  };
}

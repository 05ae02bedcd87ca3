// The commands that read the history are to answer at once, so whatever only a flag needs is loaded on demand.
import path from 'node:path';
import { findConfig } from '../../project/config/find-config.ts';
import type { History } from '../../results/history/history.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { warn } from './output.ts';

/** Asks the project's history, or else one of the run folders under `folder`. */
export async function readHistory<Answer>(
  { folder, config }: { folder?: string; config?: string },
  ask: (history: History, root: string) => Promise<Answer>,
): Promise<Answer> {
  const root = await rootOf(config);
  const history =
    folder === undefined
      ? new SqliteHistory(root, warn)
      : await SqliteHistory.ofFolders(
          await (await import('./run-folders.ts')).runFoldersUnder(folder),
          warn,
        );
  return ask(history, root).finally(() => history.close());
}

async function rootOf(config: string | undefined): Promise<string> {
  if (config) return (await (await import('./stored-runs.ts')).findRunsPlace({ config })).root;
  const found = findConfig(process.cwd());
  return found ? path.dirname(found) : process.cwd();
}

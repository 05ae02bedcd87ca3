// `flakiness` and `stats` are to answer at once, so whatever only a flag needs is loaded on demand.
import path from 'node:path';
import { findConfig } from '../config/find-config.ts';
import type { History } from '../history/history.ts';
import { SqliteHistory } from '../history/sqlite-history.ts';
import { warn } from './output.ts';

/** Asks the project's history, or else one of the run folders under `folder`. */
export async function readHistory<Answer>(
  { folder, config }: { folder?: string; config?: string },
  ask: (history: History) => Promise<Answer>,
): Promise<Answer> {
  const history =
    folder === undefined
      ? new SqliteHistory(await rootOf(config), warn)
      : await SqliteHistory.ofFolders(
          await (await import('./run-folders.ts')).runFoldersUnder(folder),
          warn,
        );
  return ask(history).finally(() => history.close());
}

async function rootOf(config: string | undefined): Promise<string> {
  if (config) return (await (await import('./stored-runs.ts')).findRunsPlace({ config })).root;
  const found = findConfig(process.cwd());
  return found ? path.dirname(found) : process.cwd();
}

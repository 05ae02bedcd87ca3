import Sqlite, { type Database } from 'better-sqlite3';
import { displayPath } from '../../base/files.ts';
import { messageOf } from '../../base/errors.ts';
import { readManifest } from '../../engine/evidence/run-folder.ts';
import { addRun } from './add-run.ts';
import type { Notify } from './history.ts';
import { tablesIn } from './sqlite-tables.ts';

/** Adds each run that can be read, and tells of the others. */
export async function addFolders(
  database: Database,
  root: string,
  directories: string[],
  notify: Notify,
): Promise<void> {
  for (const directory of directories) {
    try {
      await addRun(tablesIn(database, root), await readManifest(directory), directory);
    } catch (error) {
      const isOfDatabase =
        error instanceof Sqlite.SqliteError && !error.code.startsWith('SQLITE_CONSTRAINT');
      if (isOfDatabase) throw error;
      notify(`The run in ${displayPath(directory)} is left out: ${messageOf(error)}`);
    }
  }
}

/** A folder that is damaged, or a copy of a known run, is for `reins report` or `clean` to speak of. */
export async function addIfNew(database: Database, root: string, directory: string): Promise<void> {
  const manifest = await readManifest(directory).catch(() => undefined);
  if (manifest && !database.prepare('SELECT 1 FROM runs WHERE uuid = ?').get(manifest.uuid))
    await addFolders(database, root, [directory], () => undefined);
}

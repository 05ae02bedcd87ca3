// The runs that a history lacks, as it was locked when they ended, or they were killed just then.
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { portablePath, writeWhole } from '../../base/files.ts';
import { MANIFEST_NAME } from '../../project/run-files.ts';

const notesIn = (root: string): string => path.join(root, '.reins', 'unindexed');
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** A run outside `runs` would otherwise never be found again. */
export function noteUnindexed(root: string, directory: string): Promise<void> {
  return writeWhole(path.join(notesIn(root), crypto.randomUUID()), portablePath(root, directory));
}

export function hasUnindexed(root: string): boolean {
  return existsSync(notesIn(root));
}

/** `checked` holds the folders, from the project's, that need no second look. */
export async function indexLateRuns(
  database: Database,
  root: string,
  checked: Set<string>,
): Promise<void> {
  if (checked.size === 0)
    for (const folder of database.prepare<[], string>('SELECT directory FROM runs').pluck().all())
      checked.add(folder);
  const notes = (await namesIn(notesIn(root))).map((name) => path.join(notesIn(root), name));
  const late = [
    ...(await namesIn(path.join(root, 'runs')))
      .map((name) => `runs/${name}`)
      .filter((folder) => /^runs\/\d{8}-\d{6}(-\d+)?$/.test(folder) && !checked.has(folder)),
    ...(await Promise.all(notes.map((note) => readFile(note, 'utf8').catch(() => '')))),
  ].filter((folder) => folder && existsSync(path.resolve(root, folder, MANIFEST_NAME)));
  for (const folder of late) {
    await (await import('./add-folders.ts')).addIfNew(database, root, path.resolve(root, folder));
    checked.add(folder);
  }
  for (const note of notes) await rm(note, { force: true });
}

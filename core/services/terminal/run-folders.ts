import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { displayPath, fileError } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { MANIFEST_NAME } from '../../engine/evidence/run-folder.ts';

/** At any depth and under any name, as CI servers nest and rename what they keep. Never none. */
export async function runFoldersUnder(folder: string): Promise<string[]> {
  const found = await search(path.resolve(folder));
  if (found.length > 0) return found.sort();
  throw new UserError(
    `There is no finished run under ${displayPath(path.resolve(folder))}.`,
    '`reins run` to make one; unzip runs that are archived',
  );
}

async function search(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError('read', folder, error);
  });
  if (entries.some(({ name }) => name === MANIFEST_NAME)) return [folder];
  const found = [];
  for (const entry of entries) {
    if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
      found.push(...(await search(path.join(folder, entry.name))));
  }
  return found;
}

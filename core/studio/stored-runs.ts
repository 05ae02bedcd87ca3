import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../element/errors.ts';
import type { Manifest } from '../evidence/manifest.ts';
import type { History } from '../history/history.ts';

const MEDIA_TYPES: Record<string, string> = {
  '.jpeg': 'image/jpeg',
  '.png': 'image/png',
  '.json': 'application/json',
};

export async function storedRun(
  history: History,
  uuid: string,
): Promise<{ manifest: Manifest; directory: string }> {
  const run = await history.get(uuid);
  if (!run) throw new UserError("That run is not in this project's history.");
  return run;
}

export async function storedArtifact(history: History, uuid: string, name: string): Promise<Blob> {
  const { directory } = await storedRun(history, uuid);
  const file = path.resolve(directory, name);
  // A manifest from elsewhere could name any file on this machine.
  if (!file.startsWith(directory + path.sep))
    throw new UserError(`${name} is not in the run's folder.`);
  const content = await readFile(file).catch(() => {
    throw new UserError(`This run's folder no longer holds ${name}.`);
  });
  return new Blob([content], { type: MEDIA_TYPES[path.extname(file)] ?? 'text/plain' });
}

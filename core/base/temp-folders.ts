// Temporary folders are named after their process, so that those of a killed one can be told.
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { isAlive } from './processes.ts';

/** Containers may share the folder, and each counts its processes from 1. */
const prefix = (): string => `reins-on-${hostname().slice(0, 20)}~`;
/** A program's helpers may still write while they end. */
export const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

export function newTempFolder(purpose: string): Promise<string> {
  return mkdtemp(path.join(tmpdir(), `${prefix()}${process.pid}-${purpose}-`));
}

/** Removes what killed processes have left. Another user's cannot be removed, and stays. */
export async function sweepTempFolders(): Promise<void> {
  const own = prefix();
  for (const name of await readdir(tmpdir()).catch(() => []))
    if (name.startsWith(own) && !isAlive(parseInt(name.slice(own.length))))
      await rm(path.join(tmpdir(), name), REMOVAL).catch(() => undefined);
}

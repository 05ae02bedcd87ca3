// The temporary folders of browsers. Each is named after the process that started its browser.
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isAlive } from '../../../base/processes.ts';

const PREFIX = 'reins-browser-';
/** A browser's helpers may still write while they end. */
export const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

export function newProfile(): Promise<string> {
  return mkdtemp(path.join(tmpdir(), `${PREFIX}${process.pid}-`));
}

/** Those that a killed process has left. Another user's cannot be removed, and stay. */
export async function sweepProfiles(): Promise<void> {
  for (const name of await readdir(tmpdir()))
    if (name.startsWith(PREFIX) && !isAlive(parseInt(name.slice(PREFIX.length))))
      await rm(path.join(tmpdir(), name), REMOVAL).catch(() => undefined);
}

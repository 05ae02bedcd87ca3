// Windows refuses to rename a file while a virus scanner, an indexer or another reader has it or
// its target open. graceful-fs gives up where the target exists, which is the usual case here.
import { renameSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';

const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

function pauseAfter(error: unknown, attempt: number): number {
  const { code = '' } = error as NodeJS.ErrnoException;
  const isHeld = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(code);
  const pause = PAUSES_MS[attempt];
  if (!isHeld || pause === undefined) throw error;
  return pause;
}

export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      await delay(pauseAfter(error, attempt));
    }
  }
}

export function renameWhenFreeSync(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      return renameSync(from, to);
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseAfter(error, attempt));
    }
  }
}

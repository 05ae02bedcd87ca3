import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isAlive } from '../../base/processes.ts';
import { UserError } from '../../base/errors.ts';

/** Outlasts the 10 s after which the lock of a process that was killed counts as stale. */
const RETRIES = { retries: 80, minTimeout: 10, maxTimeout: 200 };

/** A device obeys one automation server, so a second Reins would break the first. Gives the release. */
export async function holdDevice(id: string, name: string): Promise<() => void> {
  const digest = createHash('sha256').update(id).digest('hex').slice(0, 16);
  const file = path.join(tmpdir(), `reins-device-${digest}.lock`);
  const isStudio = 'electron' in process.versions && !process.env.ELECTRON_RUN_AS_NODE;
  const own =
    isStudio || process.argv[2] === 'open' ? 'the Studio' : `\`reins ${process.argv[2] ?? 'run'}\``;
  // Loading it hooks the process's signals, which only a command that uses a device should do.
  const { default: lockfile } = await import('proper-lockfile');
  // The lock goes stale by time, so it guards only the claim. A holder that is paused keeps its
  // device, and one that is killed frees it at once.
  const unlock = await lockfile.lock(file, { realpath: false, retries: RETRIES });
  try {
    const [pid, holder] = (await readFile(file, 'utf8').catch(() => '')).split('\n');
    if (isAlive(Number(pid)))
      throw new UserError(
        `${name} is held by ${holder} (process ${pid}).`,
        holder === 'the Studio'
          ? 'Release the device in the Studio, or use another'
          : holder === '`reins device`'
            ? '`reins device stop` in its project, or use another device'
            : 'wait for it to end, or use another device',
      );
    await rm(file, { force: true });
    await writeFile(file, `${process.pid}\n${own}`, { flag: 'wx' });
    return () => rmSync(file, { force: true });
  } finally {
    await unlock();
  }
}

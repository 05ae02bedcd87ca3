import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isAlive } from '../../base/processes.ts';
import { UserError } from '../../base/errors.ts';

/** A device obeys one automation server, so a second Reins would break the first. Gives the release. */
export function holdDevice(id: string, name: string): () => void {
  const digest = createHash('sha256').update(id).digest('hex').slice(0, 16);
  const file = path.join(tmpdir(), `reins-device-${digest}.lock`);
  const isStudio = 'electron' in process.versions && !process.env.ELECTRON_RUN_AS_NODE;
  const own =
    isStudio || process.argv[2] === 'open' ? 'the Studio' : `\`reins ${process.argv[2] ?? 'run'}\``;
  for (;;) {
    try {
      writeFileSync(file, `${process.pid}\n${own}`, { flag: 'wx' });
      return () => rmSync(file, { force: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const [pid, holder] = readFileSync(file, 'utf8').split('\n');
    if (isAlive(Number(pid)))
      throw new UserError(
        `${name} is held by ${holder} (process ${pid}).`,
        holder === 'the Studio'
          ? 'Release the device in the Studio, or use another'
          : holder === '`reins device`'
            ? '`reins device stop` in its project, or use another device'
            : 'wait for it to end, or use another device',
      );
    rmSync(file, { force: true });
  }
}

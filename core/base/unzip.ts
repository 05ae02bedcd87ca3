import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openPromise, type Entry } from 'yauzl';
import { messageOf, UserError } from './errors.ts';
import { OWNER_ONLY } from './files.ts';

export const MOST_UNPACKED_BYTES = 4 * 1024 ** 3;
export const MOST_BUNDLED_FILES = 100_000;
const HIGHEST_RATIO = 200;
const [KIND_MASK, SYMBOLIC_LINK] = [0o170000, 0o120000];

function checkBundled({
  fileName,
  externalFileAttributes,
  uncompressedSize,
  compressedSize,
}: Entry): void {
  if (((externalFileAttributes >>> 16) & KIND_MASK) === SYMBOLIC_LINK)
    throw new Error(`${fileName} is a symbolic link`);
  if (uncompressedSize > compressedSize * HIGHEST_RATIO)
    throw new Error(`${fileName} is packed tighter than the limit of ${HIGHEST_RATIO}:1`);
}

/**
 * The library refuses a name that leads out of the folder, and an entry larger than it declares. A
 * `bundle` has more rules than a run, whose trees and logs may well pack tightly. `spent` counts
 * against the limit: the bytes that the same job has unpacked before. Gives the new sum.
 */
export async function unzip(
  file: string,
  folder: string,
  kind: 'run' | 'bundle' = 'run',
  name = path.basename(file),
  spent = 0,
): Promise<number> {
  try {
    const zip = await openPromise(file, { autoClose: false });
    try {
      if (kind === 'bundle' && zip.entryCount > MOST_BUNDLED_FILES)
        throw new Error('it is over the limit of 100,000 entries');
      const entries = await Array.fromAsync(zip.eachEntry());
      const total = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, spent);
      if (total > MOST_UNPACKED_BYTES) throw new Error('unpacked, it is over the limit of 4 GiB');
      if (kind === 'bundle') entries.forEach(checkBundled);
      await mkdir(folder, { recursive: true });
      for (const entry of entries.filter(({ fileName }) => !fileName.endsWith('/'))) {
        const destination = path.join(folder, entry.fileName);
        await mkdir(path.dirname(destination), { recursive: true });
        await pipeline(
          await zip.openReadStreamPromise(entry),
          createWriteStream(destination, { mode: OWNER_ONLY.file }),
        );
      }
      return total;
    } finally {
      zip.close();
    }
  } catch (error) {
    const cause = /central directory/i.test(messageOf(error))
      ? 'it is not a zip, or is cut short'
      : messageOf(error);
    throw new UserError(`Cannot import ${name}: ${cause}.`);
  }
}

import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../base/errors.ts';
import { listRunFiles } from '../../engine/evidence/run-folder.ts';
import { unzip } from '../../base/unzip.ts';
import { requireInside, type Storage } from './storage.ts';

export const MOST_SENT_BYTES = 1024 ** 3;

type Bytes = AsyncIterable<Uint8Array>;

export function tooLarge(name: string): UserError {
  return new UserError(`${name} is over the limit of 1 GiB.`);
}

/** Gives the SHA-256 of what it wrote. */
export async function saveStream(content: Bytes, file: string, name: string): Promise<string> {
  const digest = createHash('sha256');
  let size = 0;
  async function* metered(): Bytes {
    for await (const chunk of content) {
      if ((size += chunk.length) > MOST_SENT_BYTES) throw tooLarge(name);
      digest.update(chunk);
      yield chunk;
    }
  }
  await pipeline(metered, createWriteStream(file));
  return digest.digest('hex');
}

export async function hashOfFile(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}

export async function unzipStream(
  content: Bytes,
  folder: string,
  kind: 'run' | 'bundle',
): Promise<void> {
  const file = `${folder}.${randomUUID()}.zip`;
  await mkdir(path.dirname(file), { recursive: true });
  await saveStream(content, file, 'The archive')
    .then(() => unzip(file, folder, kind, 'the archive'))
    .finally(() => rm(file, { force: true }));
}

/** Where a run's copy starts in the evidence store, with a slash at its end. */
export function copyPrefix(prefix: string | undefined, name: string): string {
  return prefix
    ? `${requireInside(prefix.replace(/\/$/, ''), 'The evidence prefix')}/${name}/`
    : `${name}/`;
}

export async function copyFolder(folder: string, storage: Storage, prefix: string): Promise<void> {
  for (const name of await listRunFiles(folder))
    await storage.put(prefix + name, path.join(folder, name));
}

import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { fileError, OWNER_ONLY } from '../../base/files.ts';
import { renameWhenFree } from '../../base/rename.ts';
import { listRunFiles, readManifest } from '../../engine/evidence/run-folder.ts';

const ALREADY_COMPRESSED = /\.(jpeg|png|mp4)$/;

/** Zips the run's folder under one `<runId>/`, whole or not at all. */
export async function zipRun(directory: string, file: string): Promise<void> {
  const { runId } = await readManifest(directory);
  const names = (await listRunFiles(directory)).filter(
    (name) => path.resolve(directory, name) !== path.resolve(file),
  );
  const partial = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    const zip = new ZipFile();
    const output = createWriteStream(partial, { mode: OWNER_ONLY.file });
    zip.on('error', (error: Error) => output.destroy(error));
    const written = pipeline(zip.outputStream, output);
    for (const name of names) {
      zip.addFile(path.join(directory, name), `${runId}/${name}`, {
        compress: !ALREADY_COMPRESSED.test(name),
      });
    }
    zip.end();
    await written;
    await renameWhenFree(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw fileError('write', file, error);
  }
}

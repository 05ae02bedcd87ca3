// A project as the server knows it: paths, each with the hash of its content.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, mkdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { isInside, portablePath, realPlace } from '../../../base/files.ts';
import { findScenarioFiles } from '../../../project/scenario-files.ts';
import { UserError } from '../../../base/errors.ts';
import { MOST_BUNDLED_FILES, MOST_UNPACKED_BYTES } from '../../../base/unzip.ts';
import type { Files } from '../page-calls.ts';
import { requireInside } from '../../../services/storage/storage.ts';
import {
  hashOfFile,
  MOST_SENT_BYTES,
  saveStream,
  tooLarge,
} from '../../../services/storage/transfer.ts';

/** What holds secrets, or is made on the spot. */
const NEVER_SHARED = /(^|\/)(\.env[^/]*|\.git|\.reins|node_modules|__MACOSX)(\/|$)|^runs\//;

export function hashOfFiles(files: Files): string {
  const lines = Object.entries(files).map(
    ([name, file]) => `${file.hash} ${file.isProgram ? 'x' : '-'} ${name}`,
  );
  return hash('sha256', lines.sort().join('\n'));
}

export function checkFiles(files: Files): Files {
  const entries = Object.entries(files);
  if (entries.length > MOST_BUNDLED_FILES)
    throw new UserError('The project is over the limit of 100,000 files.');
  if (entries.reduce((sum, [, { size }]) => sum + size, 0) > MOST_UNPACKED_BYTES)
    throw new UserError('The project is over the limit of 4 GiB.');
  for (const [name, { size }] of entries) if (size > MOST_SENT_BYTES) throw tooLarge(name);
  for (const [name] of entries) requireInside(name, 'The file');
  return files;
}

/** `names` are from the folder, with forward slashes. */
export async function describeFiles(folder: string, names: string[]): Promise<Files> {
  const entries = [];
  for (const name of names.filter((one) => !NEVER_SHARED.test(one))) {
    const file = path.join(folder, name);
    const { size, mode } = await stat(file);
    entries.push([
      name,
      { hash: await hashOfFile(file), size, isProgram: (mode & 0o100) > 0 || undefined },
    ] as const);
  }
  return checkFiles(Object.fromEntries(entries));
}

/** Links are left out of a project, and no scenario may be lost with them. */
export async function refuseLinkedScenarios(root: string, sources: string[]): Promise<void> {
  const found = await findScenarioFiles(
    sources.filter((source) => existsSync(source) && isInside(root, path.dirname(source))),
  );
  const linked = found
    .map((file) => portablePath(root, file))
    .find((name) => realPlace(path.join(root, name)) !== path.join(realPlace(root), name));
  if (linked !== undefined)
    throw new UserError(
      `${linked} is reached by a symbolic link, and a server takes no links.`,
      'put the files themselves there',
    );
}

/** Each file must have its hash, so nothing that was put in its place later is ever used. */
export async function writeFiles(
  files: Files,
  folder: string,
  read: (hash: string) => Promise<AsyncIterable<Uint8Array>>,
): Promise<void> {
  for (const [name, { hash: wanted, size, isProgram }] of Object.entries(checkFiles(files))) {
    const file = path.join(folder, name);
    await mkdir(path.dirname(file), { recursive: true });
    const found = await saveStream(await read(wanted), file, name);
    if (found !== wanted || (await stat(file)).size !== size)
      throw new UserError(`${name} is not the file that was announced.`, 'send it again');
    if (isProgram) await chmod(file, 0o755);
  }
}

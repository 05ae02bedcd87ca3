import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { getSystemErrorMessage } from 'node:util';
import { messageOf, UserError } from './errors.ts';
import { renameWhenFree } from './rename.ts';
import { MAX_FILE_BYTES } from './limits.ts';

/** For a refusal by the file system: what was tried, and the system's reason. */
export function fileError(attempt: string, file: string, error: unknown): UserError {
  const { errno } = error as NodeJS.ErrnoException;
  const reason = errno === undefined ? messageOf(error) : getSystemErrorMessage(errno);
  return new UserError(`Cannot ${attempt} ${displayPath(file)}: ${reason}.`);
}

export async function readUserFile(file: string): Promise<string> {
  return readUserFileSync(file);
}

export function readUserFileSync(file: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= MAX_FILE_BYTES) bytes = readFileSync(file);
  } catch (error) {
    throw fileError('read', file, error);
  }
  if (!bytes) throw new UserError(`${displayPath(file)} is over the limit of 10 MB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r(?!\n)/g, '\n');
  } catch {
    throw new UserError(`${displayPath(file)} is not UTF-8 text.`, 'save it as UTF-8');
  }
}

/** Writes the file whole or not at all. */
export async function writeWhole(
  file: string,
  content: string | Uint8Array,
  mode?: number,
): Promise<void> {
  const destination = await realpath(file).catch(() => file);
  const partial = `${destination}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    await mkdir(path.dirname(destination), { recursive: true });
    await writeFile(partial, content, { mode });
    await renameWhenFree(partial, destination);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw fileError('write', file, error);
  }
}

/** From `root` with forward slashes, so that it reads the same on every system. */
export function portablePath(root: string, file: string): string {
  return path.relative(root, file).split(path.sep).join('/');
}

/** Relative when the file is below the working directory. */
export function displayPath(file: string): string {
  const relative = path.relative(process.cwd(), file);
  return relative.startsWith('..') ? path.resolve(file) : relative || '.';
}

/** Where the file is once symbolic links are followed. It need not exist. */
export function realPlace(file: string): string {
  const full = path.resolve(file);
  if (existsSync(full)) return realpathSync(full);
  return path.dirname(full) === full
    ? full
    : path.join(realPlace(path.dirname(full)), path.basename(full));
}

export function isInside(directory: string, file: string): boolean {
  const way = path.relative(realPlace(directory), realPlace(file));
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** The file, which has to lie in that directory. `place` is what the user calls the directory. */
export function confined(directory: string, file: string, place: string): string {
  if (isInside(directory, file)) return file;
  throw new UserError(`${displayPath(file)} lies outside ${place}, ${path.resolve(directory)}.`);
}

/** A name that every file system takes. */
export function slug(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

export const OWNER_ONLY = { folder: 0o700, file: 0o600 };

import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import { displayPath, fileError } from '../../../base/files.ts';
import { outputOf } from '../../../base/programs.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import { MAX_FILE_BYTES } from '../../../base/limits.ts';
import { type ChangedFile, readDiff } from './read-diff.ts';

const LONGEST_OUTPUT = 500 * 1024 * 1024;
/** The user's Git config must neither change the format nor hide a change. */
// prettier-ignore
const PLAIN_DIFF = [
  '--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/',
  '--submodule=short', '--ignore-submodules=none', '--find-renames', '--unified=0',
];
/** `A..B`, `A...B`, `A^!` and `A^-` compare commits. One revision is compared with the working tree. */
const BETWEEN_COMMITS = /\.\.|\^[!@-]/;

export async function gitChanges(repository: string, range: string): Promise<ChangedFile[]> {
  if (!/^[^-]/.test(range))
    throw new UserError(`"${range}" is not a range of commits.`, '--range main...HEAD');
  const top = (await git(repository, 'rev-parse', '--show-toplevel')).replace(/\r?\n$/, '');
  const changes = readDiff(await git(top, 'diff', ...PLAIN_DIFF, range, '--'), "Git's diff");
  if (BETWEEN_COMMITS.test(range)) return changes;
  const untracked = await git(top, 'ls-files', '--others', '--exclude-standard', '-z');
  for (const file of untracked.split('\0').filter(Boolean))
    changes.push({ file, lines: await linesOf(path.join(top, file)) });
  return changes;
}

async function git(directory: string, ...args: string[]): Promise<string> {
  try {
    const options = { maxBuffer: LONGEST_OUTPUT };
    return await outputOf('git', ['-C', directory, ...args], options);
  } catch (error) {
    const { stderr, code } = error as { stderr?: string; code?: unknown };
    if (code === 'ENOENT') throw new UserError('Git is not installed.', '--diff with a saved diff');
    const reason = stderr?.trim() ? stderr.trim() : messageOf(error);
    throw new UserError(`Git failed in ${displayPath(path.resolve(directory))}: ${reason}`);
  }
}

/** None for a link, a nested repository, or a file that is huge or, by Git's own test, binary. */
async function linesOf(file: string): Promise<string[]> {
  try {
    const entry = await lstat(file);
    if (!entry.isFile() || entry.size > MAX_FILE_BYTES) return [];
    const text = await readFile(file, 'utf8');
    return text.includes('\0') ? [] : text.split('\n');
  } catch (error) {
    throw fileError('read', file, error);
  }
}

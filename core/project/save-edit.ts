import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { readUserFile, writeWhole } from '../base/files.ts';
import { UserError } from '../base/errors.ts';
import type { FileEdit } from './project-selectors.ts';

export async function saveEdit(root: string, { file, before, after }: FileEdit): Promise<void> {
  const full = path.resolve(root, file);
  const current = await readUserFile(full);
  if (current !== before) throw new UserError(`${file} changed just now, so Reins left it alone.`);
  await writeWhole(full, ((await hasByteOrderMark(full)) ? '\ufeff' : '') + after);
}

async function hasByteOrderMark(file: string): Promise<boolean> {
  return (await readFile(file, 'utf8')).startsWith('\ufeff');
}

import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { displayPath, writeWhole } from '../../../base/files.ts';

type Files = Record<string, string>;

/** Git may have changed the ends of its lines. */
const holds = (file: string, text: string): boolean =>
  existsSync(file) &&
  readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === text.replaceAll('\r\n', '\n');

/** The folder's other tests share them, and someone may have changed them. */
export function refuseOtherHelpers(
  folder: string,
  helpers: Files,
  remedy = '--force to replace it',
): void {
  for (const [name, text] of Object.entries(helpers)) {
    const file = path.resolve(folder, name);
    if (existsSync(file) && !holds(file, text))
      throw new UserError(
        `${displayPath(file)} exists, and is not what this version of Reins writes.`,
        remedy,
      );
  }
}

/** Gives the files that it wrote. */
export async function saveExport(output: string, code: string, helpers: Files): Promise<string[]> {
  if (Object.hasOwn(helpers, path.basename(output)))
    throw new UserError(
      `${path.basename(output)} is the name of a file of helpers.`,
      'another name',
    );
  const files = Object.entries(helpers)
    .map(([name, text]) => [path.resolve(path.dirname(output), name), text] as const)
    .filter(([file, text]) => !holds(file, text));
  files.unshift([path.resolve(output), code]);
  for (const [file, text] of files) await writeWhole(file, text);
  return files.map(([file]) => file);
}

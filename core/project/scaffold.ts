import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../base/files.ts';

export const CONFIG_HEADER =
  '# The apps under test. `reins run` replays the files in scenarios/ against a target.\n';

/** False when the file is there already; it is then left as it is. */
export async function createFile(file: string, text: string): Promise<boolean> {
  if (existsSync(file)) return false;
  await writeWhole(file, text);
  return true;
}

export function gitignoreOf(root: string): [file: string, text: string] {
  return [path.join(root, '.gitignore'), '/runs/\n.reins/\n.env\n'];
}

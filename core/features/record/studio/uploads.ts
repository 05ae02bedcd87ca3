import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { portablePath, writeWhole } from '../../../base/files.ts';
import type { Workspace } from '../../../services/studio/workspace.ts';

/** A recording keeps them beside its flow. `names` are their paths as that flow gives them. */
export async function keepUploads(
  files: File[],
  workspace: Workspace,
  isRecorded: boolean,
): Promise<{ paths: string[]; names: string[] }> {
  const { root } = workspace.requireProject();
  const home = path.dirname(path.resolve(root, workspace.requireFlow().file));
  const folder = isRecorded ? path.join(home, 'files') : path.join(root, '.reins', 'uploads');
  const paths = [];
  for (const file of files) paths.push(await keepUpload(file, folder));
  return { paths, names: paths.map((kept) => portablePath(home, kept)) };
}

/** Copies the file into the folder, and gives its path. A different file of that name is never replaced. */
async function keepUpload(file: File, folder: string): Promise<string> {
  const content = Buffer.from(await file.arrayBuffer());
  const name = file.name.split(/[/\\]/).at(-1)?.replace(/^\.*$/, 'file') ?? 'file';
  // The app sees the name, so it is the folder that is numbered.
  for (let count = 1; ; count++) {
    const place = path.join(folder, count > 1 ? String(count) : '', name);
    if (!existsSync(place)) await writeWhole(place, content);
    if (content.equals(await readFile(place))) return place;
  }
}

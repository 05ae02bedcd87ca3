import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { writeWhole } from '../../../base/files.ts';

/** Copies the file into the folder, and gives its path. A different file of that name is never replaced. */
export async function keepUpload(file: File, folder: string): Promise<string> {
  const content = Buffer.from(await file.arrayBuffer());
  const name = file.name.split(/[/\\]/).at(-1)?.replace(/^\.*$/, 'file') ?? 'file';
  // The app sees the name, so it is the folder that is numbered.
  for (let count = 1; ; count++) {
    const place = path.join(folder, count > 1 ? String(count) : '', name);
    if (!existsSync(place)) await writeWhole(place, content);
    if (content.equals(await readFile(place))) return place;
  }
}

import { join } from 'node:path';
import { unzip } from '../../core/base/unzip.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';

/** A project as that release left it. As a zip, it is safe from formatters and from `.gitignore`. */
export async function storedProject(release) {
  const folder = tempFolder({});
  await unzip(join(import.meta.dirname, `${release}.zip`), folder);
  return folder;
}

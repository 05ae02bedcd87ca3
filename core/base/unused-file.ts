import { existsSync } from 'node:fs';

/** The stem with the extension, and with a number between them where that file exists. */
export function unusedFile(stem: string, extension: string): string {
  let file = stem + extension;
  for (let count = 2; existsSync(file); count++) file = `${stem}-${count}${extension}`;
  return file;
}

import { lstat, rm } from 'node:fs/promises';
import path from 'node:path';
import { OWNER_ONLY, writeWhole } from '../../base/files.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { ctrfJson } from './ctrf.ts';
import { junitXml } from './junit.ts';
import { CTRF_NAME, HTML_DATA_FOLDER, JUNIT_NAME } from './names.ts';

/** Goes after the listener that stores the run's files, as it reads them. */
export function reportWriter(directory: string): RunListener {
  return (event) =>
    event.type === 'runFinished' ? writeReports(directory, event.manifest) : undefined;
}

export async function writeReports(directory: string, manifest: Manifest): Promise<void> {
  const write = async (name: string, content: string, mode?: number): Promise<void> => {
    const file = path.join(directory, name);
    // In a folder from elsewhere, a link of this name could lead to any file.
    if ((await lstat(file).catch(() => undefined))?.isSymbolicLink()) await rm(file);
    await writeWhole(file, content, mode);
  };
  // CI would read these as a verdict.
  if (!manifest.advisory) {
    await write(JUNIT_NAME, junitXml(manifest));
    await write(CTRF_NAME, ctrfJson(manifest));
  }
  await rm(path.join(directory, HTML_DATA_FOLDER), { recursive: true, force: true });
  const { htmlFiles } = await import('./html/page.ts');
  // These hold trees and requests, so they are as private as those.
  for await (const { name, content } of htmlFiles(directory, manifest))
    await write(name, content, OWNER_ONLY.file);
}

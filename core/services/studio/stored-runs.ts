import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Attempt } from '../../results/history/attempt.ts';
import { isInside } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { readRunFile } from '../../engine/evidence/run-folder.ts';
import type { History, Result, StoredAttempt } from '../../results/history/history.ts';
import { importRuns, withScratch } from '../../results/history/import-run.ts';
import { readActivity } from '../../results/reports/stored-evidence.ts';
import type { AppActivity } from '../../results/reports/viewer-data.ts';
import type { AttemptName } from './calls/runs.ts';
import { resolveFolder } from './locations.ts';
import type { OpenProject } from './open-project.ts';

const UNKNOWN_RUN = "That run is not in this project's history.";
const OTHERS_LISTED = 30;
const MEDIA_TYPES: Record<string, string> = {
  '.jpeg': 'image/jpeg',
  '.png': 'image/png',
  '.mp4': 'video/mp4',
  '.json': 'application/json',
};

export async function storedRun(
  history: History,
  uuid: string,
): Promise<{ manifest: Manifest; directory: string }> {
  const run = await history.get(uuid);
  if (!run) throw new UserError(UNKNOWN_RUN);
  return run;
}

export async function storedAttempt(
  history: History,
  { uuid, sid }: AttemptName,
): Promise<StoredAttempt> {
  const attempt = await history.attempt(uuid, sid);
  if (!attempt)
    throw new UserError(`That run has no scenario ${sid}, or is not in this project's history.`);
  return attempt;
}

export async function storedArtifact(history: History, uuid: string, name: string): Promise<Blob> {
  const directory = await history.directoryOf(uuid);
  if (directory === undefined) throw new UserError(UNKNOWN_RUN);
  return artifactIn(directory, name);
}

export async function artifactIn(directory: string, name: string): Promise<Blob> {
  const content = await readRunFile(directory, name).catch(() => {
    throw new UserError(`This run's folder no longer holds ${name}.`);
  });
  return new Blob([new Uint8Array(content)], {
    type: MEDIA_TYPES[path.extname(name)] ?? 'text/plain',
  });
}

export function activityOf({ directory, record }: Attempt): Promise<AppActivity> {
  return readActivity(directory, record);
}

export async function otherResults(history: History, name: AttemptName): Promise<Result[]> {
  const { key } = (await storedAttempt(history, name)).record;
  const versions = await history.series(0, { key });
  const results = await Promise.all(versions.map(({ id }) => history.results(id, OTHERS_LISTED)));
  return results
    .flat()
    .filter(({ runUuid, sid }) => runUuid !== name.uuid || sid !== name.sid)
    .sort((a, b) => b.startedAt - a.startedAt)
    .slice(0, OTHERS_LISTED);
}

export async function importInto(
  { root, history }: OpenProject,
  source: { path: string } | { files: { path: string; content: Blob }[] },
): Promise<{ uuid: string; count: number }> {
  const imported = await ('path' in source
    ? importRuns(resolveFolder(source.path), root, history)
    : withScratch(root, async (scratch) => {
        const files = source.files.map((file) => ({
          ...file,
          path: path.resolve(scratch, file.path),
        }));
        for (const file of files) {
          if (!isInside(scratch, file.path))
            throw new UserError('A file lies outside what was dropped.');
          await mkdir(path.dirname(file.path), { recursive: true });
          await writeFile(file.path, await file.content.bytes());
        }
        const [top = ''] = path.relative(scratch, files[0]?.path ?? '').split(path.sep);
        return importRuns(path.join(scratch, top), root, history);
      }));
  const { manifest } = imported.find((run) => !run.manifest.ok) ?? imported[0];
  return { uuid: manifest.uuid, count: imported.length };
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath, readUserFile } from '../../base/files.ts';
import { findConfig } from '../../project/project.ts';
import { JOURNAL_NAME } from '../../project/run-files.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { hasJournal } from '../../engine/evidence/journal.ts';
import {
  listRuns,
  MANIFEST_NAME,
  readManifest,
  type StoredRun,
} from '../../engine/evidence/run-folder.ts';
import { warn } from './output.ts';

export interface RunsOptions {
  runs?: string;
  config?: string;
}

export interface RunsPlace {
  root: string;
  runsDirectory: string;
}

/** Only the config's place matters, so a config with errors does not stand in the way. */
export async function findRunsPlace({ runs, config }: RunsOptions): Promise<RunsPlace> {
  if (config) await readUserFile(config);
  const file = config ?? findConfig(process.cwd());
  const root = path.resolve(file ? path.dirname(file) : '.');
  return { root, runsDirectory: runs ? path.resolve(runs) : path.join(root, 'runs') };
}

/** The folder that a run id, a folder or the manifest path that `run` prints stands for. */
export function folderOfRun(typed: string, { runsDirectory }: RunsPlace): string | undefined {
  const folder = path.basename(typed) === MANIFEST_NAME ? path.dirname(typed) : typed;
  return [path.resolve(runsDirectory, folder), path.resolve(folder)].find((directory) =>
    existsSync(path.join(directory, MANIFEST_NAME)),
  );
}

const recover = async (directory: string, { root }: RunsPlace): Promise<boolean> =>
  (await import('./killed-runs.ts')).recover(directory, root);

export async function recoverKilledRuns(place: RunsPlace): Promise<void> {
  for (const directory of await listRuns(place.runsDirectory, JOURNAL_NAME))
    if (!folderOfRun(directory, place))
      await recover(directory, place).catch((error: unknown) => warn(explainError(error)));
}

/** Newest first, and never none. A job that was killed must not get an older run for its own. */
export async function requireRuns(
  place: RunsPlace,
  wanted: 'newest' | 'all' = 'newest',
): Promise<[string, ...string[]]> {
  const { runsDirectory } = place;
  const [finished = ''] = await listRuns(runsDirectory);
  for (const directory of await listRuns(runsDirectory, JOURNAL_NAME))
    if (directory.localeCompare(finished, 'en', { numeric: true }) > 0)
      await recover(directory, place);
  if (wanted === 'all') await recoverKilledRuns(place);
  const [newest, ...older] = await listRuns(runsDirectory);
  if (newest) return [newest, ...older];
  throw new UserError(
    `There is no finished run in ${displayPath(runsDirectory)}.`,
    '`reins run` to make one, or --runs to look elsewhere',
  );
}

/** The named run, else the newest. */
export async function openRun(typed: string | undefined, place: RunsPlace): Promise<StoredRun> {
  if (typed !== undefined && !folderOfRun(typed, place)) {
    const unended = [path.resolve(place.runsDirectory, typed), path.resolve(typed)].find(
      hasJournal,
    );
    if (unended && !(await recover(unended, place)))
      throw new UserError(`${displayPath(unended)} is still being written.`);
  }
  const directory = typed === undefined ? (await requireRuns(place))[0] : folderOfRun(typed, place);
  if (directory) return { directory, manifest: await readManifest(directory) };
  const [inside] = await listRuns(typed ?? '').catch(() => []);
  throw new UserError(
    `${typed} is neither a run in ${displayPath(place.runsDirectory)} nor a folder with a ${MANIFEST_NAME}.`,
    inside && displayPath(inside),
  );
}

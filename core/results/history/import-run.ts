// Brings runs from elsewhere, such as CI's, into a project.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rm, rmdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { fileError, isInside } from '../../base/files.ts';
import { renameWhenFree } from '../../base/rename.ts';
import { UserError } from '../../base/errors.ts';
import {
  createRunFolder,
  listRunFiles,
  MANIFEST_NAME,
  readManifest,
  type StoredRun,
} from '../../engine/evidence/run-folder.ts';
import { unzip } from '../../base/unzip.ts';
import type { History } from './history.ts';

/** CI services wrap a run's folder in a few of their own. */
const DEEPEST = 4;

/** Gives the work an empty folder on the project's disk, from which runs can be moved. */
export async function withScratch<Result>(
  root: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(path.join(root, '.reins'), { recursive: true });
  const folder = await mkdtemp(path.join(root, '.reins', 'import-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Copies each run of a zip or a folder into `runs`, unless the history has it. Newest first. */
export function importRuns(
  source: string,
  root: string,
  history: History,
): Promise<[StoredRun, ...StoredRun[]]> {
  return withScratch(root, async (scratch) => {
    const found = await unpackRuns(source, scratch);
    // All are read first, so that a damaged one stops the import before it has begun.
    const runs = await Promise.all(
      found.map(async (directory) => ({ directory, manifest: await readManifest(directory) })),
    );
    const imported: StoredRun[] = [];
    for (const run of runs.sort((a, b) => b.manifest.started_at - a.manifest.started_at)) {
      const known = await history.directoryOf(run.manifest.uuid);
      const isKept = known !== undefined && existsSync(path.join(known, MANIFEST_NAME));
      const directory = isKept ? known : await settle(run, root, scratch);
      await history.add(run.manifest, directory);
      imported.push({ ...run, directory });
    }
    const [newest, ...older] = imported;
    if (newest) return [newest, ...older];
    throw new UserError(
      `${path.basename(source)} holds no run: there is no ${MANIFEST_NAME} in it.`,
      "a folder from CI's runs, or the zip of `reins run --zip`",
    );
  });
}

async function settle(
  { directory, manifest }: StoredRun,
  root: string,
  scratch: string,
): Promise<string> {
  const runs = path.join(root, 'runs');
  if (isInside(runs, directory)) return directory;
  const whole = await mkdtemp(path.join(scratch, 'run-'));
  for (const name of await listRunFiles(directory)) {
    await mkdir(path.dirname(path.join(whole, name)), { recursive: true });
    await (isInside(scratch, directory) ? renameWhenFree : copyFile)(
      path.join(directory, name),
      path.join(whole, name),
    );
  }
  const claimed = await createRunFolder(runs, new Date(manifest.started_at * 1000));
  await rmdir(claimed.directory);
  await renameWhenFree(whole, claimed.directory);
  return claimed.directory;
}

/** The folders of the runs. A CI service's download may hold the zips of runs in their place. */
async function unpackRuns(source: string, scratch: string): Promise<string[]> {
  const entry = await stat(source).catch((error: unknown) => {
    throw fileError('read', source, error);
  });
  const folder = entry.isDirectory() ? source : path.join(scratch, 'zip');
  let spent = entry.isDirectory() ? 0 : await unzip(source, folder);
  const { runs, zips } = await search(folder, DEEPEST);
  if (runs.length > 0) return runs;
  for (const [at, zip] of zips.entries()) {
    const inner = path.join(scratch, `inner-${at}`);
    spent = await unzip(zip, inner, 'run', path.basename(zip), spent);
    runs.push(...(await search(inner, DEEPEST)).runs);
  }
  return runs;
}

async function search(folder: string, depth: number): Promise<{ runs: string[]; zips: string[] }> {
  const all = await readdir(folder, { withFileTypes: true });
  const entries = all.filter(({ name }) => !/^(\.|node_modules$)/.test(name));
  const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
  if (files.includes(MANIFEST_NAME)) return { runs: [folder], zips: [] };
  const below = await Promise.all(
    entries
      .filter((entry) => depth > 0 && entry.isDirectory())
      .map(({ name }) => search(path.join(folder, name), depth - 1)),
  );
  const own = files.filter((name) => /\.zip$/i.test(name)).map((name) => path.join(folder, name));
  return {
    runs: below.flatMap(({ runs }) => runs),
    zips: [...own, ...below.flatMap(({ zips }) => zips)],
  };
}

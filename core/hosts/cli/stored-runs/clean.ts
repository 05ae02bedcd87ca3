import { rm } from 'node:fs/promises';
import { displayPath, fileError } from '../../../base/files.ts';
import { explainError } from '../../../base/errors.ts';
import { sweepTempFolders } from '../../../base/temp-folders.ts';
import { counted } from '../../../base/wording.ts';
import { listRuns, readManifest } from '../../../engine/evidence/run-folder.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import { say, warn } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  recoverKilledRuns,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';
import { FEATURES } from '../../features.ts';

export interface CleanOptions extends RunsOptions {
  keep: number;
  dryRun?: boolean;
  pending?: boolean;
}

export async function clean({ keep, dryRun, ...options }: CleanOptions): Promise<number> {
  const { root, runsDirectory } = await findRunsPlace(options);
  const sources = FEATURES.flatMap(({ pending }) => pending ?? []);
  if (options.pending)
    return Math.max(
      0,
      ...(await Promise.all(sources.map((one) => one.finish(root, { ...options, dryRun })))),
    );
  const unfinished = new Set((await Promise.all(sources.map((one) => one.runIds(root)))).flat());
  if (!dryRun) await Promise.all([recoverKilledRuns({ root, runsDirectory }), sweepTempFolders()]);
  const runs = await listRuns(runsDirectory);
  const history = new SqliteHistory(root, warn);
  const verb = dryRun ? 'Would delete' : 'Deleted';
  let deleted = 0;
  try {
    for (const directory of runs.slice(keep).reverse()) {
      // Without a manifest of ours, it may be another tool's folder.
      const manifest = await readManifest(directory).catch((error: unknown) =>
        warn(`${explainError(error)} Its folder is kept.`),
      );
      if (!manifest) continue;
      if (unfinished.has(manifest.runId)) {
        warn(
          `${displayPath(directory)} is kept until \`reins clean --pending\` has sent its undos.`,
        );
        continue;
      }
      if (!dryRun) {
        // A run that was copied here has yet to leave its verdicts.
        if (!(await history.get(manifest.uuid))) await history.add(manifest, directory);
        await rm(directory, { recursive: true }).catch((error: unknown) => {
          throw fileError('delete', directory, error);
        });
      }
      say(`${verb} ${displayPath(directory)}`);
      deleted++;
    }
  } finally {
    await history.close();
  }
  say(`${verb} ${deleted} of ${counted(runs.length, 'run')} in ${displayPath(runsDirectory)}.`);
  return 0;
}

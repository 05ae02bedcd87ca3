import path from 'node:path';
import { displayPath } from '../../../base/files.ts';
import { counted } from '../../../base/wording.ts';
import { MANIFEST_NAME, type StoredRun } from '../../../engine/evidence/run-folder.ts';
import { HTML_NAME } from '../../../results/reports/names.ts';
import { totalsOf, verdictOf } from '../../../engine/evidence/verdict.ts';
import { mergeShards } from '../../../results/reports/shards.ts';
import { addToHistory } from '../../../services/terminal/add-to-history.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';

export async function merge(
  [first, ...others]: [string, ...string[]],
  options: RunsOptions,
): Promise<number> {
  const place = await findRunsPlace(options);
  const shards: [StoredRun, ...StoredRun[]] = [await openRun(first, place)];
  for (const run of others) shards.push(await openRun(run, place));
  const { directory, manifest } = await mergeShards(shards, place.runsDirectory);

  await addToHistory({ directory, manifest }, place.root);
  say(`Report: ${displayPath(path.join(directory, HTML_NAME))}`);
  say(`${totalsOf(manifest)} in ${counted(shards.length, 'shard')}`);
  say(`${verdictOf(manifest)}  ${displayPath(path.join(directory, MANIFEST_NAME))}`);
  return manifest.ok ? 0 : 1;
}

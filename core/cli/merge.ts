import path from 'node:path';
import { displayPath } from '../config/files.ts';
import { counted } from '../element/wording.ts';
import { MANIFEST_NAME, type StoredRun } from '../evidence/run-folder.ts';
import { HTML_NAME } from '../report/names.ts';
import { totalsOf, verdictOf } from '../report/outcome.ts';
import { mergeShards } from '../report/shards.ts';
import { addToHistory } from './add-to-history.ts';
import { say } from './output.ts';
import { findRunsPlace, openRun, type RunsOptions } from './stored-runs.ts';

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

import path from 'node:path';
import { displayPath } from '../config/files.ts';
import { explainError } from '../element/errors.ts';
import { counted } from '../element/wording.ts';
import { MANIFEST_NAME, type StoredRun } from '../evidence/run-folder.ts';
import { SqliteHistory } from '../history/sqlite-history.ts';
import { HTML_NAME } from '../report/names.ts';
import { totalsOf, verdictOf } from '../report/outcome.ts';
import { mergeShards } from '../report/shards.ts';
import { say, warn } from './output.ts';
import { findRunsPlace, openRun, type RunsOptions } from './stored-runs.ts';

export async function merge(
  [first, ...others]: [string, ...string[]],
  options: RunsOptions,
): Promise<number> {
  const place = await findRunsPlace(options);
  const shards: [StoredRun, ...StoredRun[]] = [await openRun(first, place)];
  for (const run of others) shards.push(await openRun(run, place));
  const { directory, manifest } = await mergeShards(shards, place.runsDirectory);

  const history = new SqliteHistory(place.root, warn);
  await history.add(manifest, directory).catch((error: unknown) => warn(explainError(error)));
  await history.close();
  say(`Report: ${displayPath(path.join(directory, HTML_NAME))}`);
  say(`${totalsOf(manifest)} in ${counted(shards.length, 'shard')}`);
  say(`${verdictOf(manifest)}  ${displayPath(path.join(directory, MANIFEST_NAME))}`);
  return 0;
}

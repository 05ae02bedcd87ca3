import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { displayPath, fileError, OWNER_ONLY } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { type Manifest, matrixOf, type ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';
import { runPasses } from '../../engine/evidence/verdict.ts';
import {
  createRunFolder,
  listRunFiles,
  SCENARIOS_NAME,
  type StoredRun,
} from '../../engine/evidence/run-folder.ts';
import { hashOf } from '../../engine/run/records.ts';
import { HTML_DATA_FOLDER } from './names.ts';
import { hasEnded } from './outcome.ts';
import { writeReports } from './reports.ts';
import { readYamlEntries } from './stored-evidence.ts';

/** Joins all the shards of a suite into a new run folder, or else writes nothing. */
export async function mergeShards(
  shards: [StoredRun, ...StoredRun[]],
  runsDirectory: string,
): Promise<StoredRun> {
  requireOneWholeSuite(shards);
  const { scenarios, yaml } = await inSuiteOrder(shards);
  const manifests = shards.map(({ manifest }) => manifest);
  const started = Math.min(...manifests.map((one) => one.started_at));
  const [{ manifest: first }] = shards;

  const { runId, directory, listener } = await createRunFolder(runsDirectory);
  const manifest: Manifest = {
    ...first,
    uuid: uuidOf(manifests),
    runId,
    // A shard in which nothing could run fails, but the suite does so only if nothing ran at all.
    ok: runPasses(
      scenarios,
      manifests.some(({ ok }) => !ok),
    ),
    shard: undefined,
    reused_server: manifests.find((one) => one.reused_server)?.reused_server,
    started_at: started,
    // Shards run side by side, on machines whose clocks may differ.
    duration_s: Math.max(...manifests.map((one) => one.duration_s)),
    provenance: { ...first.provenance, scenarioHash: hashOf(yaml), suiteHash: undefined },
    matrix: matrixOf(scenarios),
    scenarios,
  };
  try {
    for (const shard of shards) await copyEvidence(shard.directory, directory);
    await listener({ type: 'evidence', file: { name: SCENARIOS_NAME, content: yaml } });
    await listener({ type: 'runFinished', manifest });
    await writeReports(directory, manifest);
  } catch (error) {
    await rm(directory, { recursive: true, force: true });
    throw error;
  }
  return { directory, manifest };
}

const SHARED_BY_SHARDS: Record<string, (manifest: Manifest) => string | number | undefined> = {
  'number of shards': ({ shard }) => shard?.total,
  target: ({ target }) => target,
  source: ({ sourceName }) => sourceName,
  'Git revision': ({ provenance }) => provenance.gitRevision,
  'choice of scenarios': ({ provenance }) => provenance.suiteHash,
};

/** A run that lacks a shard could pass though the suite failed. */
function requireOneWholeSuite(shards: StoredRun[]): void {
  const places = (runs: StoredRun[]): string =>
    runs.map(({ directory }) => displayPath(directory)).join(' and ');
  const whole = shards.find(({ manifest }) => !manifest.shard);
  if (whole)
    throw new UserError(
      `${places([whole])} is not a shard.`,
      '`reins run --shard 1/2` to make one',
    );
  const killed = shards.filter(({ manifest }) => !hasEnded(manifest));
  if (killed.length > 0)
    throw new UserError(`${places(killed)} did not run to its end.`, 'run that shard again');
  for (const [fact, read] of Object.entries(SHARED_BY_SHARDS)) {
    const values = new Set(shards.flatMap(({ manifest }) => read(manifest) ?? []));
    if (values.size > 1)
      throw new UserError(`These shards differ in their ${fact}: ${[...values].join(' and ')}.`);
  }
  const total = shards[0]?.manifest.shard?.total ?? 0;
  const byIndex = Map.groupBy(shards, ({ manifest }) => manifest.shard?.index);
  const faults = Array.from({ length: total }, (_, at) => at + 1).flatMap((index) => {
    const runs = byIndex.get(index) ?? [];
    if (runs.length === 0) return `Shard ${index}/${total} is missing.`;
    return runs.length > 1 ? `Shard ${index}/${total} is repeated: ${places(runs)}.` : [];
  });
  if (faults.length > 0) throw new UserError(faults.join('\n'));
}

async function inSuiteOrder(
  shards: StoredRun[],
): Promise<{ scenarios: ScenarioRecord[]; yaml: Masked }> {
  const found = [];
  for (const { directory, manifest } of shards) {
    const entries = await readYamlEntries(directory);
    if (!entries)
      throw new UserError(
        `${displayPath(path.join(directory, SCENARIOS_NAME))} is missing or damaged.`,
      );
    for (const [at, record] of manifest.scenarios.entries()) {
      const position = parseInt(path.posix.basename(record.sid), 10);
      found.push({ record, position, entry: entries[record.yaml_index ?? at] ?? '- {}\n' });
    }
  }
  found.sort((a, b) => a.position - b.position);

  // Repeats and engines share their scenario's entry.
  const indexes = new Map<string, number>();
  const texts: string[] = [];
  const sids = new Set<string>();
  const scenarios = found.map(({ record, entry }) => {
    if (sids.has(record.sid))
      throw new UserError(`Two shards hold ${record.sid}, so they did not run the same suite.`);
    sids.add(record.sid);
    const identity = `${record.key}\n${entry}`;
    if (!indexes.has(identity)) indexes.set(identity, texts.push(entry) - 1);
    const yaml_index = indexes.get(identity);
    const earlier_attempts = record.earlier_attempts?.map((one) => ({ ...one, yaml_index }));
    return { ...record, yaml_index, earlier_attempts };
  });
  // Each entry was masked when its shard stored it.
  return { scenarios, yaml: (texts.join('') || '[]\n') as Masked };
}

/** The same shards give the same uuid, so merging them again adds no second run to the history. */
function uuidOf(manifests: Manifest[]): string {
  const uuids = manifests.map(({ uuid }) => uuid).sort();
  const digest = createHash('sha256').update(uuids.join()).digest('hex');
  return digest.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** The scenarios' folders. What lies beside them is written anew. */
async function copyEvidence(from: string, to: string): Promise<void> {
  for (const name of await listRunFiles(from)) {
    if (!name.includes('/') || name.startsWith(`${HTML_DATA_FOLDER}/`)) continue;
    const [source, copy] = [path.join(from, name), path.join(to, name)];
    try {
      await mkdir(path.dirname(copy), { recursive: true });
      await copyFile(source, copy, constants.COPYFILE_EXCL);
      await chmod(copy, OWNER_ONLY.file);
    } catch (error) {
      throw fileError('copy', source, error);
    }
  }
}

import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../../base/errors.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import { MANIFEST_NAME, SCENARIOS_NAME } from '../../../engine/evidence/run-folder.ts';
import { unpack } from '../../../results/history/packing.ts';
import type { JobResult } from '../page-calls.ts';
import { copyPrefix } from '../../../services/storage/transfer.ts';
import { addRun } from '../../../results/history/add-run.ts';
import { type Home, tablesOf } from '../history/postgres-history.ts';
import type { Stores } from '../stores.ts';
import { assemble } from './assembly.ts';
import type { StoredBriefing } from './planning.ts';

export const evidencePrefix = (org: string, submission: string): string =>
  `${org}/runs/${submission}/`;
export const evidenceKey = (org: string, submission: string, part: string): string =>
  `${evidencePrefix(org, submission)}${part}.zip`;

/** Adds a run whose jobs have all ended to the history. False if another server has, or is doing so. */
export async function concludeRun(stores: Stores, id: string): Promise<boolean> {
  const concluded = await stores.database.transaction(async (sql) => {
    const [run] = await sql<Home & { blank: Manifest; brief: StoredBriefing }>(
      'SELECT org, project, blank, brief FROM reins.submissions JOIN reins.briefings ON submission = id WHERE id = $1 AND NOT is_done FOR UPDATE OF submissions SKIP LOCKED',
      id,
    );
    if (!run) return undefined;
    const jobs = await sql<{ position: number; result: Buffer; evidence: string | null }>(
      'SELECT position, result, evidence FROM reins.jobs WHERE submission = $1',
      id,
    );
    const whole = assemble(
      run.blank,
      jobs.map(({ position, result }) => ({ ...(unpack(result) as JobResult), position })),
    );
    await addRun(tablesOf(sql, run), whole.manifest, '');
    await sql('UPDATE reins.submissions SET is_done = true WHERE id = $1', id);
    return { ...whole, ...run.brief, keys: jobs.flatMap(({ evidence }) => evidence ?? []) };
  });
  if (concluded) {
    const { org, manifest, yaml, keys, choices } = concluded;
    void copyToEvidenceStore(stores, org, manifest, keys, choices.evidencePrefix, yaml);
  }
  return concluded !== undefined;
}

/** Its failure only warns. */
export async function copyToEvidenceStore(
  { storage, evidenceStore, warn }: Stores,
  org: string,
  manifest: Manifest,
  keys: string[],
  prefix?: string,
  yaml?: string,
): Promise<void> {
  if (!evidenceStore) return;
  try {
    const base = `${org}/${copyPrefix(prefix, manifest.uuid)}`;
    for (const key of keys)
      await evidenceStore.put(base + key.split('/').at(-1), await buffer(await storage.get(key)));
    if (yaml) await evidenceStore.put(base + SCENARIOS_NAME, Buffer.from(yaml));
    await evidenceStore.put(base + MANIFEST_NAME, Buffer.from(JSON.stringify(manifest, null, 2)));
  } catch (error) {
    warn(`The run ${manifest.runId} was not copied to the evidence store: ${messageOf(error)}`);
  }
}

import type { Manifest } from '../../engine/evidence/manifest.ts';
import { addResults } from './add-results.ts';
import { allAttempts, isResult, summarise, verdictsOf } from './attempts.ts';
import { inBatches, upsert } from './bulk.ts';
import { readFingerprints } from './fingerprint-files.ts';
import { pack } from './packing.ts';
import type { Tables } from './tables.ts';

/** Adds the whole run, or nothing of it. */
export async function addRun(tables: Tables, manifest: Manifest, folder: string): Promise<void> {
  const { db, owner, identify } = tables;
  const { uuid, target, kind, started_at } = manifest;
  const directory = tables.relative(folder);
  const move = db
    .updateTable('runs')
    .set({ directory })
    .where((eb) => eb.and({ ...owner, uuid }));
  const wasThere = async (): Promise<boolean> => (await move.executeTakeFirst()).numUpdatedRows > 0;
  if (await wasThere()) return;

  // The slow work is done before the write lock is taken.
  const fingerprints =
    folder && kind !== 'chaos' && !manifest.advisory
      ? await readFingerprints(manifest, folder)
      : [];
  const [all, last] = [allAttempts(manifest), new Set(manifest.scenarios)];
  const attempts = all.map((attempt, position) => ({
    position,
    sid: attempt.sid,
    key: attempt.key,
    started_at: attempt.started_at,
    has_run: Number(attempt.status !== 'skipped'),
    is_last: Number(last.has(attempt)),
    packed: pack(attempt),
  }));
  const results = all.filter(isResult);

  await tables.exclusively(async () => {
    if (await wasThere()) return;
    const { id: run } = await tables.insertRun({
      uuid,
      run_id: manifest.runId,
      directory,
      target,
      kind,
      backend: manifest.backend ?? 'unknown',
      source_name: manifest.sourceName,
      ok: Number(manifest.ok),
      started_at,
      without_result: all.length - results.length,
      summary: tables.json(summarise(manifest)),
      packed: pack({ ...manifest, scenarios: [] }),
    });
    await inBatches(
      attempts.map((attempt) => ({ run, ...attempt })),
      (rows) => db.insertInto('attempts').values(rows).execute(),
    );
    await upsert(
      tables,
      'fingerprints',
      fingerprints.map(({ key, selector, occurrence, picture, packed }) => [
        { ...owner, ...identify({ target, key, selector, occurrence }) },
        { started_at, run, picture, packed },
      ]),
    );
    if (kind !== 'run') return;
    await addResults(tables, manifest, run, results);
    await upsert(
      tables,
      'last_verdicts',
      verdictsOf(manifest).map(([key, passed]) => [
        { ...owner, target, key },
        { started_at, passed: Number(passed) },
      ]),
    );
  });
}

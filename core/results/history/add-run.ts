import Sqlite, { type Database } from 'better-sqlite3';
import { displayPath, portablePath } from '../../base/files.ts';
import { messageOf } from '../../base/errors.ts';
import { type Manifest } from '../../engine/evidence/manifest.ts';
import { readManifest } from '../../engine/evidence/run-folder.ts';
import { allAttempts, failuresOf, hasPassed, isResult, summarise, verdictsOf } from './attempts.ts';
import { type PackedFingerprint, readFingerprints } from './fingerprint-files.ts';
import type { Notify, Result } from './history.ts';
import { pack } from './packing.ts';

/** Adds the whole run, or nothing of it. */
export async function addRun(
  database: Database,
  root: string,
  manifest: Manifest,
  directory: string,
): Promise<void> {
  // Stored from the project's folder, so that a project can be moved.
  const folder = portablePath(root, directory);
  const move = database.prepare('UPDATE runs SET directory = ? WHERE uuid = ?');
  const wasThere = (): boolean => move.run(folder, manifest.uuid).changes > 0;
  if (wasThere()) return;

  // The slow work is done before the write lock is taken.
  const fingerprints =
    manifest.kind === 'chaos' || manifest.advisory
      ? []
      : await readFingerprints(manifest, directory);
  const packed = pack({ ...manifest, scenarios: [] });
  const attempts = packAttempts(manifest);
  const addAll = database.transaction(() => {
    if (wasThere()) return;
    const run = insertRun(database, manifest, folder);
    database.prepare('INSERT INTO manifests VALUES (?, ?)').run(run, packed);
    const addAttempt = database.prepare('INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
    for (const columns of attempts) addAttempt.run(run, ...columns);
    keepFingerprints(database, manifest, run, fingerprints);
    if (manifest.kind !== 'run') return;
    insertResults(database, manifest, run);
    keepVerdicts(database, manifest);
  });
  addAll.immediate();
}

/** Adds each run that can be read, and tells of the others. */
export async function addFolders(
  database: Database,
  root: string,
  directories: string[],
  notify: Notify,
): Promise<void> {
  for (const directory of directories) {
    try {
      await addRun(database, root, await readManifest(directory), directory);
    } catch (error) {
      const isOfDatabase =
        error instanceof Sqlite.SqliteError && !error.code.startsWith('SQLITE_CONSTRAINT');
      if (isOfDatabase) throw error;
      notify(`The run in ${displayPath(directory)} is left out: ${messageOf(error)}`);
    }
  }
}

/** A folder that is damaged, or a copy of a known run, is for `reins report` or `clean` to speak of. */
export async function addIfNew(database: Database, root: string, directory: string): Promise<void> {
  const manifest = await readManifest(directory).catch(() => undefined);
  if (manifest && !database.prepare('SELECT 1 FROM runs WHERE uuid = ?').get(manifest.uuid))
    await addFolders(database, root, [directory], () => undefined);
}

function packAttempts(manifest: Manifest): unknown[][] {
  const last = new Set(manifest.scenarios);
  return allAttempts(manifest).map((attempt, position) => {
    const { sid, key, started_at, status } = attempt;
    const flags = [status !== 'skipped', last.has(attempt)].map(Number);
    return [position, sid, key, started_at, ...flags, pack(attempt)];
  });
}

function insertRun(database: Database, manifest: Manifest, folder: string): number {
  const { uuid, runId, kind, backend, sourceName, ok, started_at } = manifest;
  const withoutResult = allAttempts(manifest).filter((one) => !isResult(one)).length;
  const { lastInsertRowid } = database
    .prepare("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, coalesce(?, 'unknown'), ?, ?, ?, ?, ?)")
    .run(
      ...[uuid, runId, folder, kind, backend, sourceName, Number(ok), started_at],
      withoutResult,
      JSON.stringify(summarise(manifest)),
    );
  return Number(lastInsertRowid);
}

function insertResults(database: Database, manifest: Manifest, run: number): void {
  const seriesOf = database
    .prepare<unknown[], number>(
      `INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, NULL, NULL)
       ON CONFLICT DO UPDATE SET file = excluded.file RETURNING id`,
    )
    .pluck();
  const addResult = database.prepare(
    'INSERT INTO results VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
  );
  const countResult = database.prepare(
    `UPDATE series SET runs = runs + 1, passed = passed + ?, seconds = seconds + ?,
       last_run_at = max(last_run_at, ?) WHERE id = ?`,
  );
  const [keepFailing, keepPassing] = ['newest_failing', 'newest_passing'].map((column) =>
    database.prepare(
      `UPDATE series SET ${column} = ? WHERE id = ?
       AND (${column} IS NULL OR (${column} ->> 'startedAt', ${column} ->> 'sid') < (?, ?))`,
    ),
  );
  const countDay = database.prepare(
    `INSERT INTO days VALUES (date(?, 'unixepoch'), ?, ?, ?) ON CONFLICT DO UPDATE SET
       passed = passed + excluded.passed,
       failed = failed + excluded.failed,
       seconds = seconds + excluded.seconds`,
  );
  const countFailure = database.prepare(
    `INSERT INTO failures VALUES (?, ?, ?, ?, 1, ?, ?) ON CONFLICT DO UPDATE SET
       count = count + 1,
       sid = iif(excluded.started_at > started_at, excluded.sid, sid),
       started_at = max(started_at, excluded.started_at)`,
  );
  for (const attempt of allAttempts(manifest).filter(isResult)) {
    const { key, scenarioHash, engine, scenario, file, sid, started_at, duration_s } = attempt;
    const series = seriesOf.get(
      manifest.target,
      key,
      scenarioHash,
      engine ?? attempt.device_runtime ?? '',
      scenario,
      file,
    );
    const passed = Number(hasPassed(attempt));
    if (addResult.run(series, started_at, sid, run, passed, duration_s).changes === 0) continue;
    countResult.run(passed, duration_s, started_at, series);
    const result: Result = {
      runUuid: manifest.uuid,
      runId: manifest.runId,
      sid,
      passed: passed === 1,
      startedAt: started_at,
      durationSeconds: duration_s,
    };
    (passed ? keepPassing : keepFailing)?.run(JSON.stringify(result), series, started_at, sid);
    countDay.run(started_at, passed, 1 - passed, duration_s);
    for (const { subject, name, reason } of passed ? [] : failuresOf(attempt))
      countFailure.run(subject, name, series, reason, started_at, sid);
  }
}

function keepVerdicts(database: Database, manifest: Manifest): void {
  const keep = database.prepare(
    `INSERT INTO last_verdicts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET started_at = excluded.started_at, passed = excluded.passed
     WHERE excluded.started_at >= started_at`,
  );
  for (const [key, passed] of verdictsOf(manifest))
    keep.run(manifest.target, key, manifest.started_at, Number(passed));
}

function keepFingerprints(
  database: Database,
  { target, started_at }: Manifest,
  run: number,
  fingerprints: PackedFingerprint[],
): void {
  const keep = database.prepare(
    `INSERT INTO fingerprints VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET (started_at, run, picture, packed) =
       (excluded.started_at, excluded.run, excluded.picture, excluded.packed)
     WHERE excluded.started_at >= started_at`,
  );
  for (const { key, selector, occurrence, picture, packed } of fingerprints)
    keep.run(target, key, selector, occurrence, started_at, run, picture, packed);
}

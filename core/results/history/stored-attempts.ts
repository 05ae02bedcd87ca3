// Reads runs and their attempts back. Directories are as stored: from the project's folder.
import type { Database } from 'better-sqlite3';
import type { Manifest, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { StoredAttempt } from './history.ts';
import { unpack } from './packing.ts';

const TARGET = "summary ->> 'target'";

export function selectRun(
  database: Database,
  uuid: string,
): { manifest: Manifest; directory: string } | undefined {
  const run = database
    .prepare<[string], { id: number; directory: string; packed: Buffer }>(
      'SELECT id, directory, packed FROM runs JOIN manifests ON run = id WHERE uuid = ?',
    )
    .get(uuid);
  if (!run) return undefined;
  const scenarios = database
    .prepare<[number], Buffer>(
      'SELECT packed FROM attempts WHERE run = ? AND is_last ORDER BY position',
    )
    .pluck()
    .all(run.id)
    .map((packed) => unpack(packed) as ScenarioRecord);
  return { manifest: { ...(unpack(run.packed) as Manifest), scenarios }, directory: run.directory };
}

export function selectAttempt(
  database: Database,
  uuid: string,
  sid: string,
): StoredAttempt | undefined {
  const row = database
    .prepare<[string, string], Omit<StoredAttempt, 'record'> & { packed: Buffer }>(
      `SELECT run_id AS runId, directory, ${TARGET} AS target, packed
       FROM runs JOIN attempts ON run = id WHERE uuid = ? AND sid = ?`,
    )
    .get(uuid, sid);
  if (!row) return undefined;
  const { packed, ...run } = row;
  return { ...run, record: unpack(packed) as ScenarioRecord };
}

export function selectRanBefore(database: Database, uuid: string, sid: string): string[] {
  const own = database
    .prepare<[string, string], object>(
      `SELECT run, position, attempts.started_at AS startedAt, runs.started_at AS runStartedAt,
         ${TARGET} AS target
       FROM runs JOIN attempts ON run = id WHERE uuid = ? AND sid = ?`,
    )
    .get(uuid, sid);
  if (!own) return [];
  const keys = (query: string): string[] =>
    database.prepare<[object], string>(query).pluck().all(own);
  const earlier = keys(
    `SELECT key FROM attempts
     WHERE run = :run AND has_run = 1 AND (started_at, position) < (:startedAt, :position)
     ORDER BY started_at, position`,
  );
  if (earlier.length > 0) return earlier;
  return keys(
    `SELECT key FROM attempts WHERE has_run = 1 AND run = (
       SELECT id FROM runs WHERE (started_at, id) < (:runStartedAt, :run) AND ${TARGET} = :target
       ORDER BY started_at DESC, id DESC LIMIT 1)
     ORDER BY started_at DESC, position DESC LIMIT 1`,
  );
}

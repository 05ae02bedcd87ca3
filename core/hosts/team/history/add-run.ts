import { hash } from 'node:crypto';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import {
  allAttempts,
  failuresOf,
  hasPassed,
  isResult,
  summarise,
  verdictsOf,
} from '../../../results/history/attempts.ts';
import { readFingerprints } from '../../../results/history/fingerprint-files.ts';
import type { Result } from '../../../results/history/history.ts';
import { pack } from '../../../results/history/packing.ts';
import { json, lock, type Sql } from '../database.ts';

/** Short enough for an index, however long its parts are. */
export function identityOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22);
}

const hex = (value: unknown): string => `\\x${pack(value).toString('hex')}`;

/** `sql` is a transaction. */
export async function addRun(
  sql: Sql,
  org: string,
  manifest: Manifest,
  directory: string,
): Promise<void> {
  const { uuid, runId, target, kind, backend = 'unknown', sourceName, ok, started_at } = manifest;
  // Two runs that count the same series in different orders would deadlock.
  await lock(sql, `history ${org}`);
  if (
    (
      await sql(
        'UPDATE reins.runs SET directory = $3 WHERE (org, uuid) = ($1, $2) RETURNING 1',
        org,
        uuid,
        directory,
      )
    ).length > 0
  )
    return;
  const [attempts, last] = [allAttempts(manifest), new Set(manifest.scenarios)];
  const [{ id: run } = { id: 0 }] = await sql<{ id: number }>(
    'INSERT INTO reins.runs VALUES (DEFAULT, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id',
    ...[org, uuid, runId, directory, target, kind, backend, sourceName, ok, started_at],
    attempts.filter((one) => !isResult(one)).length,
    json(summarise(manifest)),
    pack({ ...manifest, scenarios: [] }),
  );
  await sql(
    'INSERT INTO reins.attempts SELECT * FROM json_populate_recordset(NULL::reins.attempts, $1)',
    json(
      attempts.map((one, position) => ({
        run,
        position,
        sid: one.sid,
        key: one.key,
        started_at: one.started_at,
        has_run: one.status !== 'skipped',
        is_last: last.has(one),
        packed: hex(one),
      })),
    ),
  );
  if (kind !== 'chaos' && !manifest.advisory && directory)
    await keepFingerprints(sql, org, manifest, run, directory);
  if (kind !== 'run') return;
  await addResults(sql, org, manifest, run);
  await sql(
    `INSERT INTO reins.last_verdicts AS old SELECT * FROM json_populate_recordset(NULL::reins.last_verdicts, $1)
     ON CONFLICT (org, target, key) DO UPDATE SET started_at = excluded.started_at, passed = excluded.passed
     WHERE excluded.started_at >= old.started_at`,
    json(verdictsOf(manifest).map(([key, passed]) => ({ org, target, key, started_at, passed }))),
  );
}

async function keepFingerprints(
  sql: Sql,
  org: string,
  manifest: Manifest,
  run: number,
  directory: string,
): Promise<void> {
  const { target, started_at } = manifest;
  const rows = (await readFingerprints(manifest, directory)).map(
    ({ key, selector, occurrence, picture, packed }) => ({
      org,
      identity: identityOf(target, key, selector, occurrence),
      started_at,
      run,
      picture,
      packed: `\\x${packed.toString('hex')}`,
    }),
  );
  await sql(
    `INSERT INTO reins.fingerprints AS old SELECT * FROM json_populate_recordset(NULL::reins.fingerprints, $1)
     ON CONFLICT (org, identity) DO UPDATE SET (started_at, run, picture, packed) = (excluded.started_at, excluded.run, excluded.picture, excluded.packed)
     WHERE excluded.started_at >= old.started_at`,
    json([...new Map(rows.map((row) => [row.identity, row])).values()]),
  );
}

async function addResults(sql: Sql, org: string, manifest: Manifest, run: number): Promise<void> {
  const { target, uuid: runUuid, runId } = manifest;
  const rows = allAttempts(manifest)
    .filter(isResult)
    .map((attempt) => {
      const { key, scenarioHash, scenario, file, sid, started_at, duration_s } = attempt;
      const [engine, passed] = [attempt.engine ?? attempt.device_runtime ?? '', hasPassed(attempt)];
      const result: Result = {
        runUuid,
        runId,
        sid,
        passed,
        startedAt: started_at,
        durationSeconds: duration_s,
      };
      const failures = passed
        ? []
        : failuresOf(attempt).map((one) => ({
            ...one,
            identity: identityOf(one.name, one.reason),
          }));
      return {
        identity: identityOf(target, key, scenarioHash, engine),
        key,
        hash: scenarioHash,
        engine,
        scenario,
        file,
        sid,
        started_at,
        seconds: duration_s,
        passed,
        result,
        failures,
      };
    });
  await sql(
    `CREATE TEMPORARY TABLE incoming ON COMMIT DROP AS SELECT * FROM json_to_recordset($1) AS row (
       identity text, key text, hash text, engine text, scenario text, file text, sid reins.word, started_at float8, seconds float8, passed bool, result jsonb, failures jsonb)`,
    json(rows),
  );
  await sql('ANALYZE incoming');
  // An upsert would use up an id for each series that is there already.
  await sql(
    `INSERT INTO reins.series (org, identity, target, key, scenario_hash, engine, scenario, file)
     SELECT DISTINCT ON (identity) $1::text, identity, $2::text, key, hash, engine, scenario, file FROM incoming
     WHERE NOT EXISTS (SELECT FROM reins.series WHERE (org, identity) = ($1, incoming.identity))`,
    org,
    target,
  );
  const newest = (column: string): string =>
    `${column} = CASE WHEN old.${column} IS NULL OR ((old.${column} ->> 'startedAt')::float8, old.${column} ->> 'sid')
       < ((new.${column} ->> 'startedAt')::float8, new.${column} ->> 'sid') THEN new.${column} ELSE old.${column} END`;
  // A shard and the run that it was merged into hold the same result, which only the first adds.
  await sql(
    `WITH placed AS (SELECT id AS series, incoming.* FROM incoming JOIN reins.series ON org = $1 AND series.identity = incoming.identity),
     added AS (
       INSERT INTO reins.results SELECT series, started_at, sid, $2, passed, seconds FROM placed ON CONFLICT DO NOTHING RETURNING series, started_at, sid),
     fresh AS (SELECT * FROM placed JOIN added USING (series, started_at, sid)),
     tallies AS (
       UPDATE reins.series AS old SET runs = old.runs + new.runs, passed = old.passed + new.passed, seconds = old.seconds + new.seconds,
         last_run_at = greatest(old.last_run_at, new.last_run_at), ${newest('newest_passing')}, ${newest('newest_failing')}
       FROM (SELECT series, count(*) AS runs, count(*) FILTER (WHERE passed) AS passed, sum(seconds) AS seconds, max(started_at) AS last_run_at,
               (array_agg(result ORDER BY started_at DESC, sid DESC) FILTER (WHERE passed))[1] AS newest_passing,
               (array_agg(result ORDER BY started_at DESC, sid DESC) FILTER (WHERE NOT passed))[1] AS newest_failing
             FROM fresh GROUP BY series) AS new
       WHERE id = series),
     daily AS (
       INSERT INTO reins.days AS old
       SELECT $1, to_char(to_timestamp(started_at) AT TIME ZONE 'UTC', 'YYYY-MM-DD'), count(*) FILTER (WHERE passed), count(*) FILTER (WHERE NOT passed), sum(seconds)
       FROM fresh GROUP BY 2
       ON CONFLICT (org, day) DO UPDATE SET passed = old.passed + excluded.passed, failed = old.failed + excluded.failed, seconds = old.seconds + excluded.seconds)
     INSERT INTO reins.failures AS old
     SELECT $1, subject, failure.identity, name, series, reason, count(*), max(started_at), (array_agg(sid ORDER BY started_at DESC))[1]
     FROM fresh, jsonb_to_recordset(failures) AS failure (subject text, identity text, name text, reason text)
     GROUP BY subject, failure.identity, name, series, reason
     ON CONFLICT (org, subject, series, identity) DO UPDATE SET count = old.count + excluded.count,
       sid = CASE WHEN excluded.started_at > old.started_at THEN excluded.sid ELSE old.sid END, started_at = greatest(old.started_at, excluded.started_at)`,
    org,
    run,
  );
}

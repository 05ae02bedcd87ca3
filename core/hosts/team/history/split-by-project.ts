// The migration that gives each project its own history, where an org had one.
import type { Manifest, ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { tallyOf } from '../../../engine/evidence/verdict.ts';
import { failuresOf } from '../../../results/history/attempts.ts';
import { unpack } from '../../../results/history/packing.ts';
import type { Sql } from '../sql.ts';
import { UNKNOWN_PROJECT } from '../page-calls.ts';
import { identityOf } from './identity.ts';

const RUNS_AT_ONCE = 500;
const TABLES = ['runs', 'series', 'failures', 'days', 'last_verdicts', 'fingerprints', 'checks'];
const forEachTable = (change: string): string =>
  TABLES.map((table) => `ALTER TABLE ${table} ${change};`).join('\n');
const newest = (verdict: string): string => `(
  SELECT jsonb_build_object('runUuid', uuid, 'runId', run_id, 'sid', sid, 'passed', passed, 'startedAt', results.started_at, 'durationSeconds', seconds)
  FROM results JOIN runs ON runs.id = run WHERE results.series = series.id AND ${verdict} ORDER BY results.started_at DESC, sid DESC LIMIT 1)`;

const SPLIT = `SET LOCAL search_path = reins;
  ${forEachTable(`ADD project word NOT NULL DEFAULT '${UNKNOWN_PROJECT}'`)}
  ALTER TABLE series DROP CONSTRAINT series_org_identity_key, ADD UNIQUE (org, project, identity);
  ALTER TABLE failures DROP CONSTRAINT failures_pkey, ADD PRIMARY KEY (org, project, subject, series, identity);
  ALTER TABLE days DROP CONSTRAINT days_pkey, ADD PRIMARY KEY (org, project, day);
  ALTER TABLE last_verdicts DROP CONSTRAINT last_verdicts_pkey, ADD PRIMARY KEY (org, project, target, key);
  ALTER TABLE fingerprints DROP CONSTRAINT fingerprints_pkey, ADD PRIMARY KEY (org, project, identity);
  ALTER TABLE checks DROP CONSTRAINT checks_pkey, ADD PRIMARY KEY (org, project, target, key);
  DROP INDEX runs_org_started_at_id_idx;
  CREATE INDEX ON runs (org, project, started_at, id);

  -- A run that was purged has lost its submission.
  UPDATE runs SET project = submissions.project FROM submissions WHERE (submissions.org, submissions.uuid) = (runs.org, runs.uuid);
  UPDATE fingerprints SET project = runs.project FROM runs WHERE runs.id = run;

  -- A series stays with its first project by name. That is the unknown one if any, whose failures cannot be counted again.
  CREATE TEMPORARY TABLE homes ON COMMIT DROP AS SELECT DISTINCT series AS old, project FROM results JOIN runs ON runs.id = run;
  UPDATE series SET project = first.project FROM (SELECT old, min(project) AS project FROM homes GROUP BY old) AS first WHERE id = old;
  UPDATE failures SET project = series.project FROM series WHERE series.id = failures.series;
  CREATE TEMPORARY TABLE moves ON COMMIT DROP AS
    SELECT old, homes.project, nextval('series_id_seq')::int AS new FROM homes JOIN series ON id = old WHERE homes.project <> series.project;
  INSERT INTO series (id, org, project, identity, target, key, scenario_hash, engine, scenario, file)
    SELECT new, org, moves.project, identity, target, key, scenario_hash, engine, scenario, file FROM moves JOIN series ON id = old;
  UPDATE results SET series = new FROM moves, runs WHERE series = old AND runs.id = run AND runs.project = moves.project;
  UPDATE series SET newest_passing = ${newest('passed')}, newest_failing = ${newest('NOT passed')},
    (runs, passed, seconds, last_run_at) = (SELECT count(*), count(*) FILTER (WHERE passed), sum(seconds), max(started_at) FROM results WHERE results.series = series.id)
    WHERE id IN (SELECT old FROM moves UNION SELECT new FROM moves);

  -- An org of one project keeps its sums. Those of the others are made again.
  CREATE TEMPORARY TABLE sole ON COMMIT DROP AS SELECT org, min(project) AS project FROM runs GROUP BY org HAVING count(DISTINCT project) = 1;
  UPDATE days SET project = sole.project FROM sole WHERE sole.org = days.org;
  UPDATE last_verdicts SET project = sole.project FROM sole WHERE sole.org = last_verdicts.org;
  DELETE FROM days WHERE org NOT IN (SELECT org FROM sole);
  DELETE FROM last_verdicts WHERE org NOT IN (SELECT org FROM sole);
  INSERT INTO days (org, project, day, passed, failed, seconds)
    SELECT org, project, to_char(to_timestamp(started_at) AT TIME ZONE 'UTC', 'YYYY-MM-DD'),
      count(*) FILTER (WHERE results.passed), count(*) FILTER (WHERE NOT results.passed), sum(results.seconds)
    FROM results JOIN series ON id = results.series WHERE org NOT IN (SELECT org FROM sole) GROUP BY 1, 2, 3;
  INSERT INTO last_verdicts (org, project, target, key, started_at, passed)
    SELECT DISTINCT ON (1, 2, 3, 4) runs.org, runs.project, runs.target, key, runs.started_at, bool_and(results.passed)
    FROM results JOIN series ON series.id = results.series JOIN runs ON runs.id = run
    WHERE runs.org NOT IN (SELECT org FROM sole) GROUP BY runs.id, key ORDER BY 1, 2, 3, 4, 5 DESC;
  ${forEachTable('ALTER project DROP DEFAULT')}
  RESET search_path`;

interface Moved {
  sid: string;
  startedAt: number;
  packed: Buffer;
}

/** The sums of failures do not say whose each was, but the attempts do. */
async function moveFailures(sql: Sql): Promise<void> {
  for (const move of await sql<{ old: number; new: number; project: string }>('TABLE moves')) {
    const failed = await sql<Moved>(
      `SELECT sid, results.started_at AS "startedAt", packed FROM reins.results JOIN reins.attempts USING (run, sid)
       WHERE series = $1 AND NOT passed ORDER BY 2, 1`,
      move.new,
    );
    for (const { sid, startedAt, packed } of failed)
      for (const { subject, name, reason } of failuresOf(unpack(packed) as ScenarioRecord))
        await sql(
          `WITH taken AS (
             UPDATE reins.failures SET count = count - 1 FROM reins.series
             WHERE id = $1 AND (failures.org, failures.project, subject, failures.series, failures.identity) = (series.org, series.project, $2, id, $3)
             RETURNING failures.*)
           INSERT INTO reins.failures (org, project, subject, series, identity, name, reason, count, started_at, sid)
           SELECT org, $4, subject, $5, identity, name, reason, 1, $6, $7 FROM taken
           ON CONFLICT (org, project, subject, series, identity) DO UPDATE SET count = failures.count + 1, started_at = $6, sid = $7`,
          ...[
            move.old,
            subject,
            identityOf({ name, reason }),
            move.project,
            move.new,
            startedAt,
            sid,
          ],
        );
  }
  await sql('DELETE FROM reins.failures WHERE count <= 0');
  // Each points at a result of its own series.
  await sql(
    `UPDATE reins.failures SET started_at = (newest_failing ->> 'startedAt')::float8, sid = newest_failing ->> 'sid' FROM reins.series
     WHERE id = failures.series AND id IN (SELECT old FROM moves) AND newest_failing IS NOT NULL
       AND NOT EXISTS (SELECT FROM reins.results WHERE (series, started_at, sid) = (failures.series, failures.started_at, failures.sid))`,
  );
}

/** Gives each summary its commit, and the count of what was cancelled. */
async function completeSummaries(sql: Sql): Promise<void> {
  type Row = { id: number; packed: Buffer; summary: object; attempts: Buffer[] | null };
  for (let last = 0; ;) {
    const runs = await sql<Row>(
      `SELECT id, packed, summary, (
         SELECT array_agg(attempts.packed) FROM reins.attempts WHERE run = runs.id AND is_last
           AND EXISTS (SELECT FROM reins.submissions WHERE (org, uuid) = (runs.org, runs.uuid) AND is_cancelled)) AS attempts
       FROM reins.runs WHERE id > $1 AND packed IS NOT NULL ORDER BY id LIMIT ${RUNS_AT_ONCE}`,
      last,
    );
    if (runs.length === 0) return;
    const summaries = runs.map(({ packed, summary, attempts }) => {
      const scenarios = attempts?.map((one) => unpack(one) as ScenarioRecord);
      const commit = (unpack(packed) as Manifest).provenance.gitRevision;
      return JSON.stringify({ ...summary, commit, ...(scenarios && tallyOf({ scenarios })) });
    });
    await sql(
      'UPDATE reins.runs SET summary = given.summary::json FROM unnest($1::bigint[], $2::text[]) AS given (id, summary) WHERE runs.id = given.id',
      runs.map(({ id }) => id),
      summaries,
    );
    last = runs.at(-1)?.id ?? last;
  }
}

export async function splitByProject(sql: Sql): Promise<void> {
  await sql.db.executeSql(SPLIT);
  await moveFailures(sql);
  await completeSummaries(sql);
}

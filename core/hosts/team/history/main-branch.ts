// Whether a run's failures are new, or happen on the main branch too.
import { USUAL_MAIN_BRANCHES } from '../../../base/git.ts';
import { hasFailed, type Manifest } from '../../../engine/evidence/manifest.ts';
import { wasUnreachable } from '../../../engine/evidence/unreachable.ts';
import type { Sql } from '../sql.ts';
import type { OnMain } from '../page-calls.ts';
import type { Home } from './postgres-history.ts';

const RUNS_SEARCHED = 50;

type Row = NonNullable<OnMain['result']> & { key: string; engine: string; branch: string };

/** By the sid of each failure. A run of the main branch is compared with those before it. */
export async function failuresOnMain(
  sql: Sql,
  { org, project }: Home,
  { uuid, target, started_at, provenance, scenarios }: Manifest,
): Promise<Record<string, OnMain>> {
  const { gitBranch = '', gitMainBranch } = provenance;
  const mains = gitMainBranch ? [gitMainBranch] : USUAL_MAIN_BRANCHES;
  const failed = scenarios.filter((one) => hasFailed(one) && !wasUnreachable(one));
  if (failed.length === 0) return {};
  const rows = await sql<Row>(
    `WITH main AS MATERIALIZED (
       SELECT id, uuid, run_id, summary ->> 'branch' AS branch FROM reins.runs
       WHERE (org, project, target) = ($1, $2, $3) AND uuid <> $4 AND started_at < $5 AND trashed_at IS NULL AND summary ->> 'branch' = ANY($6)
       ORDER BY started_at DESC LIMIT ${RUNS_SEARCHED})
     SELECT DISTINCT ON (key, engine) key, engine, branch, uuid, run_id AS "runId", sid, results.passed
     FROM reins.series JOIN reins.results ON results.series = series.id JOIN main ON main.id = run
     WHERE (org, project) = ($1, $2) AND key = ANY($7) ORDER BY key, engine, results.started_at DESC`,
    ...[org, project, target, uuid, mains.includes(gitBranch) ? started_at : Infinity],
    ...[mains, failed.map(({ key }) => key)],
  );
  const byScenario = new Map(rows.map((row) => [`${row.engine} ${row.key}`, row]));
  return Object.fromEntries(
    failed.map(({ sid, key, engine, device_runtime }) => {
      const row = byScenario.get(`${engine ?? device_runtime ?? ''} ${key}`);
      const result = row && { uuid: row.uuid, runId: row.runId, sid: row.sid, passed: row.passed };
      return [sid, { branch: row?.branch ?? gitMainBranch, result }];
    }),
  );
}

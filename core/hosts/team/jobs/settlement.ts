import { wasCancelled } from '../../../engine/evidence/manifest.ts';
import { pack } from '../../../results/history/packing.ts';
import type { JobResult } from '../page-calls.ts';
import type { Sql } from '../sql.ts';

export const LOG_LIMIT = 100_000;

export interface Settlement {
  id: string;
  result: JobResult;
  /** It could not be run. */
  isFailed: boolean;
  attempt?: number;
  log?: string;
  evidence?: string | null;
}

/** Stores the results of jobs of one run, each with its turn. Whether they were the run's last. */
export async function settle(sql: Sql, submission: string, jobs: Settlement[]): Promise<boolean> {
  const verdicts = jobs.map(({ result: { scenarios } }) =>
    scenarios.some(wasCancelled) ? null : scenarios.every(({ ok }) => ok),
  );
  const statuses = jobs.map(
    ({ result: { scenarios } }) =>
      scenarios.find(({ status }) => status !== 'passed')?.status ?? 'passed',
  );
  const counts = { passed: 0, failed: 0, excused: 0 };
  for (const [at, ok] of verdicts.entries())
    if (ok !== null) counts[!ok ? 'failed' : statuses[at] === 'passed' ? 'passed' : 'excused']++;
  const [row] = await sql<{ isLast: boolean }>(
    `WITH run AS (UPDATE reins.submissions SET finished = finished + $2, passed = passed + $10, failed = failed + $11, excused = excused + $12 WHERE id = $1 RETURNING finished, total)
     UPDATE reins.jobs SET turn = finished - $2 + ended.place, attempt = ended.attempt, log = right(ended.log, ${LOG_LIMIT}),
       evidence = ended.evidence, is_failed = ended.is_failed, ok = ended.ok, result = ended.result, status = ended.status
     FROM run, unnest($3::uuid[], $4::int[], $5::text[], $6::text[], $7::bool[], $8::bool[], $9::bytea[], $13::text[])
       WITH ORDINALITY AS ended (id, attempt, log, evidence, is_failed, ok, result, status, place)
     WHERE jobs.id = ended.id RETURNING finished = total AS "isLast"`,
    submission,
    jobs.length,
    jobs.map(({ id }) => id),
    jobs.map(({ attempt }) => attempt),
    jobs.map(({ log = '' }) => log),
    jobs.map(({ evidence }) => evidence),
    jobs.map(({ isFailed }) => isFailed),
    verdicts,
    jobs.map(({ result }) => pack(result)),
    ...[counts.passed, counts.failed, counts.excused, statuses],
  );
  return row?.isLast === true;
}

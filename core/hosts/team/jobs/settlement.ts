import { pack } from '../../../results/history/packing.ts';
import type { JobResult } from '../page-calls.ts';
import type { Sql } from '../database.ts';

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
  const [row] = await sql<{ isLast: boolean }>(
    `WITH run AS (UPDATE reins.submissions SET finished = finished + $2 WHERE id = $1 RETURNING finished, total)
     UPDATE reins.jobs SET turn = finished - $2 + ended.place, attempt = ended.attempt, log = right(ended.log, ${LOG_LIMIT}),
       evidence = ended.evidence, is_failed = ended.is_failed, ok = ended.ok, result = ended.result
     FROM run, unnest($3::uuid[], $4::int[], $5::text[], $6::text[], $7::bool[], $8::bool[], $9::bytea[])
       WITH ORDINALITY AS ended (id, attempt, log, evidence, is_failed, ok, result, place)
     WHERE jobs.id = ended.id RETURNING finished = total AS "isLast"`,
    submission,
    jobs.length,
    jobs.map(({ id }) => id),
    jobs.map(({ attempt }) => attempt),
    jobs.map(({ log = '' }) => log),
    jobs.map(({ evidence }) => evidence),
    jobs.map(({ isFailed }) => isFailed),
    jobs.map(({ result }) => result.scenarios.every(({ ok }) => ok)),
    jobs.map(({ result }) => pack(result)),
  );
  return row?.isLast === true;
}

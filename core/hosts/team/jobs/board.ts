// What can be read about runs under way, their jobs and the workers.
import { setTimeout as delay } from 'node:timers/promises';
import { ORPCError } from '@orpc/server';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import { unpack } from '../../../results/history/packing.ts';
import type { JobResult, JobRow, RunProgress, Submission } from '../page-calls.ts';
import type { Stores } from '../stores.ts';

const LISTED = 100;
const JOBS_LISTED = 500;
const RESULTS_AT_ONCE = 200;
const WATCH_PAUSE_MS = 250;

const IS_ALIVE = 'seen_at > reins.epoch() - $1';
const IS_UNROUTABLE = `finished < total AND NOT EXISTS (SELECT FROM reins.workers WHERE ${IS_ALIVE} AND needs <@ capabilities)`;
const SUBMISSIONS = `SELECT id, uuid, project, target, login, started_at AS "startedAt", total, finished, passed, failed, excused, is_done AS "isDone",
  is_cancelled AS "isCancelled", needs, ${IS_UNROUTABLE} AS "isUnroutable" FROM reins.submissions WHERE org = $2`;

export class Board {
  readonly #stores: Stores;
  readonly #leaseSeconds: number;

  constructor(stores: Stores, leaseSeconds: number) {
    this.#stores = stores;
    this.#leaseSeconds = leaseSeconds;
  }

  /** Without the runs that were pushed, which need nothing. */
  list(org: string): Promise<Submission[]> {
    return this.#stores.sql(
      `${SUBMISSIONS} AND needs <> '{}' ORDER BY is_done, started_at DESC LIMIT ${LISTED}`,
      this.#leaseSeconds,
      org,
    );
  }

  async require(org: string, uuid: string): Promise<Submission & { id: string }> {
    const [found] = await this.#stores.sql<Submission & { id: string }>(
      `${SUBMISSIONS} AND uuid = $3`,
      this.#leaseSeconds,
      org,
      uuid,
    );
    if (found) return found;
    throw new ORPCError('NOT_FOUND', { message: `${org} has no such run.` });
  }

  /** Those at work first, then failures. */
  async jobsOf(org: string, uuid: string): Promise<JobRow[]> {
    const { id } = await this.require(org, uuid);
    return this.#stores.sql(
      `SELECT position, stub ->> 'scenario' AS scenario, worker, log,
         CASE WHEN turn IS NULL THEN CASE WHEN job.state = 'active' THEN 'running' ELSE 'queued' END
           WHEN ok IS NULL THEN 'cancelled' WHEN is_failed THEN 'not run' ELSE coalesce(status, CASE WHEN ok THEN 'passed' ELSE 'failed' END) END AS state
       FROM reins.jobs LEFT JOIN pgboss.job ON (name, job.id) = (submission::text, jobs.id) WHERE submission = $1
       ORDER BY job.state = 'active' IS TRUE DESC, ok IS FALSE DESC, position LIMIT ${JOBS_LISTED}`,
      id,
    );
  }

  async watch(
    org: string,
    uuid: string,
    after: number,
  ): Promise<Omit<RunProgress, 'origin' | 'org'>> {
    const { sql, storage } = this.#stores;
    const first = await this.require(org, uuid);
    if (!first.isDone && first.finished < after + RESULTS_AT_ONCE) await delay(WATCH_PAUSE_MS);
    const run = await this.require(org, uuid);
    const [briefing] = await sql<{ blank: Manifest }>(
      'SELECT blank FROM reins.briefings WHERE submission = $1',
      run.id,
    );
    if (!briefing)
      throw new ORPCError('NOT_FOUND', { message: 'That run was not made by workers.' });
    const rows = await sql<{ position: number; result: Buffer; evidence: string | null }>(
      `SELECT position, result, evidence FROM reins.jobs WHERE submission = $1 AND turn > $2 ORDER BY turn LIMIT ${RESULTS_AT_ONCE}`,
      run.id,
      after,
    );
    const results = rows.map(async ({ position, result, evidence }) => ({
      ...(unpack(result) as JobResult),
      position,
      evidence: evidence && (await storage.link(evidence, 'read')),
    }));
    return { ...run, ...briefing, results: await Promise.all(results) };
  }

  workers(): Promise<{ id: string; capabilities: string[]; seenAt: number; isAlive: boolean }[]> {
    return this.#stores.sql(
      `SELECT id, capabilities, seen_at AS "seenAt", ${IS_ALIVE} AS "isAlive" FROM reins.workers WHERE seen_at > reins.epoch() - 86400 ORDER BY 4 DESC, id`,
      this.#leaseSeconds,
    );
  }

  /** In Prometheus's text format. */
  async metrics(): Promise<string> {
    const [figures = {}] = await this.#stores.sql<Record<string, number>>(
      `SELECT count(*) FILTER (WHERE state < 'active') AS jobs_queued, count(*) FILTER (WHERE state = 'active') AS jobs_leased,
         count(*) FILTER (WHERE state < 'active' AND is_unroutable) AS jobs_unroutable,
         coalesce(extract(epoch FROM now() - min(heartbeat_on) FILTER (WHERE state = 'active')), 0) AS heartbeat_age_seconds,
         coalesce(extract(epoch FROM now() - min(created_on)), 0) AS oldest_job_age_seconds
       FROM (SELECT id::text AS name, ${IS_UNROUTABLE} AS is_unroutable FROM reins.submissions WHERE NOT is_done) AS open
       JOIN pgboss.job USING (name) WHERE state <= 'active'`,
      this.#leaseSeconds,
    );
    return Object.entries(figures)
      .map(([name, value]) => `# TYPE reins_${name} gauge\nreins_${name} ${value}\n`)
      .join('');
  }
}

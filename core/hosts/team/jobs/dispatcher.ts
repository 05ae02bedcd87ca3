// Hands jobs out and takes results in. pg-boss says who holds a job; a result is stored in the transaction that completes it.
import { randomUUID } from 'node:crypto';
import { ORPCError } from '@orpc/server';
import { PgBoss } from 'pg-boss';
import { messageOf } from '../../../base/errors.ts';
import type { JobResult } from '../page-calls.ts';
import type { Admission } from '../access/rules.ts';
import { secretValues } from '../access/secrets.ts';
import type { Briefing, Claim, Lease, Offer } from '../worker-calls.ts';
import { json, lock } from '../database.ts';
import type { Sql } from '../sql.ts';
import { blobKey } from '../projects/projects.ts';
import type { Stores } from '../stores.ts';
import { resultOfFault } from './assembly.ts';
import { inBatches } from './batches.ts';
import { concludeRun, evidenceKey } from './conclusion.ts';
import type { Manifest, Stub } from '../../../engine/evidence/manifest.ts';
import type { PlannedRun, StoredBriefing } from './planning.ts';
import { LOG_LIMIT, settle, type Settlement } from './settlement.ts';

const LOST = 'lost';
const MOST_EXPIRIES = 3;
const YEAR_S = 365 * 86_400;
const NOTE_WORKER_MS = 3000;

export interface Limits {
  leaseSeconds: number;
  /** Of runs at a time. 0 lifts one. */
  caps: { server: number; org: number; user: number };
}

export interface Report extends Claim {
  log: string;
  outcome: (JobResult & { hasEvidence: boolean }) | { fault: string };
}

interface Held {
  id: string;
  submission: string;
  org: string;
  project: string;
  position: number;
  stub: Stub;
  attempt: number | null;
  turn: number | null;
  worker: string | null;
  isCancelled: boolean;
}

/** The queue of a run is deleted once the run is done. */
function unlessGone(error: unknown): undefined {
  if (/^Queue .* does not exist/.test(messageOf(error))) return undefined;
  throw error;
}

/** The jobs that a command of the queue took effect on. */
const idsOf = (response: unknown): string[] =>
  (response as { settled?: string[] } | undefined)?.settled ?? [];

export class Dispatcher {
  readonly #stores: Stores;
  readonly #limits: Limits;
  readonly #boss: PgBoss;
  readonly #noted = new Map<string, number>();
  readonly #leaseInBatch = inBatches<Offer, Lease | undefined>((offers) => this.#leaseAll(offers));
  readonly #finishInBatch = inBatches((reports: Report[]) => this.#finishAll(reports));

  private constructor(stores: Stores, limits: Limits) {
    const interval = Math.ceil(limits.leaseSeconds / 10);
    this.#stores = stores;
    this.#limits = limits;
    this.#boss = new PgBoss({
      db: stores.sql.db,
      schedule: false,
      superviseIntervalSeconds: interval,
      monitorIntervalSeconds: interval,
    });
    this.#boss.on('error', (error) => stores.warn(`The queue: ${messageOf(error)}`));
  }

  static async start(stores: Stores, limits: Limits): Promise<Dispatcher> {
    const dispatcher = new Dispatcher(stores, limits);
    await stores.database.whileAlone(() => dispatcher.#boss.start());
    await dispatcher.#boss.createQueue(LOST, { retentionSeconds: YEAR_S });
    return dispatcher;
  }

  async submit(
    { org, caller: { login } }: Admission,
    { project, blank, brief, needs, jobs }: PlannedRun,
  ): Promise<void> {
    const [id, rows] = [
      randomUUID(),
      jobs.map((job, position) => ({ ...job, id: randomUUID(), position })),
    ];
    const { leaseSeconds: heartbeatSeconds } = this.#limits;
    await this.#boss.createQueue(id, {
      heartbeatSeconds,
      retryLimit: MOST_EXPIRIES - 1,
      expireInSeconds: 86_400,
      retentionSeconds: 10 * YEAR_S,
      deadLetter: LOST,
    });
    let isQueued = false;
    await this.#stores.database
      .transaction(async (sql) => {
        await lock(sql, 'submissions');
        if (
          (await sql('SELECT FROM reins.submissions WHERE (org, uuid) = ($1, $2)', org, blank.uuid))
            .length > 0
        )
          return;
        await this.#requireRoom(sql, org, login);
        await sql(
          'INSERT INTO reins.submissions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)',
          ...[
            id,
            org,
            blank.uuid,
            project,
            login,
            blank.target,
            blank.started_at,
            needs,
            jobs.some((job) => job.lock),
            jobs.length,
          ],
        );
        const named = { ...blank, runId: await freeRunId(sql, org, blank) };
        await sql('INSERT INTO reins.briefings VALUES ($1, $2, $3)', id, json(named), json(brief));
        await sql(
          'INSERT INTO reins.jobs (id, submission, position, stub) SELECT id, $1, position, stub FROM json_to_recordset($2) AS row (id uuid, position int, stub jsonb)',
          id,
          json(rows),
        );
        // One that has never run may be the longest of all.
        const longestFirst = rows.toSorted(
          (a, b) => (b.seconds ?? Number.MAX_VALUE) - (a.seconds ?? Number.MAX_VALUE),
        );
        const inserts = longestFirst.map((job, rank) => ({
          id: job.id,
          data: { job: job.id },
          priority: -rank,
          group: job.lock ? { id: `${id} ${job.lock}` } : undefined,
        }));
        await this.#boss.insert(id, inserts, sql);
        isQueued = true;
      })
      .finally(() => isQueued || this.#boss.deleteQueue(id));
  }

  /** From the oldest run that the worker can serve. */
  async lease({ worker, capabilities }: Offer): Promise<Lease | null> {
    if (Date.now() - (this.#noted.get(worker) ?? 0) > NOTE_WORKER_MS) {
      await this.#stores.sql(
        'INSERT INTO reins.workers VALUES ($1, $2, reins.epoch()) ON CONFLICT (id) DO UPDATE SET capabilities = $2, seen_at = reins.epoch()',
        worker,
        capabilities,
      );
      this.#noted.set(worker, Date.now());
    }
    return (await this.#leaseInBatch(capabilities.join(), { worker, capabilities })) ?? null;
  }

  /** Only its holder learns the run's secrets. */
  async brief(claim: Claim): Promise<Briefing> {
    const { sql, storage } = this.#stores;
    const [job] = await this.#jobsOf([claim.id]);
    const isHeld = job && (await this.#touch(job, claim));
    const [row] = isHeld
      ? await sql<{ brief: StoredBriefing }>(
          'SELECT brief FROM reins.briefings WHERE submission = $1',
          job.submission,
        )
      : [];
    if (!job || !row) throw new ORPCError('NOT_FOUND', { message: 'That job is not held.' });
    const { org, files, secrets } = row.brief;
    const links = Object.values(files).map(
      async ({ hash }) => [hash, await storage.link(blobKey(org, hash), 'read')] as const,
    );
    return {
      ...row.brief,
      downloads: Object.fromEntries(await Promise.all(links)),
      secrets: await secretValues(this.#stores, job, secrets),
    };
  }

  async heartbeat(
    claim: Claim,
    log: string,
  ): Promise<{ isHeld: boolean; isCancelled: boolean; upload?: string }> {
    const { sql, storage } = this.#stores;
    const [job] = await this.#jobsOf([claim.id]);
    if (!job || !(await this.#touch(job, claim))) return { isHeld: false, isCancelled: false };
    await sql(
      `UPDATE reins.jobs SET log = right($2, ${LOG_LIMIT}) WHERE id = $1 AND turn IS NULL`,
      claim.id,
      log,
    );
    await sql('UPDATE reins.workers SET seen_at = reins.epoch() WHERE id = $1', job.worker);
    // A job may outlast its first link.
    const upload = await storage.link(
      evidenceKey(job.org, job.submission, `${job.position}-${claim.attempt}`),
      'write',
    );
    return { isHeld: true, isCancelled: job.isCancelled, upload };
  }

  /** False for a former holder. A holder that sends its result again gets true again. */
  finish(report: Report): Promise<boolean> {
    return this.#finishInBatch('', report);
  }

  /** Jobs that are held end when their workers next call. */
  async cancel(submission: string): Promise<void> {
    await this.#stores.sql(
      'UPDATE reins.submissions SET is_cancelled = true WHERE id = $1 AND NOT is_done',
      submission,
    );
    await this.sweep();
  }

  /** Settles the jobs that nobody will run, and concludes the runs that are whole. Any server may, at any time. */
  async sweep(): Promise<void> {
    const { database, sql } = this.#stores;
    try {
      await database.transaction(async (sql) => {
        const lost = await this.#boss.fetch<{ job: string }>(LOST, { batchSize: 100, db: sql.db });
        for (const { id, data } of lost) {
          const [job] = await this.#jobsOf([data.job], sql);
          const fault = `Its worker fell silent ${MOST_EXPIRIES} times. The last was ${job?.worker}.`;
          if (job?.turn === null)
            await settle(sql, job.submission, [
              { id: job.id, result: resultOfFault(job.stub, fault), isFailed: true },
            ]);
          await this.#boss.complete(LOST, id, null, sql);
        }
      });
      for (const { id } of await sql<{ id: string }>(
        'SELECT id FROM reins.submissions WHERE NOT is_done AND is_cancelled',
      ))
        await this.#dropQueued(id);
      for (const { id } of await sql<{ id: string }>(
        'SELECT id FROM reins.submissions WHERE NOT is_done AND finished = total',
      ))
        if (await concludeRun(this.#stores, id)) await this.#boss.deleteQueue(id);
    } catch (error) {
      this.#stores.warn(`Runs could not be tidied, and will be tried again: ${messageOf(error)}`);
    }
  }

  stop(): Promise<void> {
    return this.#boss.stop({ graceful: false });
  }

  /** The offers have the same capabilities. Those for which no job is left come last, and get none. */
  async #leaseAll(offers: Offer[]): Promise<Lease[]> {
    const { sql, storage } = this.#stores;
    const runs = await sql<{ id: string; org: string; hasLocks: boolean }>(
      'SELECT id, org, has_locks AS "hasLocks" FROM reins.submissions WHERE NOT is_done AND needs <@ $1 ORDER BY started_at',
      offers[0]?.capabilities,
    );
    const leases: Lease[] = [];
    for (const { id: run, org, hasLocks } of runs) {
      while (leases.length < offers.length) {
        const workers = offers.slice(leases.length).map(({ worker }) => worker);
        const jobs = await this.#boss
          .fetch(run, hasLocks ? { groupConcurrency: 1 } : { batchSize: workers.length })
          .catch(unlessGone);
        if (!jobs?.length) break;
        const held = await sql<Claim & { position: number }>(
          `WITH held AS (
             UPDATE reins.jobs SET worker = taken.worker, attempt = taken.attempt, log = ''
             FROM unnest($1::uuid[], $2::int[], $3::text[]) WITH ORDINALITY AS taken (id, attempt, worker, place)
             WHERE jobs.id = taken.id RETURNING jobs.id, jobs.attempt, position, place)
           SELECT id, attempt, position FROM held ORDER BY place`,
          jobs.map(({ id }) => id),
          jobs.map(({ retryCount }) => retryCount),
          workers,
        );
        for (const job of held) {
          const key = evidenceKey(org, run, `${job.position}-${job.attempt}`);
          leases.push({ ...job, run, upload: await storage.link(key, 'write') });
        }
      }
    }
    return leases;
  }

  async #finishAll(reports: Report[]): Promise<boolean[]> {
    const jobs = await this.#jobsOf(reports.map(({ id }) => id));
    const isOf = (job: Held, { id, attempt }: Claim): boolean =>
      job.id === id && job.attempt === attempt;
    const open = jobs.flatMap((job) => {
      const report = reports.find((one) => isOf(job, one));
      return report && job.turn === null ? [{ job, report }] : [];
    });
    const accepted = jobs.filter(({ turn }) => turn !== null);
    for (const [run, ended] of Map.groupBy(open, ({ job }) => job.submission)) {
      const isLast = await this.#stores.database.transaction(async (sql) => {
        const claims = ended.map(({ report }) => ({ id: report.id, retryCount: report.attempt }));
        const ids = idsOf(await this.#boss.complete(run, claims, null, sql).catch(unlessGone));
        const held = ended.filter(({ job }) => ids.includes(job.id));
        accepted.push(...held.map(({ job }) => job));
        return settle(
          sql,
          run,
          held.map(({ job, report }) => settlementOf(job, report)),
        );
      });
      if (isLast) void this.sweep();
    }
    return reports.map((report) => accepted.some((job) => isOf(job, report)));
  }

  async #dropQueued(submission: string): Promise<void> {
    await this.#stores.database.transaction(async (sql) => {
      const queued = await sql<{ id: string; stub: Stub }>(
        `SELECT id, stub FROM pgboss.job JOIN reins.jobs USING (id) WHERE name = $1 AND state < 'active' ORDER BY position FOR UPDATE OF job SKIP LOCKED`,
        submission,
      );
      if (queued.length === 0) return;
      await this.#boss.cancel(
        submission,
        queued.map(({ id }) => id),
        sql,
      );
      await settle(
        sql,
        submission,
        queued.map(({ id, stub }) => ({
          id,
          result: resultOfFault(stub, 'cancelled'),
          isFailed: true,
        })),
      );
    });
  }

  async #requireRoom(sql: Sql, org: string, login: string): Promise<void> {
    const [busy] = await sql<Limits['caps']>(
      'SELECT count(*) AS server, count(*) FILTER (WHERE org = $1) AS org, count(*) FILTER (WHERE login = $2) AS "user" FROM reins.submissions WHERE NOT is_done',
      org,
      login,
    );
    for (const [whose, name] of [
      ['server', 'The server'],
      ['org', org],
      ['user', login],
    ] as const) {
      const cap = this.#limits.caps[whose];
      if (cap > 0 && Number(busy?.[whose]) >= cap)
        throw new ORPCError('TOO_MANY_REQUESTS', {
          message: `${name} is at its limit of runs at a time, ${cap}.`,
          data: { remedy: 'again when one has ended, or cancel one' },
        });
    }
  }

  async #touch({ submission }: Held, { id, attempt }: Claim): Promise<boolean> {
    const touched = await this.#boss
      .touch(submission, { id, retryCount: attempt })
      .catch(unlessGone);
    return idsOf(touched).length > 0;
  }

  #jobsOf(ids: string[], sql = this.#stores.sql): Promise<Held[]> {
    return sql(
      `SELECT jobs.id, submission, org, project, position, stub, attempt, turn, worker, is_cancelled AS "isCancelled"
       FROM reins.jobs JOIN reins.submissions ON submissions.id = submission WHERE jobs.id = ANY($1)`,
      ids,
    );
  }
}

/** Runs that start in one second are told apart as their folders are. It has its submission already. */
async function freeRunId(sql: Sql, org: string, { runId, started_at }: Manifest): Promise<string> {
  const { length } = await sql(
    'SELECT FROM reins.submissions WHERE org = $1 AND started_at >= $2 AND started_at < $2 + 1',
    org,
    Math.floor(started_at),
  );
  return length > 1 ? `${runId}-${length}` : runId;
}

function settlementOf(job: Held, { id, attempt, log, outcome }: Report): Settlement {
  if ('fault' in outcome)
    return { id, attempt, log, isFailed: true, result: resultOfFault(job.stub, outcome.fault) };
  const { hasEvidence, ...result } = outcome;
  const key = evidenceKey(job.org, job.submission, `${job.position}-${attempt}`);
  return { id, attempt, log, isFailed: false, result, evidence: hasEvidence ? key : null };
}

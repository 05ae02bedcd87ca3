import type { Fingerprint } from '../../../language/element/fingerprint.ts';
import type { Manifest, ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masked } from '../../../engine/evidence/masking/masked.ts';
import { classOf, flakiestFirst } from '../../../results/history/attempts.ts';
import type {
  Day,
  Failures,
  FingerprintKey,
  History,
  Result,
  RunSummary,
  SelectorFailures,
  Series,
  SeriesFilter,
  StoredAttempt,
  StoredFingerprint,
  Totals,
} from '../../../results/history/history.ts';
import { unpack } from '../../../results/history/packing.ts';
import { SUBJECTS } from '../../../results/history/queries.ts';
import type { Database } from '../database.ts';
import { addRun, identityOf } from './add-run.ts';

const RESULT = `uuid AS "runUuid", run_id AS "runId", results.sid, results.passed, results.started_at AS "startedAt", results.seconds AS "durationSeconds"`;
const NEWEST_FIRST = 'ORDER BY results.started_at DESC, results.sid DESC';
const THE_RUN = 'runs.org = $1 AND uuid = $2 AND trashed_at IS NULL';

/** The history of one org. A run in the trash is out of sight, and its verdicts still count. */
export class PostgresHistory implements History {
  readonly #database: Database;
  readonly #org: string;

  constructor(database: Database, org: string) {
    this.#database = database;
    this.#org = org;
  }

  add(manifest: Manifest, directory: string): Promise<void> {
    return this.#database.transaction((sql) => addRun(sql, this.#org, manifest, directory));
  }

  async list(limit: number): Promise<RunSummary[]> {
    const rows = await this.#select<{ summary: RunSummary; directory: string }>(
      'SELECT summary, directory FROM reins.runs WHERE org = $1 AND trashed_at IS NULL ORDER BY started_at DESC, id DESC LIMIT $2',
      limit,
    );
    return rows.map(({ summary, directory }) => ({ ...summary, directory }));
  }

  async get(uuid: string): ReturnType<History['get']> {
    const [run] = await this.#select<{ id: number; packed: Buffer; directory: string }>(
      `SELECT id, packed, directory FROM reins.runs WHERE ${THE_RUN}`,
      uuid,
    );
    if (!run) return undefined;
    const attempts = await this.#database.sql<{ packed: Buffer }>(
      'SELECT packed FROM reins.attempts WHERE run = $1 AND is_last ORDER BY position',
      run.id,
    );
    const scenarios = attempts.map(({ packed }) => unpack(packed) as ScenarioRecord);
    return {
      manifest: { ...(unpack(run.packed) as Manifest), scenarios },
      directory: run.directory,
    };
  }

  async directoryOf(uuid: string): Promise<string | undefined> {
    return (
      await this.#select<{ directory: string }>(
        `SELECT directory FROM reins.runs WHERE ${THE_RUN}`,
        uuid,
      )
    )[0]?.directory;
  }

  async attempt(uuid: string, sid: string): Promise<StoredAttempt | undefined> {
    const [row] = await this.#select<Omit<StoredAttempt, 'record'> & { record: Buffer }>(
      `SELECT run_id AS "runId", directory, target, attempts.packed AS record FROM reins.runs JOIN reins.attempts ON run = id WHERE ${THE_RUN} AND sid = $3`,
      uuid,
      sid,
    );
    return row && { ...row, record: unpack(row.record) as ScenarioRecord };
  }

  async ranBefore(uuid: string, sid: string): Promise<string[]> {
    const keys = async (query: string): Promise<string[]> => {
      const own = `WITH own AS (SELECT run, position, attempts.started_at, runs.started_at AS run_started_at, target
        FROM reins.runs JOIN reins.attempts ON run = id WHERE ${THE_RUN} AND sid = $3)`;
      return (
        await this.#select<{ key: string }>(
          `${own} SELECT key FROM own, reins.attempts AS other WHERE has_run AND ${query}`,
          uuid,
          sid,
        )
      ).map(({ key }) => key);
    };
    const earlier = await keys(
      'other.run = own.run AND (other.started_at, other.position) < (own.started_at, own.position) ORDER BY other.started_at, other.position',
    );
    if (earlier.length > 0) return earlier;
    return keys(`other.run = (
        SELECT id FROM reins.runs WHERE org = $1 AND target = own.target AND (started_at, id) < (own.run_started_at, own.run) ORDER BY started_at DESC, id DESC LIMIT 1)
      ORDER BY other.started_at DESC, other.position DESC LIMIT 1`);
  }

  async lastVerdict(sourceName: string): Promise<boolean | undefined> {
    const [row] = await this.#select<{ ok: boolean }>(
      "SELECT ok FROM reins.runs WHERE org = $1 AND kind = 'run' AND source_name = $2 ORDER BY started_at DESC, id DESC LIMIT 1",
      sourceName,
    );
    return row?.ok;
  }

  async lastFailed(target: string): Promise<string[]> {
    const rows = await this.#select<{ key: string }>(
      'SELECT key FROM reins.last_verdicts WHERE org = $1 AND target = $2 AND NOT passed ORDER BY key',
      target,
    );
    return rows.map(({ key }) => key);
  }

  async series(window: number, { id, key }: SeriesFilter = {}): Promise<Series[]> {
    const tally = window
      ? `SELECT count(*) AS runs, count(*) FILTER (WHERE passed) AS passed, avg(seconds) AS "meanSeconds", max(started_at) AS "lastRunAt"
         FROM (SELECT * FROM reins.results WHERE results.series = id ${NEWEST_FIRST} LIMIT ${Math.trunc(window)}) AS newest`
      : 'SELECT runs, passed, seconds / runs AS "meanSeconds", last_run_at AS "lastRunAt"';
    const rows = await this.#select<Omit<Series, 'failed' | 'class' | 'flipRate'>>(
      `SELECT id, target, key, scenario, file, scenario_hash AS "scenarioHash", nullif(engine, '') AS engine, tally.*,
         CASE WHEN tally.passed > 0 THEN newest_passing END AS "newestPassing", CASE WHEN tally.passed < tally.runs THEN newest_failing END AS "newestFailing"
       FROM reins.series, LATERAL (${tally}) AS tally
       WHERE org = $1 AND ($2::int IS NULL OR id = $2) AND ($3::text IS NULL OR key = $3) ORDER BY key, target, series.engine, id DESC`,
      id,
      key,
    );
    return rows.map((row) => ({ ...row, ...classOf(row) })).sort(flakiestFirst);
  }

  results(seriesId: number, limit: number): Promise<Result[]> {
    return this.#select(
      `SELECT ${RESULT} FROM (SELECT * FROM reins.results WHERE series = $2 ${NEWEST_FIRST} LIMIT $3) AS results
       JOIN reins.runs ON id = run WHERE org = $1 ${NEWEST_FIRST}`,
      seriesId,
      limit,
    );
  }

  failingSelectors(limit: number): Promise<SelectorFailures[]> {
    return this.#select(
      `WITH failed AS MATERIALIZED (SELECT name, series, count, started_at, sid, reason FROM reins.failures WHERE org = $1 AND subject = 'selector'),
       worst AS (
         SELECT name AS selector, sum(count) AS failures, count(DISTINCT key) AS scenarios, sum(count * (passed > 0)::int) AS "flakyFailures", max(at) AS at
         FROM (SELECT name, series, sum(count) AS count, max(started_at) AS at FROM failed GROUP BY name, series) AS each JOIN reins.series ON id = each.series
         GROUP BY name ORDER BY 4 DESC, 2 DESC, 1 LIMIT $2),
       latest AS (SELECT DISTINCT ON (name) failed.* FROM failed JOIN worst ON (name, started_at) = (selector, at))
       SELECT selector, failures, scenarios, "flakyFailures", to_json(newest) AS newest
       FROM worst JOIN latest ON name = selector, LATERAL (
         SELECT ${RESULT}, series.id AS "seriesId", scenario, reason
         FROM reins.results JOIN reins.runs ON runs.id = run JOIN reins.series ON series.id = results.series
         WHERE (results.series, results.started_at, results.sid) = (latest.series, latest.started_at, latest.sid)) AS newest
       ORDER BY 4 DESC, 2 DESC, 1`,
      limit,
    );
  }

  mostFailing(subject: keyof typeof SUBJECTS, limit: number): Promise<Failures[]> {
    const { shown, owner } = SUBJECTS[subject];
    return this.#select(
      `SELECT ${shown}, failures, reason AS "commonestReason" FROM (
         SELECT DISTINCT ON (name, owner) *, name AS failed, sum(count) OVER (PARTITION BY name, owner) AS failures FROM (
           SELECT name, ${owner}::reins.word AS owner, min(file) AS file, min(scenario) AS scenario, reason, sum(count) AS count
           FROM reins.failures JOIN reins.series ON id = failures.series WHERE failures.org = $1 AND subject = $2 GROUP BY 1, 2, reason) AS reasons
         ORDER BY name, owner, count DESC) AS commonest
       ORDER BY failures DESC, owner, failed LIMIT $3`,
      subject,
      limit,
    );
  }

  days(): Promise<Day[]> {
    return this.#select(
      'SELECT day, passed, failed, seconds FROM reins.days WHERE org = $1 ORDER BY day',
    );
  }

  async totals(): Promise<Totals> {
    const rows = await this.#select<{ backend: string; runs: number; skipped: number }>(
      "SELECT backend, count(*) AS runs, sum(without_result) AS skipped FROM reins.runs WHERE org = $1 AND kind = 'run' GROUP BY backend ORDER BY 2 DESC, 1",
    );
    return {
      backends: rows.map(({ backend, runs }) => ({ backend, runs })),
      skipped: rows.reduce((sum, { skipped }) => sum + skipped, 0),
    };
  }

  async fingerprint({
    target,
    key,
    selector,
    occurrence,
  }: FingerprintKey): Promise<StoredFingerprint | undefined> {
    const [row] = await this.#select<{
      runUuid: string;
      picture: string | null;
      fingerprint: Buffer;
    }>(
      'SELECT uuid AS "runUuid", picture, own.packed AS fingerprint FROM reins.fingerprints AS own JOIN reins.runs ON id = run WHERE own.org = $1 AND identity = $2',
      identityOf(target, key, selector, occurrence),
    );
    return row && { ...row, fingerprint: unpack(row.fingerprint) as Fingerprint };
  }

  async saveCheck(target: string, key: string, check: Masked): Promise<void> {
    await this.#select(
      'INSERT INTO reins.checks VALUES ($1, $2, $3, $4) ON CONFLICT (org, target, key) DO UPDATE SET json = $4',
      target,
      key,
      check,
    );
  }

  async lastCheck(target: string, key: string): Promise<string | undefined> {
    return (
      await this.#select<{ json: string }>(
        'SELECT checks.json FROM reins.checks WHERE (org, target, key) = ($1, $2, $3)',
        target,
        key,
      )
    )[0]?.json;
  }

  /** The database is the server's. */
  async close(): Promise<void> {}

  /** `$1` is the org. */
  #select<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return this.#database.sql<Row>(text, this.#org, ...values);
  }
}

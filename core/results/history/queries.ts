import { type AliasedExpression, type Selectable, sql } from 'kysely';
import { includesText } from '../../base/wording.ts';
import type { Fingerprint } from '../../language/element/fingerprint.ts';
import type { Manifest, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { classOf, flakiestFirst } from './attempts.ts';
import { inBatches, upsert } from './bulk.ts';
import type { Failures, History, Result, RunSummary, SelectorFailures } from './history.ts';
import { unpack } from './packing.ts';
import type { Schema, Tables } from './tables.ts';

export type Queries = Omit<History, 'add' | 'close'>;

const RESULT = sql`uuid AS "runUuid", run_id AS "runId", results.sid, results.passed,
  results.started_at AS "startedAt", results.seconds AS "durationSeconds"`;
const NEWEST_FIRST = sql`ORDER BY results.started_at DESC, results.sid DESC`;

/** How each subject is shown, and what makes two of its failures those of one thing. */
const SUBJECTS = {
  scenario: { shown: sql`scenario AS name, file, NULL AS scenario`, owner: sql`key` },
  step: { shown: sql`name, file, scenario`, owner: sql`key` },
  assertion: { shown: sql`name, NULL AS file, NULL AS scenario`, owner: sql`subject` },
};

/** `pg` would parse a column of JSON, and SQLite would not. */
export const asText = <Name extends string>(column: Name): AliasedExpression<string, Name> =>
  sql<string>`CAST(${sql.ref(column)} AS text)`.as(column);

const resultOf = <Row extends Result>(row: Row): Row => ({ ...row, passed: Boolean(row.passed) });

/** A run in the trash is out of sight, and its verdicts still count. */
export function queriesOn(tables: Tables): Queries {
  const { db, owner, runs, identify, resolve } = tables;
  /** This history's rows of a table, or only those that have these values. */
  const own = <Table extends keyof Schema>(table: Table, values: object = {}) =>
    db
      .selectFrom(table as 'runs')
      .selectAll()
      .where((eb) => eb.and({ ...owner, ...values } as object))
      .$castTo<Selectable<Schema[Table]>>()
      .as(table);
  // For rows that are reached by their ids. A second filter on the owner misleads PostgreSQL's planner.
  const whole = (table: keyof Schema) => db.selectFrom(table).selectAll().as(table);
  const [results, series] = [whole('results'), whole('series')];
  const inSight = db.selectFrom(runs).where('trashed_at', 'is', null);
  const theRun = (uuid: string) => inSight.where('uuid', '=', uuid);
  const theAttempt = (uuid: string, sid: string) =>
    theRun(uuid).innerJoin('attempts', 'run', 'id').where('sid', '=', sid);

  return {
    async list(limit, { branch, commit } = {}) {
      const start = sql`substr(summary ->> 'commit', 1, ${sql.lit(commit?.length ?? 0)})`;
      const rows = await inSight
        .$if(Boolean(branch), (all) => all.where(sql`summary ->> 'branch'`, '=', branch))
        .$if(Boolean(commit), (all) => all.where(start, '=', commit?.toLowerCase()))
        .select(['directory', asText('summary')])
        .orderBy(sql`started_at DESC, id DESC`)
        .limit(limit)
        .execute();
      return rows.map(({ directory, summary }) => ({
        ...(unpack(summary) as RunSummary),
        directory: resolve(directory),
      }));
    },

    async withScenario(text, limit) {
      const newest = inSight
        .select(['id', 'uuid'])
        .orderBy(sql`started_at DESC, id DESC`)
        .limit(limit);
      const attempts = db
        .selectFrom(newest.as('newest'))
        .innerJoin('attempts', 'run', 'id')
        .where('is_last', '=', 1);
      // SQLite folds the case of ASCII alone, so the names are matched here.
      const keys = (await attempts.select('key').distinct().execute())
        .map(({ key }) => key)
        .filter((key) => includesText(key, text));
      const rows = await inBatches(keys, (batch) =>
        attempts
          .where('key', 'in', batch)
          .select(['uuid', sql<string>`min(sid)`.as('sid')])
          .groupBy('uuid')
          .execute(),
      );
      return Object.fromEntries(rows.map(({ uuid, sid }) => [uuid, sid]));
    },

    async get(uuid) {
      const run = await theRun(uuid).select(['id', 'directory', 'packed']).executeTakeFirst();
      if (!run) return undefined;
      const attempts = await db
        .selectFrom('attempts')
        .select('packed')
        .where((eb) => eb.and({ run: run.id, is_last: 1 }))
        .orderBy('position')
        .execute();
      const scenarios = attempts.map(({ packed }) => unpack(packed) as ScenarioRecord);
      const manifest = { ...(unpack(run.packed) as Manifest), scenarios };
      return { manifest, directory: resolve(run.directory) };
    },

    async directoryOf(uuid) {
      const run = await theRun(uuid).select('directory').executeTakeFirst();
      return run && resolve(run.directory);
    },

    async attempt(uuid, sid) {
      const row = await theAttempt(uuid, sid)
        .select(['run_id', 'directory', 'target', 'attempts.packed'])
        .executeTakeFirst();
      if (!row) return undefined;
      const record = unpack(row.packed) as ScenarioRecord;
      return { runId: row.run_id, directory: resolve(row.directory), target: row.target, record };
    },

    async ranBefore(uuid, sid) {
      const it = await theAttempt(uuid, sid)
        .select(['run', 'position', 'target', 'attempts.started_at as at', 'runs.started_at'])
        .executeTakeFirst();
      if (!it) return [];
      const ran = db.selectFrom('attempts').select('key').where('has_run', '=', 1);
      const earlier = ran
        .where(
          sql<boolean>`run = ${it.run} AND (started_at, position) < (${it.at}, ${it.position})`,
        )
        .orderBy(sql`started_at, position`);
      const runBefore = sql<number>`(SELECT id FROM ${runs}
        WHERE target = ${it.target} AND (started_at, id) < (${it.started_at}, ${it.run})
        ORDER BY started_at DESC, id DESC LIMIT 1)`;
      const last = ran.where('run', '=', runBefore).orderBy(sql`started_at DESC, position DESC`);
      const rows = await earlier.execute();
      return (rows.length > 0 ? rows : await last.limit(1).execute()).map(({ key }) => key);
    },

    async lastVerdict(sourceName) {
      const { rows } = await sql<{ ok: number }>`
        SELECT ok FROM ${runs} WHERE kind = 'run' AND source_name = ${sourceName}
        ORDER BY started_at DESC, id DESC LIMIT 1`.execute(db);
      return rows[0] && Boolean(rows[0].ok);
    },

    async lastFailed(target) {
      const failed = db.selectFrom(own('last_verdicts', { target, passed: 0 }));
      return (await failed.select('key').orderBy('key').execute()).map(({ key }) => key);
    },

    async lastRunAt(target) {
      const verdicts = db.selectFrom(own('last_verdicts', { target }));
      const rows = await verdicts.select(['key', 'started_at']).execute();
      return rows.map(({ key, started_at }) => [key, started_at]);
    },

    async series(window, only = {}) {
      const newest = sql`(SELECT passed, seconds FROM ${results}
        WHERE results.series = series.id ${NEWEST_FIRST} LIMIT ${Math.trunc(window)}) AS newest`;
      const [passed, meanSeconds] = window
        ? [
            sql<number>`(SELECT count(*) FROM ${newest} WHERE passed)`,
            sql<number>`(SELECT avg(seconds) FROM ${newest})`,
          ]
        : [sql<number>`passed`, sql<number>`seconds / runs`];
      const rows = await db
        .selectFrom(own('series', only))
        .select(['id', 'target', 'key', 'scenario', 'file', 'engine', 'runs'])
        .select(['scenario_hash as scenarioHash', 'last_run_at as lastRunAt'])
        .select([passed.as('passed'), meanSeconds.as('meanSeconds')])
        .select([asText('newest_passing'), asText('newest_failing')])
        .orderBy(sql`key, target, engine, id DESC`)
        .execute();
      return rows
        .map(({ newest_passing: passing, newest_failing: failing, ...row }) => {
          const { passed } = row;
          const runs = Math.min(row.runs, Math.trunc(window) || Infinity);
          return {
            ...row,
            ...classOf({ runs, passed }),
            runs,
            engine: row.engine || null,
            newestPassing: passed > 0 ? (unpack(passing) as Result) : null,
            newestFailing: passed < runs ? (unpack(failing) as Result) : null,
          };
        })
        .sort(flakiestFirst);
    },

    async results(seriesId, limit) {
      const { rows } = await sql<Result>`
        SELECT ${RESULT} FROM ${results} JOIN ${runs} ON id = run
        WHERE series = ${seriesId} ${NEWEST_FIRST} LIMIT ${limit}`.execute(db);
      return rows.map(resultOf);
    },

    async failingSelectors(limit) {
      const failed = own('failures', { subject: 'selector' });
      const { rows } = await sql<Omit<SelectorFailures, 'newest'> & SelectorFailures['newest']>`
        WITH failed AS MATERIALIZED (SELECT name, series, count, started_at, sid, reason FROM ${failed}),
        worst AS MATERIALIZED (
          SELECT name AS selector, sum(count) AS failures, count(DISTINCT key) AS scenarios,
            sum(CASE WHEN passed > 0 THEN count ELSE 0 END) AS "flakyFailures", max(at) AS at
          FROM (SELECT name, series, sum(count) AS count, max(started_at) AS at
                FROM failed GROUP BY name, series) AS counted
          JOIN ${series} ON id = counted.series
          GROUP BY name ORDER BY 4 DESC, 2 DESC, 1 LIMIT ${limit}),
        latest AS MATERIALIZED (
          SELECT worst.*, series, sid, reason
          FROM worst JOIN failed ON name = selector AND started_at = at)
        SELECT selector, failures, scenarios, "flakyFailures",
          ${RESULT}, series.id AS "seriesId", scenario, reason
        FROM latest
        JOIN ${results} ON (results.series, results.started_at, results.sid) = (latest.series, at, latest.sid)
        JOIN ${whole('runs')} ON runs.id = run
        JOIN ${series} ON series.id = latest.series
        ORDER BY 4 DESC, 2 DESC, 1, series.id`.execute(db);
      // Several scenarios may have failed at the same moment.
      return rows
        .filter(({ selector }, at) => selector !== rows[at - 1]?.selector)
        .map(({ selector, failures, scenarios, flakyFailures, ...newest }) => {
          return { selector, failures, scenarios, flakyFailures, newest: resultOf(newest) };
        });
    },

    async mostFailing(subject, limit) {
      const { shown, owner } = SUBJECTS[subject];
      const { rows } = await sql<Failures>`
        WITH reasons AS MATERIALIZED (
          SELECT name, ${owner} AS owner, reason, min(id) AS series, sum(count) AS count
          FROM ${own('failures', { subject })} JOIN ${series} ON id = failures.series
          GROUP BY 1, 2, 3),
        worst AS MATERIALIZED (
          SELECT name, owner, min(series) AS series, sum(count) AS failures, max(count) AS count
          FROM reasons GROUP BY 1, 2 ORDER BY 4 DESC, 2, 1 LIMIT ${limit})
        SELECT ${shown}, failures, reason AS "commonestReason"
        FROM (SELECT name, owner, worst.series, failures, min(reason) AS reason
              FROM reasons JOIN worst USING (name, owner, count) GROUP BY 1, 2, 3, 4) AS commonest
        JOIN ${series} ON id = commonest.series
        ORDER BY failures DESC, owner, commonest.name`.execute(db);
      return rows;
    },

    days() {
      const days = db.selectFrom(own('days')).select(['day', 'passed', 'failed', 'seconds']);
      return days.orderBy('day').execute();
    },

    async totals() {
      const { rows } = await sql<{ backend: string; runs: number; skipped: number }>`
        SELECT backend, count(*) AS runs, sum(without_result) AS skipped FROM ${runs}
        WHERE kind = 'run' GROUP BY backend ORDER BY 2 DESC, 1`.execute(db);
      return {
        backends: rows.map(({ backend, runs }) => ({ backend, runs })),
        skipped: rows.reduce((sum, { skipped }) => sum + skipped, 0),
      };
    },

    async fingerprint({ target, key, selector, occurrence }) {
      const row = await db
        .selectFrom(own('fingerprints', identify({ target, key, selector, occurrence })))
        .innerJoin('runs', 'id', 'run')
        .select(['uuid as runUuid', 'picture', 'fingerprints.packed as fingerprint'])
        .executeTakeFirst();
      return row && { ...row, fingerprint: unpack(row.fingerprint) as Fingerprint };
    },

    async lastCheck(target, key) {
      const check = db.selectFrom(own('checks', { target, key })).select('json');
      return (await check.executeTakeFirst())?.json;
    },

    saveCheck: (target, key, json) =>
      upsert(tables, 'checks', [[{ ...owner, target, key }, { json }]]),
  };
}

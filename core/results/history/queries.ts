import type { Database } from 'better-sqlite3';
import type {
  Failures,
  History,
  Result,
  SelectorFailures,
  Series,
  SeriesFilter,
  Totals,
} from './history.ts';
import { classOf, flakiestFirst } from './attempts.ts';
import { unpack } from './packing.ts';

type Row<Value> = Omit<Value, 'passed'> & { passed: number };
type Tally = Pick<Series, 'runs' | 'passed' | 'meanSeconds' | 'lastRunAt'>;
type Identity = Pick<
  Series,
  'id' | 'target' | 'key' | 'scenario' | 'file' | 'scenarioHash' | 'engine'
>;

type Stored = Identity & Tally & Record<'passing' | 'failing', string | null>;

const RESULT_COLUMNS = `uuid AS runUuid, run_id AS runId, results.sid, results.passed,
  results.started_at AS startedAt, results.seconds AS durationSeconds`;
const NEWEST_FIRST = 'ORDER BY results.started_at DESC, results.sid DESC';

function resultOf<Found extends Row<Result>>(row: Found): Omit<Found, 'passed'> & Result {
  return { ...row, passed: row.passed === 1 };
}

export function selectSeries(database: Database, window: number, only: SeriesFilter): Series[] {
  const tallyOf = database.prepare<[number, number], Tally>(
    `SELECT count(*) AS runs, sum(passed) AS passed, avg(seconds) AS meanSeconds,
       max(started_at) AS lastRunAt
     FROM (SELECT passed, seconds, started_at FROM results WHERE series = ? ${NEWEST_FIRST} LIMIT ?)`,
  );
  const all = database.prepare<[object], Stored>(
    `SELECT id, target, key, scenario, file, scenario_hash AS scenarioHash, nullif(engine, '') AS engine,
       runs, passed, seconds / runs AS meanSeconds, last_run_at AS lastRunAt,
       newest_passing AS passing, newest_failing AS failing
     FROM series WHERE id = coalesce(:id, id) AND key = coalesce(:key, key)
     ORDER BY key, target, engine, id DESC`,
  );
  const describe = ({ passing, failing, ...identity }: Stored): Series => {
    const tally = window ? (tallyOf.get(identity.id, window) as Tally) : identity;
    const { runs, passed } = tally;
    const failed = runs - passed;
    return {
      ...identity,
      ...tally,
      ...classOf(tally),
      newestPassing: passed > 0 && passing ? (unpack(passing) as Result) : null,
      newestFailing: failed > 0 && failing ? (unpack(failing) as Result) : null,
    };
  };
  return all
    .all({ id: null, key: null, ...only })
    .map(describe)
    .sort(flakiestFirst);
}

export function selectResults(database: Database, series: number, limit: number): Result[] {
  return database
    .prepare<[number, number], Row<Result>>(
      `SELECT ${RESULT_COLUMNS} FROM results JOIN runs ON runs.id = run
       WHERE series = ? ${NEWEST_FIRST} LIMIT ?`,
    )
    .all(series, limit)
    .map(resultOf);
}

export function selectFailingSelectors(database: Database, limit: number): SelectorFailures[] {
  const newest = database.prepare<[string], Row<SelectorFailures['newest']>>(
    `SELECT ${RESULT_COLUMNS}, series.id AS seriesId, scenario, reason
     FROM (SELECT * FROM failures WHERE subject = 'selector' AND name = ?
           ORDER BY started_at DESC LIMIT 1)
     JOIN results USING (series, started_at, sid)
     JOIN runs ON runs.id = run
     JOIN series ON series.id = series`,
  );
  return database
    .prepare<[number], Omit<SelectorFailures, 'newest'>>(
      `SELECT name AS selector, sum(count) AS failures, count(DISTINCT key) AS scenarios,
         sum(count * (passed > 0)) AS flakyFailures
       FROM (SELECT name, series, sum(count) AS count FROM failures
             WHERE subject = 'selector' GROUP BY name, series)
       JOIN series ON id = series
       GROUP BY name ORDER BY flakyFailures DESC, failures DESC, name LIMIT ?`,
    )
    .all(limit)
    .flatMap((row) =>
      newest.all(row.selector).map((result) => ({ ...row, newest: resultOf(result) })),
    );
}

/** How each subject is shown, and what makes two of its failures those of one thing. */
export const SUBJECTS = {
  scenario: { shown: 'scenario AS name, file, NULL AS scenario', owner: 'key' },
  step: { shown: 'name, file, scenario', owner: 'key' },
  assertion: { shown: 'name, NULL AS file, NULL AS scenario', owner: "''" },
};

export function selectMostFailing(
  database: Database,
  ...[subject, limit]: Parameters<History['mostFailing']>
): Failures[] {
  const { shown, owner } = SUBJECTS[subject];
  // Beside max(), SQLite takes a bare column from the row that has the maximum.
  return database
    .prepare<[string, number], Failures & { most: number }>(
      `SELECT ${shown}, sum(count) AS failures, max(count) AS most, reason AS commonestReason
       FROM (SELECT name AS failed, name, ${owner} AS owner, file, scenario, reason, sum(count) AS count
             FROM failures JOIN series ON id = series
             WHERE subject = ? GROUP BY name, owner, reason)
       GROUP BY failed, owner ORDER BY failures DESC, owner, failed LIMIT ?`,
    )
    .all(subject, limit)
    .map(({ name, file, scenario, failures, commonestReason }) => ({
      name,
      file,
      scenario,
      failures,
      commonestReason,
    }));
}

export function selectTotals(database: Database): Totals {
  const rows = database
    .prepare<[], { backend: string; runs: number; skipped: number }>(
      `SELECT backend, count(*) AS runs, sum(without_result) AS skipped FROM runs
       WHERE kind = 'run' GROUP BY backend ORDER BY runs DESC, backend`,
    )
    .all();
  return {
    backends: rows.map(({ backend, runs }) => ({ backend, runs })),
    skipped: rows.reduce((sum, { skipped }) => sum + skipped, 0),
  };
}

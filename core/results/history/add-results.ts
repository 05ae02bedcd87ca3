import type { Selectable } from 'kysely';
import type { Manifest, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { dayOf, failuresOf, hasPassed } from './attempts.ts';
import { inBatches, upsert } from './bulk.ts';
import type { Result } from './history.ts';
import { storable, unpack } from './packing.ts';
import { asText } from './queries.ts';
import type { Schema, Tables } from './tables.ts';

type Series = Selectable<Schema['series']>;

const EMPTY = { runs: 0, passed: 0, seconds: 0, last_run_at: 0 };

/** The same for values as they were sent, and as a database gives them back. */
const nameOf = (...values: unknown[]): string => JSON.stringify(storable(values));

/** Counts attempts in their series, their days and what they failed at. No other writer may be at work. */
export async function addResults(
  tables: Tables,
  { target, uuid: runUuid, runId }: Manifest,
  run: number,
  attempts: ScenarioRecord[],
): Promise<void> {
  const { db, owner, identify } = tables;
  const placed = (await withSeries(tables, target, attempts)).map(([attempt, series]) => {
    const { started_at, sid, duration_s: seconds } = attempt;
    const passed = Number(hasPassed(attempt));
    return { attempt, series, row: { series: series.id, started_at, sid, run, passed, seconds } };
  });
  // A shard and the run that it was merged into hold the same result, which only the first adds.
  const added = await inBatches(placed, (batch) =>
    db
      .insertInto('results')
      .values(batch.map(({ row }) => row))
      .onConflict((conflict) => conflict.doNothing())
      .returning(['series', 'started_at', 'sid'])
      .execute(),
  );
  const uncounted = new Set(added.map((row) => nameOf(row.series, row.started_at, row.sid)));
  const fresh = placed.filter(({ row }) =>
    uncounted.delete(nameOf(row.series, row.started_at, row.sid)),
  );

  for (const { series, row } of fresh) {
    const { sid, passed, started_at: startedAt, seconds: durationSeconds } = row;
    series.runs += 1;
    series.passed += passed;
    series.seconds += durationSeconds;
    series.last_run_at = Math.max(series.last_run_at, startedAt);
    const result: Result = {
      runUuid,
      runId,
      sid,
      passed: passed === 1,
      startedAt,
      durationSeconds,
    };
    const column = passed ? 'newest_passing' : 'newest_failing';
    const old = series[column] && (unpack(series[column]) as Result);
    if (!old || old.startedAt < startedAt || (old.startedAt === startedAt && old.sid < sid))
      series[column] = tables.json(result);
  }
  await upsert(
    tables,
    'series',
    fresh.map(({ series: { id, ...values } }) => [{ id }, values]),
  );
  await upsert(
    tables,
    'days',
    fresh.map(({ row: { started_at, passed, seconds } }) => [
      { ...owner, day: dayOf(started_at) },
      { passed, failed: 1 - passed, seconds },
    ]),
    ['passed', 'failed', 'seconds'],
  );
  await upsert(
    tables,
    'failures',
    fresh.flatMap(({ attempt, row: { series, passed, started_at, sid } }) =>
      (passed ? [] : failuresOf(attempt)).map(({ subject, name, reason }): [object, object] => [
        { ...owner, subject, series, ...identify({ name, reason }) },
        { name, reason, count: 1, started_at, sid },
      ]),
    ),
    ['count'],
  );
}

/** Adds the series that are new. An upsert would use up an id for each that is there already. */
async function withSeries(
  { db, owner, identify }: Tables,
  target: string,
  attempts: ScenarioRecord[],
): Promise<[ScenarioRecord, Series][]> {
  const nameOfRow = (row: Pick<Series, 'key' | 'scenario_hash' | 'engine'>): string =>
    nameOf(row.key, row.scenario_hash, row.engine);
  const rows = attempts.map(({ key, scenarioHash, engine, device_runtime, scenario, file }) => {
    const unique = {
      target,
      key,
      scenario_hash: scenarioHash,
      engine: engine ?? device_runtime ?? '',
    };
    return { ...owner, ...unique, ...identify(unique), scenario, file, ...EMPTY };
  });
  const wanted = new Map(rows.map((row) => [nameOfRow(row), row]));
  const columns = [
    ...([
      'id',
      'key',
      'scenario_hash',
      'engine',
      'runs',
      'passed',
      'seconds',
      'last_run_at',
    ] as const),
    ...[asText('newest_passing'), asText('newest_failing')],
  ];
  const found = new Map<string, Series>();
  const keep = (stored: Omit<Series, 'target' | 'scenario' | 'file'>): void => {
    const row = wanted.get(nameOfRow(stored));
    if (row) found.set(nameOfRow(row), { ...row, ...stored });
    wanted.delete(nameOfRow(stored));
  };
  const ofTarget = db.selectFrom('series').where((eb) => eb.and({ ...owner, target }));
  const known = await inBatches([...new Set(rows.map(({ key }) => key))], (keys) =>
    ofTarget.where('key', 'in', keys).select(columns).execute(),
  );
  known.forEach(keep);
  const added = await inBatches([...wanted.values()], (batch) =>
    db.insertInto('series').values(batch).returning(columns).execute(),
  );
  added.forEach(keep);
  return rows.map(
    (row, at) => [attempts[at], found.get(nameOfRow(row))] as [ScenarioRecord, Series],
  );
}

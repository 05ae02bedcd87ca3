// The migration, for both databases, that takes attempts which found no app out of the flake rates.
import { type Kysely, sql } from 'kysely';
import type { ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { wasUnreachable } from '../../engine/evidence/unreachable.ts';
import { dayOf, failuresOf } from './attempts.ts';
import type { Result } from './history.ts';
import { unpack } from './packing.ts';
import type { Schema, Tables } from './tables.ts';

/** It covers every history in the tables. No other writer may be at work. */
export async function uncountUnreachable(db: Kysely<Schema>): Promise<void> {
  const suspects = db
    .selectFrom('failures')
    .select('series')
    .where('subject', '=', 'scenario')
    .where((eb) => eb('reason', 'like', 'Cannot reach %').or('reason', 'like', '% failed: %'));
  for (const series of await db
    .selectFrom('series')
    .selectAll()
    .where('id', 'in', suspects)
    .execute()) {
    const { id, org, project } = series as typeof series & Tables['owner'];
    const failed = await db
      .selectFrom('results')
      .innerJoin('attempts', (join) =>
        join
          .onRef('attempts.run', '=', 'results.run')
          .onRef('attempts.sid', '=', 'results.sid')
          .onRef('attempts.started_at', '=', 'results.started_at'),
      )
      .selectAll('results')
      .select('packed')
      .where((eb) => eb.and({ series: id, passed: 0 }))
      .execute();
    for (const { packed, ...result } of failed) {
      const attempt = unpack(packed) as ScenarioRecord;
      if (wasUnreachable(attempt)) await uncount(db, { org, project }, result, attempt);
    }
    await sumAgain(db, id);
  }
  await db
    .deleteFrom('days')
    .where((eb) => eb.and({ passed: 0, failed: 0 }))
    .execute();
}

async function uncount(
  db: Kysely<Schema>,
  owner: Tables['owner'],
  { series, started_at, sid, run, seconds }: Schema['results'],
  attempt: ScenarioRecord,
): Promise<void> {
  await db
    .deleteFrom('results')
    .where((eb) => eb.and({ series, started_at, sid }))
    .execute();
  await db
    .updateTable('runs')
    .set({ without_result: sql`without_result + 1` })
    .where('id', '=', run)
    .execute();
  await db
    .updateTable('days')
    .set({ failed: sql`failed - 1`, seconds: sql`seconds - ${seconds}` })
    .where((eb) => eb.and({ ...owner, day: dayOf(started_at) }))
    .execute();
  for (const failure of failuresOf(attempt))
    await db
      .updateTable('failures')
      .set({ count: sql`count - 1` })
      .where((eb) => eb.and({ ...owner, series, ...failure }))
      .execute();
}

async function sumAgain(db: Kysely<Schema>, id: number): Promise<void> {
  await db.deleteFrom('failures').where('series', '=', id).where('count', '<=', 0).execute();
  const results = await db
    .selectFrom('results')
    .innerJoin('runs', 'runs.id', 'run')
    .selectAll('results')
    .select(['uuid', 'run_id'])
    .where('series', '=', id)
    .orderBy('results.started_at', 'desc')
    .orderBy('sid', 'desc')
    .execute();
  if (!results[0]) return void (await db.deleteFrom('series').where('id', '=', id).execute());
  const last = results.find(({ passed }) => !passed);
  const newest: Result | undefined = last && {
    runUuid: last.uuid,
    runId: last.run_id,
    sid: last.sid,
    passed: false,
    startedAt: last.started_at,
    durationSeconds: last.seconds,
  };
  await db
    .updateTable('series')
    .set({
      runs: results.length,
      seconds: results.reduce((sum, { seconds }) => sum + seconds, 0),
      last_run_at: results[0].started_at,
      newest_failing: newest ? JSON.stringify(newest) : null,
    })
    .where('id', '=', id)
    .execute();
}

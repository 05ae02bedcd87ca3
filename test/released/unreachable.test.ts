// Version 1 of both histories counted an attempt that found no app as a failure.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../core/hosts/team/database.ts';
import { PostgresHistory, tablesOf } from '../../core/hosts/team/history/postgres-history.ts';
import { addResults } from '../../core/results/history/add-results.ts';
import { allAttempts, isResult } from '../../core/results/history/attempts.ts';
import { tablesIn } from '../../core/results/history/sqlite-tables.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import { NO_TEAM, usePostgres } from '../hosts/team/services.ts';
import { failing, historyIn, passing, runAt } from '../results/history/manifests.ts';

const cluster = usePostgres();
const down = (name) =>
  failing(name, { reason: 'Cannot reach http://shop.test/: nothing is listening there.' });
const refused = (name) =>
  failing(name, { reason: 'GET http://shop.test/a failed: connect ECONNREFUSED 127.0.0.1:80.' });
const RUNS = [
  runAt(0, [passing('steady'), failing('flaky')]),
  runAt(1, [passing('steady'), passing('flaky')]),
  runAt(2, [refused('steady'), down('flaky'), down('never reached')]),
  runAt(48, [down('steady')]),
];

async function countAsVersion1(tables) {
  for (const manifest of RUNS) {
    const { id } = await tables.db
      .updateTable('runs')
      .set({ without_result: 0 })
      .where('uuid', '=', manifest.uuid)
      .returning('id')
      .executeTakeFirst();
    const lost = allAttempts(manifest).filter((one) => !isResult(one));
    await addResults(tables, manifest, id, lost);
  }
}

const sumsOf = async (history) => [
  await history.series(0),
  await history.days(),
  await history.totals(),
  await history.failingSelectors(9),
  await history.mostFailing('scenario', 9),
  await history.mostFailing('step', 9),
];

/** `damage` and `reopen` lead from today's tables to those of version 1, and back. */
async function expectMended(history, damage, reopen) {
  const right = await sumsOf(history);
  expect(right[0].map(({ scenario, runs }) => [scenario, runs])).toEqual([
    ['flaky', 2],
    ['steady', 2],
  ]);
  await damage();
  expect(await history.series(0)).toContainEqual(
    expect.objectContaining({ scenario: 'steady', class: 'flaky' }),
  );
  expect(await sumsOf(await reopen())).toEqual(right);
}

test('SQLite takes them out of its sums', async () => {
  const root = tempFolder({});
  const history = historyIn(root);
  for (const manifest of RUNS) await history.store(manifest);
  const database = new Sqlite(join(root, '.reins', 'history.db'));
  onTestFinished(() => database.close());
  const tables = tablesIn(database, root);
  await sql`UPDATE state SET is_built = 1`.execute(tables.db);
  await expectMended(
    history,
    () => countAsVersion1(tables),
    () => historyIn(root),
  );
});

test.skipIf(NO_TEAM)("PostgreSQL takes them out of their own project's sums", async () => {
  const url = await cluster.create();
  const open = async () => {
    const database = await Database.open(url);
    onTestFinished(() => database.close());
    return database;
  };
  const [database, home] = [await open(), { org: 'own', project: 'shop' }];
  const history = new PostgresHistory(database, home);
  const other = new PostgresHistory(database, { org: 'own', project: 'blog' });
  for (const manifest of RUNS) await history.add(manifest, '');
  await other.add(runAt(2, [failing('steady')]), '');
  const untouched = await sumsOf(other);
  await database.sql('DELETE FROM reins.migrations WHERE number >= 3');
  await expectMended(
    history,
    () => countAsVersion1(tablesOf(database.sql, home)),
    async () => new PostgresHistory(await open(), home),
  );
  expect(await sumsOf(other)).toEqual(untouched);
});

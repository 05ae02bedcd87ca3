// The zip holds a dump of a team's database, its storage, and what that release's history answered.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../core/hosts/team/database.ts';
import { PostgresHistory } from '../../core/hosts/team/history/postgres-history.ts';
import { FolderStorage } from '../../core/hosts/team/storage/folder.ts';
import { finished, serveTeam, startWorker, submit } from '../hosts/team/in-process.ts';
import { NO_TEAM, usePostgres } from '../hosts/team/services.ts';
import { answersOf } from './history-answers.ts';
import { storedProject } from './stored-project.ts';

const cluster = usePostgres();

async function restore() {
  const [folder, url] = [await storedProject('v1-team'), await cluster.create()];
  const client = new pg.Client(url);
  await client.connect();
  await client
    .query(readFileSync(join(folder, 'database.sql'), 'utf8'))
    .finally(() => client.end());
  return { folder, url };
}

test.skipIf(NO_TEAM)("v1's team history answers as it did, and its series go on", async () => {
  const { folder, url } = await restore();
  const database = await Database.open(url);
  onTestFinished(() => database.close());
  const history = new PostgresHistory(database, 'default');
  expect(await answersOf(history)).toMatchObject(
    JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8')),
  );

  const [flaky] = await history.series(0);
  const { manifest } = await history.get(flaky.newestFailing.runUuid);
  const scenarios = manifest.scenarios.map((one) => ({ ...one, started_at: one.started_at + 1 }));
  await history.add({ ...manifest, uuid: randomUUID(), scenarios }, '');
  expect(await history.series(0, { key: flaky.key })).toMatchObject([{ id: flaky.id, failed: 2 }]);
  expect(
    await database.sql(
      "SELECT count FROM reins.failures WHERE subject = 'step' AND series = $1",
      flaky.id,
    ),
  ).toEqual([{ count: 2 }]);
});

test.skipIf(NO_TEAM)(
  "a server on v1's database has its evidence, trash, project and secret",
  async () => {
    const { folder, url } = await restore();
    const { api, connection, warnings } = await serveTeam(cluster, {
      database: url,
      storage: new FolderStorage(join(folder, 'storage'), 'key'),
      retentionDays: 0,
    });
    const [trashed] = await api.trash.list();
    await api.trash.restore({ uuid: trashed.uuid });
    const runs = await api.runs.list();
    expect(runs).toHaveLength(4);
    for (const { uuid } of runs) {
      const [{ name }] = (await api.runs.get({ uuid })).manifest.scenarios.at(-1).artifacts;
      expect(await api.runs.artifact({ uuid, name }), name).toBeInstanceOf(Blob);
    }
    expect((await api.members.audit()).map(({ action }) => action)).toContain('set the secret');

    // The scenario uses the secret.
    startWorker(connection);
    const again = await finished(api, await submit(connection));
    expect(again.scenarios[0]).toMatchObject({ scenario: 'Empty', status: 'passed' });
    expect((await api.lab.ranking()).series).toContainEqual(
      expect.objectContaining({ scenario: 'Empty', runs: 3 }),
    );
    expect(warnings).toEqual([]);
  },
);

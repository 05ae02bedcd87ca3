// The zip holds a dump of a team's database, its storage, and what that release's history answered.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../core/hosts/team/database.ts';
import { PostgresHistory } from '../../core/hosts/team/history/postgres-history.ts';
import { FolderStorage } from '../../core/hosts/team/storage/folder.ts';
import { finished, sendFiles, serveTeam, startWorker, submit } from '../hosts/team/in-process.ts';
import { NO_TEAM, usePostgres } from '../hosts/team/services.ts';
import { answersOf } from './history-answers.ts';
import { storedProject } from './stored-project.ts';

const cluster = usePostgres();

/** `more` is what that release could have stored besides. */
async function restore(more = '') {
  const [folder, url] = [await storedProject('v1-team'), await cluster.create()];
  const client = new pg.Client(url);
  await client.connect();
  await client
    .query(readFileSync(join(folder, 'database.sql'), 'utf8') + more)
    .finally(() => client.end());
  return { folder, url };
}

test.skipIf(NO_TEAM)("v1's team history answers as it did, and its series go on", async () => {
  const { folder, url } = await restore();
  const database = await Database.open(url);
  onTestFinished(() => database.close());
  const history = new PostgresHistory(database, { org: 'default', project: 'shop' });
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

test.skipIf(NO_TEAM)("v1's runs go to their projects, each with the sums of its own", async () => {
  // Each in turn is another project's, while the oldest run's is no longer known.
  for (const place of [1, 2, 3]) {
    const nth = (at) => `(SELECT uuid FROM reins.runs ORDER BY started_at OFFSET ${at} LIMIT 1)`;
    const { url } = await restore(`;
      UPDATE reins.submissions SET project = 'blog' WHERE uuid = ${nth(place)};
      DELETE FROM reins.submissions WHERE uuid = ${nth(0)};
      UPDATE reins.runs SET trashed_at = NULL`);
    const database = await Database.open(url);
    onTestFinished(() => database.close());
    const sumsOf = async (history) => {
      const series = await history.series(0);
      const sums = {
        series: series.toSorted((a, b) =>
          (a.key + a.scenarioHash).localeCompare(b.key + b.scenarioHash),
        ),
        days: await history.days(),
        selectors: await history.failingSelectors(9),
        steps: await history.mostFailing('step', 9),
        failed: await history.lastFailed(series[0].target),
        commits: (await history.list(9)).map(({ uuid, commit }) => [uuid, commit]),
      };
      return JSON.stringify(sums, (key, value) =>
        /^(id|seriesId)$/.test(key) ? 0 : /seconds/i.test(key) ? value.toFixed(6) : value,
      );
    };
    for (const [project, count] of Object.entries({ '(unknown)': 1, blog: 1, shop: 2 })) {
      const migrated = new PostgresHistory(database, { org: 'default', project });
      const fresh = new PostgresHistory(database, { org: 'fresh', project });
      const runs = await migrated.list(9);
      expect(runs).toHaveLength(count);
      for (const { uuid } of runs.toReversed())
        await fresh.add((await migrated.get(uuid)).manifest, '');
      expect(JSON.parse(await sumsOf(migrated))).toEqual(JSON.parse(await sumsOf(fresh)));
    }
  }
});

test.skipIf(NO_TEAM)(
  "v1's secret stays shared, and an edit that it holds is not bound over",
  async () => {
    const { folder, url } = await restore(`;
    INSERT INTO reins.audit (org, at, login, action, subject)
    SELECT org, 0, 'token', 'edited', name || '/' || min(file) FROM reins.projects, jsonb_object_keys(files) AS file
    WHERE file LIKE 'scenarios/%.yaml' GROUP BY org, name`);
    const { api, connection } = await serveTeam(cluster, {
      database: url,
      storage: new FolderStorage(join(folder, 'storage'), 'key'),
    });
    expect(await api.secrets.list({ project: 'blog' })).toMatchObject([{ isShared: true }]);
    const [{ changed }] = await api.projects.names();
    expect(changed).toEqual([expect.stringMatching(/^scenarios/)]);
    const files = await sendFiles(connection, {
      'reins.config.yaml': 'targets: { app: { platform: fake } }',
      [changed[0]]: '- { name: Older, steps: [press: A] }',
    });
    await expect(api.projects.put({ project: 'shop', from: { files } })).rejects.toThrow(
      changed[0],
    );
  },
);

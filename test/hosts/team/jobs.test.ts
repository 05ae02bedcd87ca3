import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { apiConfig, serveApi } from '../../features/api/fixtures.ts';
import { finished, sendFiles, serveTeam, startWorker, submit, TOKEN, until } from './in-process.ts';
import { NO_TEAM, usePostgres } from './services.ts';

const cluster = usePostgres();
const OFFER = { worker: 'by hand', capabilities: ['platform:api'] };

const suiteOf = (url, names, more = {}, config = {}) => ({
  'reins.config.yaml': apiConfig({ url }, config),
  'scenarios/a.yaml': JSON.stringify(
    names.map((name) => ({ name, steps: [{ http: { url: `/${name}`, status: 200 } }], ...more })),
  ),
});

/** Moves the times that the database has stored, in place of waiting. */
async function age({ database }, statement) {
  const client = new pg.Client(database);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

describe.skipIf(NO_TEAM)('jobs', () => {
  test('a job that no worker can take says so, until one comes', async () => {
    const { connection, api, url } = await serveTeam(cluster);
    const app = await serveApi(() => [200, {}]);
    startWorker(connection);
    const uuid = await submit(connection, suiteOf(app.url, ['a', 'b'], {}, { requires: 'vpn' }));
    expect(await api.jobs.watch({ uuid, after: 0 })).toMatchObject({
      isUnroutable: true,
      needs: ['platform:api', 'vpn'],
      finished: 0,
    });
    const metrics = await (
      await fetch(`${url}metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
    ).text();
    expect(metrics).toMatch(
      /^reins_jobs_queued 2$[^]*^reins_jobs_leased 0$[^]*^reins_jobs_unroutable 2$/m,
    );
    startWorker(connection, { id: 'inside', capabilities: ['vpn', 'platform:api'] });
    expect((await finished(api, uuid)).ok).toBe(true);
  });

  test("a silent holder's job is another's, its late result is refused, and the third silence fails the job", async () => {
    const team = await serveTeam(cluster, { leaseSeconds: 10 });
    const { connection, api } = team;
    const uuid = await submit(connection, suiteOf('http://127.0.0.1:1', ['a']));
    let former;
    for (const attempt of [0, 1, 2]) {
      const lease = await until(
        async () => (await api.work.lease(OFFER)) ?? Promise.reject(new Error('none')),
      );
      expect([lease.attempt, await api.work.lease(OFFER)]).toEqual([attempt, null]);
      if (former) {
        expect(await api.work.heartbeat({ ...former, log: '' })).toMatchObject({ isHeld: false });
        expect(await api.work.finish({ ...former, log: '', outcome: { fault: 'late' } })).toEqual({
          isAccepted: false,
        });
        await expect(api.work.brief(former)).rejects.toThrow('not held');
      }
      former = lease;
      await age(team, "UPDATE pgboss.job SET heartbeat_on = heartbeat_on - interval '11 s'");
    }
    expect((await finished(api, uuid)).scenarios).toMatchObject([
      { ok: false, failure: 'Its worker fell silent 3 times. The last was by hand.' },
    ]);
    expect([await api.jobs.of({ uuid }), (await api.lab.ranking()).total]).toMatchObject([
      [{ state: 'not run' }],
      0,
    ]);
  });

  test('a result or a run that is sent twice counts once, and a run over the cap gets 429', async () => {
    const { connection, api } = await serveTeam(cluster, { caps: { server: 0, org: 0, user: 1 } });
    const files = suiteOf('http://127.0.0.1:1', ['a', 'b']);
    const uuid = await submit(connection, files);
    await submit(connection, files, { uuid });
    await expect(submit(connection, files)).rejects.toMatchObject({
      status: 429,
      message: expect.stringContaining('token is at its limit'),
    });
    const result = { ...(await api.work.lease(OFFER)), log: '', outcome: { fault: 'no browser' } };
    await Promise.all([api.work.finish(result), api.work.finish(result)]);
    expect([await api.work.finish(result), await api.jobs.list()]).toMatchObject([
      { isAccepted: true },
      [{ total: 2, finished: 1 }],
    ]);
  });

  test('the longest goes first, a failure is not run again, and a lock keeps two apart', async () => {
    const team = await serveTeam(cluster);
    const { connection, api } = team;
    const app = await serveApi(() => [500, {}]);
    const files = suiteOf(app.url, ['short', 'long'], { lock: 'account' });
    const stop = startWorker(connection);
    await finished(api, await submit(connection, files));
    await stop();
    expect(app.lines()).toEqual(['GET /short', 'GET /long']);
    await age(
      team,
      "UPDATE reins.series SET seconds = CASE scenario WHEN 'long' THEN 60 ELSE 1 END",
    );
    await submit(connection, files);
    const first = await api.work.lease(OFFER);
    expect([first.position, await api.work.lease(OFFER)]).toEqual([1, null]);
    await api.work.finish({ ...first, log: '', outcome: { fault: '' } });
    expect((await api.work.lease(OFFER)).position).toBe(0);
  });

  test('a log is live, and a cancelled run keeps its report', async () => {
    const { connection, api } = await serveTeam(cluster);
    const app = await serveApi(({ line }) =>
      line === 'GET /held' ? new Promise(() => {}) : [200, {}],
    );
    startWorker(connection);
    const uuid = await submit(connection, suiteOf(app.url, ['first', 'held', 'last']));
    await until(async () =>
      expect((await api.jobs.of({ uuid }))[0]).toMatchObject({
        state: 'running',
        log: '1. http GET /held\n',
      }),
    );
    await api.jobs.cancel({ uuid });
    expect((await finished(api, uuid)).scenarios.map(({ failure }) => failure)).toEqual([
      null,
      'step 0 (http): cancelled',
      'cancelled',
    ]);
    expect(
      (await api.jobs.of({ uuid })).map(({ scenario, state }) => `${scenario} ${state}`),
    ).toEqual(['first passed', 'held cancelled', 'last cancelled']);
    expect(await api.runs.list()).toMatchObject([{ passed: 1, failed: 0, cancelled: 2 }]);
  });

  test('a failure in quarantine is no pass', async () => {
    const { connection, api } = await serveTeam(cluster);
    startWorker(connection);
    const uuid = await submit(connection, {
      'reins.config.yaml': 'targets: { app: { platform: fake } }',
      'scenarios/a.yaml':
        '- { name: A, quarantine: { reason: slow }, steps: [{ tap: { id: a }, timeout: 0 }] }',
    });
    await finished(api, uuid);
    expect([await api.jobs.list(), await api.jobs.of({ uuid })]).toMatchObject([
      [{ passed: 0, failed: 0, excused: 1 }],
      [{ state: 'quarantined' }],
    ]);
  });

  test('runs that start together have ids of their own', async () => {
    const { connection, api } = await serveTeam(cluster);
    const files = await sendFiles(connection, suiteOf('http://127.0.0.1:1/', ['a']));
    await api.projects.put({ project: 'shop', from: { files } });
    const uuids = await Promise.all([1, 2, 3].map(() => submit(connection)));
    const runs = await Promise.all(uuids.map((uuid) => api.jobs.watch({ uuid, after: 0 })));
    expect(new Set(runs.map(({ blank }) => blank.runId)).size).toBe(3);
  });

  test('a deleted run can be restored until its days are up, and is then purged with its evidence', async () => {
    const team = await serveTeam(cluster);
    const { connection, api, folder } = team;
    startWorker(connection);
    const uuid = await submit(connection, suiteOf((await serveApi(() => [200, {}])).url, ['a']));
    await finished(api, uuid);
    await api.trash.put({ uuid });
    expect(await api.runs.list()).toEqual([]);
    await api.trash.restore({ uuid });
    expect(await (await api.runs.artifact({ uuid, name: '00-a/network.json' })).text()).toContain(
      '"status": 200',
    );
    await api.trash.put({ uuid });
    await age(team, 'UPDATE reins.runs SET trashed_at = trashed_at - 31 * 86400');
    await until(async () => expect(await api.trash.list()).toEqual([]));
    expect([readdirSync(join(folder, 'default', 'runs')), (await api.lab.ranking()).total]).toEqual(
      [[], 1],
    );
  });
});

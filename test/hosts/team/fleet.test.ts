// Servers, workers and the command line as processes of their own, over real PostgreSQL and SeaweedFS.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../../core/hosts/team/client/connection.ts';
import { startPostgres } from '../../../core/hosts/team/trial.ts';
import { apiConfig, serveApi } from '../../features/api/fixtures.ts';
import { expectRefusal, runCli, runJson, startCli } from '../cli/cli.ts';
import { CLI, end, startServer } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { TOKEN, until } from './in-process.ts';
import { NO_TEAM, usePostgres, useSeaweed } from './services.ts';

const [cluster, aws] = [usePostgres(), useSeaweed()];
const env = { REINS_TOKEN: TOKEN };

/** One in ten fails, and one in fifty is skipped. */
function suiteOf(url, count) {
  const scenarios = Array.from({ length: count }, (_, at) => ({
    name: `Tray ${at} 緑`,
    skip: at % 50 === 7 ? 'Not yet' : undefined,
    steps: [{ http: { url: `/trays/${at}`, status: at % 10 === 3 ? 404 : 200 } }],
  }));
  return tempFolder({
    'reins.config.yaml': apiConfig({ url }),
    'scenarios/a.yaml': JSON.stringify(scenarios, null, 1),
    '.env': 'KEPT=here',
  });
}

async function startFleet(workerCount) {
  const args = [
    CLI,
    'serve',
    '--port=0',
    '--lease=10',
    `--database=${await cluster.create()}`,
    '--storage=s3://main/team',
    '--evidence-store=s3://copies/served',
  ];
  const servers = await Promise.all([1, 2].map(() => startServer(args, { ...env, ...aws })));
  const urls = servers.map(({ url }) => url);
  const workers = Array.from({ length: workerCount }, (_, at) =>
    startCli(
      [
        'worker',
        `--server-url=${at % 2 ? urls.toReversed() : urls}`,
        `--worker-id=w${at}`,
        '--poll-interval=0.2',
        '--heartbeat-interval=1',
      ],
      tempFolder({}),
      env,
    ),
  );
  onTestFinished(() =>
    Promise.all([...workers, ...servers].map(({ child }) => end(child, 'SIGKILL'))),
  );
  const { api } = new Connection({
    urls: urls.toReversed(),
    token: TOKEN,
    patienceSeconds: 60,
    warn() {},
  });
  await until(async () => expect(await api.jobs.workers()).toHaveLength(workerCount));
  return { servers, workers, urls, api };
}

const VARYING = /^(uuid|runId|started_at|duration_s|worker|previous|hashes)$/;
const settled = (manifest) =>
  JSON.parse(JSON.stringify(manifest, (key, value) => (VARYING.test(key) ? undefined : value)));

describe.skipIf(NO_TEAM)('a fleet', { timeout: 240_000 }, () => {
  test('200 scenarios over two servers and four workers give the verdicts, folder and report of a local run', async () => {
    const { urls, api } = await startFleet(4);
    const cwd = suiteOf((await serveApi(() => [200, {}])).url, 200);
    const local = await runJson(['--evidence-store=s3://copies/own', '--evidence-prefix=main'], {
      cwd,
      env: aws,
    });
    const remote = await runJson([`--server=${urls[0]}`], { cwd, env });
    expect([
      local.code,
      remote.code,
      remote.manifest.scenarios.filter(({ ok }) => !ok).length,
    ]).toEqual([1, 1, 20]);
    expect(settled(remote.manifest)).toEqual(settled(local.manifest));
    const [own, theirs] = [local, remote].map(({ manifest: { runId } }) => {
      const folder = join(cwd, 'runs', runId);
      const read = (name) =>
        readFileSync(join(folder, name), 'utf8')
          .replaceAll(runId, '')
          .replace(/ (time|timestamp)="[^"]*"/g, '');
      return [
        readdirSync(folder, { recursive: true }).sort(),
        read('junit.xml'),
        read('scenario.yaml'),
      ];
    });
    expect(theirs).toEqual(own);
    const { uuid } = remote.manifest;
    expect(settled((await api.runs.get({ uuid })).manifest)).toEqual(
      settled({ ...local.manifest, schema: undefined }),
    );
    expect(new Set((await api.jobs.of({ uuid })).map(({ worker }) => worker)).size).toBe(4);

    for (const said of ['Pushed ', ' already, in the project '])
      expect(
        await runCli(['push', local.manifest.runId, `--server=${urls[1]}`], { cwd, env }),
      ).toMatchObject({ code: 0, stdout: expect.stringContaining(said) });
    expect((await api.members.audit()).filter(({ action }) => action === 'pushed')).toMatchObject([
      { subject: `${local.manifest.runId} (${local.manifest.uuid})` },
    ]);
    expect((await api.lab.ranking()).series.map(({ runs }) => runs)).toEqual(Array(196).fill(2));
    expect(
      await api.runs.activity({ uuid: local.manifest.uuid, sid: '03-tray-3-緑' }),
    ).toMatchObject({ requests: [{ status: 200 }] });
    const s3 = new S3Client({
      endpoint: aws.AWS_ENDPOINT_URL,
      region: aws.AWS_REGION,
      forcePathStyle: true,
      credentials: {
        accessKeyId: aws.AWS_ACCESS_KEY_ID,
        secretAccessKey: aws.AWS_SECRET_ACCESS_KEY,
      },
    });
    for (const Prefix of [
      `own/main/${local.manifest.runId}/manifest.json`,
      `served/default/${uuid}/manifest.json`,
    ])
      await until(async () =>
        expect(
          (await s3.send(new ListObjectsV2Command({ Bucket: 'copies', Prefix }))).KeyCount,
        ).toBe(1),
      );

    expectRefusal(await runCli(['run', `--server=${urls[0]}`], { cwd }), 2, 'REINS_TOKEN');
    expectRefusal(
      await runCli(['run', '--grep=Tray 0', '--evidence-store=s3://none'], { cwd, env: aws }),
      0,
      'was not copied to the evidence store',
    );
  });

  test('killing a worker, a server and PostgreSQL mid-run loses no job, and counts none twice', async () => {
    const { servers, workers, urls, api } = await startFleet(3);
    const killings = {
      async '/trays/5'() {
        const { uuid } = (await api.jobs.list())[0];
        const { worker } = (await api.jobs.of({ uuid })).find(({ position }) => position === 5);
        await end(workers[worker[1]].child, 'SIGKILL');
      },
      '/trays/15': () => end(servers[0].child, 'SIGKILL'),
      async '/trays/30'() {
        // The file's first line is the id of the server's process, which leads its group.
        process.kill(
          -parseInt(readFileSync(join(cluster.folder, 'database', 'postmaster.pid'), 'utf8')),
          'SIGKILL',
        );
        await cluster.server.stop();
        cluster.server = await until(() =>
          startPostgres(cluster.folder, console.error, Number(new URL(cluster.server.url).port)),
        );
      },
    };
    const app = await serveApi(async ({ line }) => {
      const kill = killings[line.slice(4)];
      delete killings[line.slice(4)];
      // The database is away while other jobs end, and back before this one does.
      await kill?.();
      return [200, {}];
    });
    const { manifest, stderr } = await runJson([`--server=${urls}`], {
      cwd: suiteOf(app.url, 45),
      env,
    });
    expect([killings, stderr.includes('Trying again')]).toEqual([{}, true]);
    expect(manifest.scenarios.map(({ status }) => status)).toEqual(
      Array.from({ length: 45 }, (_, at) =>
        at === 7 ? 'skipped' : at % 10 === 3 ? 'failed' : 'passed',
      ),
    );
    expect(app.lines().filter((line) => line === 'GET /trays/5')).toHaveLength(2);
    expect([
      (await api.lab.ranking()).series.map(({ runs }) => runs),
      (await api.runs.list()).length,
    ]).toEqual([Array(44).fill(1), 1]);
  });
});

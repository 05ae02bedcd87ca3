// The server is a process of its own. The 50 workers share this one, as 50 processes would not fit the machine.
import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../core/hosts/team/client/connection.ts';
import { Database } from '../../core/hosts/team/database.ts';
import { PostgresHistory } from '../../core/hosts/team/history/postgres-history.ts';
import { CLI, end, startServer } from '../e2e/fixtures/processes.ts';
import { failing, passing, runAt } from '../results/history/manifests.ts';
import { sendFiles, startWorker, submit, TOKEN } from '../hosts/team/in-process.ts';
import { usePostgres, useSeaweed } from '../hosts/team/services.ts';
import { cpuSecondsOf, median, treeOf } from './speed/whole-process.ts';

const [cluster, aws] = [usePostgres(), useSeaweed()];
const JOBS = Number(process.env.JOBS ?? 10_000);
const [WORKERS, SCENARIOS, PROJECTS, RUNS] = [50, 2000, 20, Number(process.env.RUNS ?? 500)];

async function serve(database) {
  const { child, url } = await startServer(
    [CLI, 'serve', '--port=0', `--database=${database}`, `--storage=s3://main/${randomUUID()}`],
    { ...aws, REINS_TOKEN: TOKEN },
  );
  onTestFinished(() => end(child));
  return {
    child,
    connect: () =>
      new Connection({ urls: [url], token: TOKEN, patienceSeconds: 60, warn: console.error }),
  };
}

test('10,000 jobs over 50 workers', async () => {
  const { child, connect } = await serve(await cluster.create());
  const connection = connect();
  const scenario = {
    name: 'Row',
    data: Array.from({ length: JOBS }, (_, at) => ({ at })),
    steps: [{ assert: [{ exists: { id: 'a', negate: true } }] }],
  };
  const files = {
    'reins.config.yaml': 'targets: { app: { platform: fake, evidence: { keep: failures } } }',
    'scenarios/a.yaml': JSON.stringify([scenario]),
  };
  // A new SeaweedFS holds its first upload back for several seconds.
  await sendFiles(connection, { 'reins.config.yaml': 'targets: { first: { platform: fake } }' });
  for (let at = 1; at < PROJECTS; at++)
    await connection.api.projects.put({
      project: `project-${at}`,
      from: { files: await sendFiles(connection, files) },
    });
  const began = performance.now();
  const uuid = await submit(connection, files);
  for (let at = 0; at < WORKERS; at++)
    startWorker(connect(), { id: `w${at}`, pollSeconds: 2, heartbeatSeconds: 30 });
  while (!(await connection.api.jobs.watch({ uuid, after: JOBS })).isDone);
  const seconds = (performance.now() - began) / 1000;
  const each = (pids) => Number(((cpuSecondsOf(pids) * 1000) / JOBS).toFixed(2));
  const services = treeOf(process.pid).filter(
    (pid) => ![process.pid, child.pid].includes(Number(pid)),
  );
  console.log(
    `${(JOBS / seconds).toFixed(0)} jobs/s in ${seconds.toFixed(1)} s. Processor ms a job:`,
    {
      server: each([child.pid]),
      workers: each([process.pid]),
      'PostgreSQL and SeaweedFS': each(services),
    },
  );
  expect(await connection.api.runs.list()).toMatchObject([{ passed: JOBS }]);
  expect(JOBS / seconds).toBeGreaterThanOrEqual(100);
});

test('dashboards over 1,000,000 results in 20 projects', async () => {
  const url = await cluster.create();
  const { api } = (await serve(url)).connect();
  const database = await Database.open(url);
  onTestFinished(() => database.close());
  const began = performance.now();
  for (let run = 0; run < RUNS; run++) {
    // One in ten fails, at one of 50 selectors.
    const records = Array.from({ length: SCENARIOS }, (_, at) =>
      at % 2 === 0 && (at * 7 + Math.floor(run / PROJECTS) * 13) % 5 === 0
        ? failing(`Scenario ${at}`, { selector: `{ id: gone${(at + run) % 50} }` })
        : passing(`Scenario ${at}`),
    );
    const home = { org: 'default', project: `project-${run % PROJECTS}` };
    await new PostgresHistory(database, home).add(
      { ...runAt(run * 6, records), provenance: { gitBranch: 'main' } },
      '',
    );
  }
  console.log(
    `Adding a run of ${SCENARIOS}: ${((performance.now() - began) / RUNS).toFixed(0)} ms`,
    await database.sql(
      'SELECT count(*) AS results, pg_database_size(current_database()) / 1000000 AS megabytes FROM reins.results',
    ),
  );
  const [
    [{ uuid }],
    {
      series: [{ id }],
    },
  ] = [await api.runs.list(), await api.lab.ranking()];
  const pages = {
    projects: () => api.projects.names(),
    runs: () => api.runs.list(),
    'against the main branch': () => api.runs.standing({ uuid }),
    'one run': () => api.runs.get({ uuid }),
    flaky: () => api.lab.ranking(),
    'one scenario': () => api.lab.series({ id }),
    'its other results': () => api.runs.others({ uuid, sid: '00-Scenario 0' }),
  };
  const times = {};
  for (const [name, load] of Object.entries(pages)) {
    const rounds = [];
    for (let round = 0; round < 5; round++) {
      const start = performance.now();
      await load();
      rounds.push(performance.now() - start);
    }
    times[name] = Math.round(median(rounds));
    expect.soft(times[name], name).toBeLessThan(500);
  }
  console.table(times);
});

import { spawnSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explainFlake } from '../../core/features/lab/flakes/cause.ts';
import { FakeBackend } from '../../core/drivers/fake/fake-backend.ts';
import { fingerprintOf } from '../../core/language/element/fingerprint.ts';
import { detailOf, rankingOf } from '../../core/features/lab/studio/flaky.ts';
import { otherResults } from '../../core/services/studio/stored-runs.ts';
import { CLI } from '../e2e/fixtures/processes.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import { button, treeOf } from '../fixtures/trees.ts';
import { historyIn, runAt } from '../results/history/manifests.ts';
import { storeRun } from '../results/reports/runs.ts';

const LIMIT_MS = 300;
const RESULTS = 100_000;
const STEPS = 15;
const ROUNDS = 5;
const FINGERPRINTS = { name: 'fingerprints.json', kind: 'fingerprints' };

const ids = Array.from({ length: STEPS }, (_, at) => `checkout.form.field${at}`);

/** The records that the runner makes of a scenario that passes, and of one that fails at its last step. */
async function realRecords() {
  const scenario = (name, taps) => ({ name, steps: taps.map((id) => ({ tap: { id } })) });
  const yaml = JSON.stringify([scenario('a', ids), scenario('b', ids.with(-1, 'checkout.gone'))]);
  const app = new FakeBackend(() =>
    ids.map((id) => ({ role: 'button', id, label: `Press ${id}` })),
  );
  return (await storeRun(yaml, app)).manifest.scenarios;
}

/** One result in ten fails, at one of 50 selectors, and no two reasons of a scenario are alike. */
function resultOf([passed, failed], scenario, run) {
  const isFailure = scenario % 2 === 0 && (scenario * 7 + run * 13) % 5 === 0;
  const record = isFailure ? failed : passed;
  const selector = `{ id: checkout.gone${(scenario + run) % 50} }`;
  return {
    ...record,
    scenario: `Scenario number ${scenario}`,
    key: `scenarios/part-${scenario % 40}.yaml#Scenario number ${scenario}`,
    sid: `${scenario}-scenario-number-${scenario}`,
    scenarioHash: passed.scenarioHash,
    started_at: undefined,
    duration_s: 3 + ((scenario * 31 + run) % 900) / 100,
    failure: record.failure?.replace('No element', `After ${run} ms, no element`) ?? null,
    artifacts: run === 0 ? [FINGERPRINTS] : [],
    steps: record.steps.map((step, at) => ({
      ...step,
      started_at: step.started_at + run * 3600 + scenario * 7.013,
      duration_s: ((scenario * 17 + run * 5 + at * 101) % 997) / 1000,
      culprit: step.ok ? undefined : { ...step.culprit, selector },
    })),
  };
}

async function fill(root, scenarios) {
  const records = await realRecords();
  const { snapshot } = treeOf(Array.from({ length: 60 }, (_, at) => button(`Button ${at}`)));
  const fingerprints = ids.map((id, at) => ({
    selector: `{ id: ${id} }`,
    occurrence: 0,
    picture: null,
    fingerprint: fingerprintOf(snapshot, `e${at}`),
  }));
  writeFileSync(join(root, FINGERPRINTS.name), JSON.stringify(fingerprints));
  const history = historyIn(root);
  for (let run = 0; run < RESULTS / scenarios; run++) {
    const manifest = runAt(
      run,
      Array.from({ length: scenarios }, (_, at) => resultOf(records, at, run)),
    );
    for (const one of manifest.scenarios) one.started_at = manifest.started_at;
    await history.add(manifest, root);
  }
  await history.close();
  return history;
}

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[(ROUNDS - 1) / 2]);

/** `work` gives the milliseconds of CPU time that it took in another process, if it did. */
async function measure(work) {
  const [wall, cpu] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const [start, used] = [performance.now(), process.cpuUsage()];
    const elsewhere = await work();
    wall.push(performance.now() - start);
    const { user, system } = process.cpuUsage(used);
    cpu.push(elsewhere ?? (user + system) / 1000);
  }
  return { ms: median(wall), 'CPU ms': median(cpu) };
}

const TELL_CPU = `data:text/javascript,process.on('exit', () => { const { user, system } = process.cpuUsage(); console.error((user + system) / 1000); })`;

function node(cwd, args, expected) {
  const options = { cwd, encoding: 'utf8', maxBuffer: 1e8 };
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', TELL_CPU, ...args], options);
  expect(stdout, stderr).toContain(expected);
  return Number(stderr);
}

test.each([1000, 20])(
  'a history of 100,000 results of %i scenarios answers in under 300 ms',
  async (scenarios) => {
    const root = tempFolder({ 'reins.config.yaml': '' });
    const history = await fill(root, scenarios);
    const [series, [{ uuid }]] = [await history.series(0), await history.list(1)];
    expect(series.reduce((sum, { runs }) => sum + runs, 0)).toBe(RESULTS);
    const key = { target: 'app', key: series[0].key, selector: `{ id: ${ids[7]} }`, occurrence: 0 };
    const queries = {
      list: () => history.list(200),
      get: () => history.get(uuid),
      attempt: () => history.attempt(uuid, '0-scenario-number-0'),
      series: () => history.series(0),
      'series, window 20': () => history.series(20),
      results: () => history.results(series[0].id, 5000),
      failingSelectors: () => history.failingSelectors(100),
      days: () => history.days(),
      fingerprint: () => history.fingerprint(key),
      'Flaky page': () => rankingOf(history),
      'Flaky page, one scenario': () => detailOf(history, series[0].id, { read: async () => '' }),
      'Flaky page, its cause': () => explainFlake(series[0], history),
      'runs to compare with': () => otherResults(history, { uuid, sid: '0-scenario-number-0' }),
      lastFailed: () => history.lastFailed('app'),
      lastVerdict: () => history.lastVerdict('scenarios'),
    };
    const commands = {
      flakiness: `Flaky: ${scenarios / 2}`,
      'flakiness --json': `"flaky":${scenarios / 2}`,
      'triage --flaky': 'Compared 12 failing runs',
      stats: 'Passed: 90000',
      'stats --json': '"passed":90000',
    };

    const table = { 'node, bare': await measure(() => node(root, ['-p', '1'], '1')) };
    for (const [name, ask] of Object.entries(queries)) {
      expect([(await ask()) ?? []].flat(), name).not.toEqual([]);
      // Each round opens the file anew, so SQLite's own cache is cold.
      table[name] = await measure(() =>
        history
          .close()
          .then(ask)
          .then(() => undefined),
      );
    }
    for (const [line, expected] of Object.entries(commands))
      table[`reins ${line}`] = await measure(() => node(root, [CLI, ...line.split(' ')], expected));

    const megabytes = Math.round(statSync(join(root, '.reins', 'history.db')).size / 1e6);
    const bare = table['node, bare'].ms;
    const lines = Object.entries(table).map(
      ([name, row]) =>
        name.padEnd(24) +
        [row.ms, row['CPU ms'], (row.ms / bare).toFixed(1)]
          .map((one) => String(one).padStart(9))
          .join(''),
    );
    const head = `${' '.repeat(24)}       ms   CPU ms   × node`;
    console.log(
      [
        `${scenarios} scenarios × ${RESULTS / scenarios} runs, ${megabytes} MB; median of ${ROUNDS}`,
        head,
        ...lines,
      ].join('\n'),
    );
    for (const [name, { ms }] of Object.entries(table))
      expect.soft(ms, name).toBeLessThan(LIMIT_MS);
  },
  1_200_000,
);

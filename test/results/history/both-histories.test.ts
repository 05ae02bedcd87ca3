import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { UserError } from '../../../core/base/errors.ts';
import { fingerprintOf } from '../../../core/language/element/fingerprint.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, treeOf } from '../../fixtures/trees.ts';
import { EVERY_STATUS, shop, storeRun } from '../reports/runs.ts';
import { failing, historyIn, passing, runAt, writeRun } from './manifests.ts';
import { listRuns, readManifest } from '../../../core/engine/evidence/run-folder.ts';
import { Database } from '../../../core/hosts/team/database.ts';
import { PostgresHistory } from '../../../core/hosts/team/history/postgres-history.ts';
import { NO_TEAM, usePostgres } from '../../hosts/team/services.ts';

const cluster = usePostgres();

/** Another org has a history in the same database, of which nothing may show. */
async function inPostgres(root) {
  const database = await Database.open(await cluster.create());
  onTestFinished(() => database.close());
  await new PostgresHistory(database, { org: 'own', project: 'other' }).add(
    runAt(1, [failing('a'), passing('even')]),
    '',
  );
  const history = new PostgresHistory(database, { org: 'own', project: 'shop' });
  return Object.assign(history, {
    store: (manifest, files) => history.add(manifest, writeRun(root, manifest, files)),
  });
}

describe.each([['SQLite', historyIn], ...(NO_TEAM ? [] : [['PostgreSQL', inPostgres]])])(
  '%s',
  (_name, open) => {
    async function historyOf(...manifests) {
      const history = await open(tempFolder({}));
      for (const manifest of manifests) await history.store(manifest);
      return history;
    }

    const tallies = (series) =>
      series.map((one) => `${one.scenario} ${one.class} ${one.passed}/${one.runs}`);

    test('each attempt of a real run is a result; a skipped or cancelled scenario is none', async () => {
      const { root } = await storeRun(EVERY_STATUS, shop(), { plan: { retries: 1 } });
      const signal = AbortSignal.abort(new UserError('cancelled'));
      await storeRun(EVERY_STATUS, shop(), { root, plan: { signal } });
      const history = await open(root);
      for (const directory of await listRuns(join(root, 'runs')))
        await history.add(await readManifest(directory), directory);
      expect(tallies(await history.series(0))).toEqual([
        'flaky flaky 1/2',
        'disappoints deterministic 0/2',
        'fails deterministic 0/2',
        'quarantined deterministic 0/2',
        'passes unproven 1/1',
      ]);
      expect(await history.totals()).toEqual({
        backends: [{ backend: 'fake', runs: 2 }],
        skipped: 7,
      });
      expect(await history.mostFailing('assertion', 5)).toMatchObject([
        { name: 'label', failures: 2, commonestReason: expect.stringContaining('Buy') },
      ]);
    });

    test('a series is one version of a scenario on one target and browser, in runs of the kind run', async () => {
      const history = await historyOf(
        runAt(0, [passing('a')]),
        runAt(1, [failing('a', { scenarioHash: 'sha256:2' })]),
        runAt(2, [failing('a', { engine: 'firefox' })]),
        runAt(3, [failing('a')], { target: 'staging' }),
        runAt(4, [failing('a')], { kind: 'chaos' }),
        runAt(5, [failing('a')], { kind: 'verify' }),
        runAt(6, [failing('a', { scenarioHash: undefined })]),
      );
      expect((await history.series(0)).map((one) => one.class)).toEqual(Array(4).fill('unproven'));
      expect(await history.days()).toEqual([
        { day: '2031-04-09', passed: 1, failed: 3, seconds: 8 },
      ]);
    });

    test('ranks by flip rate and then by runs, within the window, whatever the order of adding', async () => {
      const verdicts = { rare: 'FPPP', even: 'PFPF', steady: 'PPPP', short: '--FF' };
      const runs = [2, 0, 3, 1].map((at) =>
        runAt(
          at * 12,
          Object.entries(verdicts).flatMap(
            ([name, all]) => ({ P: passing, F: failing })[all[at]]?.(name) ?? [],
          ),
        ),
      );
      const history = await historyOf(...runs);
      const series = await history.series(0);
      expect(tallies(series)).toEqual([
        'even flaky 2/4',
        'rare flaky 3/4',
        'steady deterministic 4/4',
        'short deterministic 0/2',
      ]);
      expect(series[1]).toMatchObject({
        flipRate: 0.5,
        newestPassing: { runId: '20310410-120000' },
        newestFailing: { runId: '20310409-000000' },
      });
      expect((await history.series(3)).find(({ scenario }) => scenario === 'rare')).toMatchObject({
        class: 'deterministic',
        runs: 3,
        newestFailing: null,
      });
      expect((await history.results(series[0].id, 3)).map(({ passed }) => passed)).toEqual([
        false,
        true,
        false,
      ]);
      expect((await history.days()).map(({ day }) => day)).toEqual(['2031-04-09', '2031-04-10']);
      expect(await history.lastFailed('app')).toEqual(['suite.yaml#even', 'suite.yaml#short']);
      expect(await history.lastVerdict('scenarios')).toBe(false);
    });

    test('finds runs by any of their scenarios, in any case, and takes no pattern', async () => {
      const runs = [runAt(0, [failing('a'), passing('Öl 5%')]), runAt(1, [failing('a')])];
      const history = await historyOf(...runs);
      const found = { [runs[0].uuid]: runs[0].scenarios[1].sid };
      expect(await history.withScenario('öl 5%', 2)).toEqual(found);
      expect(await history.withScenario('öl', 1)).toEqual({});
      expect(await history.withScenario('_l', 2)).toEqual({});
    });

    test('a shard and the run that it was merged into count once', async () => {
      const shard = runAt(0, [failing('a')], { shard: { index: 1, total: 1 } });
      const history = await historyOf(shard, runAt(1, shard.scenarios));
      expect(tallies(await history.series(0))).toEqual(['a unproven 0/1']);
      expect(await history.failingSelectors(5)).toMatchObject([{ failures: 1 }]);
    });

    test('ranks selectors by their failures in series that also pass', async () => {
      const inExpect = {
        failure: 'expect: Gone.',
        steps: [],
        expect_culprit: { selector: '{ id: b }' },
      };
      const history = await historyOf(
        runAt(2, [failing('always'), failing('too'), failing('sometimes', inExpect)]),
        runAt(0, [failing('always', { reason: 'Covered.' }), passing('sometimes')]),
        runAt(3, [failing('always')]),
      );
      expect(await history.failingSelectors(5)).toMatchObject([
        { selector: '{ id: b }', failures: 1, flakyFailures: 1, newest: { reason: 'Gone.' } },
        {
          selector: '{ id: pay }',
          failures: 4,
          flakyFailures: 0,
          scenarios: 2,
          newest: { scenario: 'always', runId: '20310409-030000', passed: false },
        },
      ]);
      expect(await history.mostFailing('step', 1)).toEqual([
        {
          name: 'tap { id: pay }',
          file: 'suite.yaml',
          scenario: 'always',
          failures: 3,
          commonestReason: 'No match.',
        },
      ]);
    });

    test('keeps the newest fingerprint that can be read, and outlives the folders', async () => {
      const root = tempFolder({});
      const history = await open(root);
      const artifacts = [{ name: '00-a/fingerprints.json', kind: 'fingerprints' }];
      const fingerprint = (label) => fingerprintOf(treeOf([button(label)]).snapshot, 'e0');
      const record = (label) => ({
        selector: '{ id: pay }',
        occurrence: 0,
        picture: 'p.png',
        fingerprint: fingerprint(label),
      });
      const store = async (hours, content, more) => {
        const run = runAt(hours, [failing('a', { artifacts })], more);
        await history.store(run, content && { [artifacts[0].name]: content });
        return run.uuid;
      };
      await store(0, [record('Oldest')]);
      const runUuid = await store(2, [record('Newest')], { kind: 'verify' });
      await store(1, [record('Added late')]);
      await store(3, [record('Chaos')], { kind: 'chaos' });
      await store(4, '[{"selector": ');
      await store(5, [
        { ...record('Malformed'), fingerprint: { ref: 'e0', screen: { elements: [7] } } },
      ]);
      await store(6, undefined);
      rmSync(join(root, 'runs'), { recursive: true });

      const key = { target: 'app', key: 'suite.yaml#a', selector: '{ id: pay }', occurrence: 0 };
      expect(await history.fingerprint(key)).toEqual({
        fingerprint: fingerprint('Newest'),
        runUuid,
        picture: 'p.png',
      });
      expect(await history.fingerprint({ ...key, occurrence: 1 })).toBeUndefined();
      expect(await history.list(10)).toHaveLength(7);
    });

    test('keeps the newest check of each scenario', async () => {
      const history = await historyOf();
      await history.saveCheck('app', 'a', '{"n":1}');
      await history.saveCheck('app', 'a', '{"n":2}');
      expect([await history.lastCheck('app', 'a'), await history.lastCheck('web', 'a')]).toEqual([
        '{"n":2}',
        undefined,
      ]);
    });

    test('one attempt is read apart from its run, with what ran before it', async () => {
      const retried = passing('b', {
        status: 'flaky',
        earlier_attempts: [failing('b', { sid: 'b-0' })],
      });
      const skipped = passing('s', { status: 'skipped' });
      const runs = [
        runAt(0, [passing('a'), retried]),
        runAt(1, [passing('x')], { target: 'other' }),
        runAt(2, [skipped, passing('c')]),
      ];
      const history = await historyOf(...runs);
      expect(await history.attempt(runs[0].uuid, 'b-0')).toMatchObject({
        runId: runs[0].runId,
        target: 'app',
        record: { scenario: 'b', status: 'failed' },
      });
      expect(await history.attempt(runs[0].uuid, '00-c')).toBeUndefined();
      expect((await history.get(runs[0].uuid)).manifest).toMatchObject(runs[0]);
      expect(await history.ranBefore(runs[0].uuid, '00-a')).toEqual([]);
      expect(await history.ranBefore(runs[0].uuid, '00-b')).toEqual([
        'suite.yaml#a',
        'suite.yaml#b',
      ]);
      expect(await history.ranBefore(runs[2].uuid, '00-c')).toEqual(['suite.yaml#b']);
    });

    test('a run with more rows than a statement takes counts each once', async () => {
      const names = Array.from({ length: 2500 }, (_, at) => `s${at}`);
      const history = await historyOf(
        runAt(
          0,
          names.map((name) => failing(name)),
        ),
        runAt(
          1,
          names.map((name) => passing(name)),
        ),
      );
      expect(tallies(await history.series(0)).sort()).toEqual(
        names.map((name) => `${name} flaky 1/2`).sort(),
      );
      expect(await history.days()).toMatchObject([{ passed: 2500, failed: 2500 }]);
      expect(await history.failingSelectors(5)).toMatchObject([
        { failures: 2500, scenarios: 2500 },
      ]);
    });

    test('takes any text, and a run only once', async () => {
      const run = runAt(0, [failing("O'Tea $1 \\ 緑", { reason: 'a \0 b \ud800' })]);
      const history = await historyOf(run, run);
      expect([
        tallies(await history.series(0)),
        (await history.get(run.uuid)).manifest,
      ]).toMatchObject([["O'Tea $1 \\ 緑 unproven 0/1"], run]);
    });
  },
);

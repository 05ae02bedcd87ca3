import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attemptsOf } from '../../../core/engine/evidence/manifest.ts';
import { readManifest } from '../../../core/engine/evidence/run-folder.ts';
import { artifactsOf } from '../../../core/results/reports/outcome.ts';
import { mergeShards } from '../../../core/results/reports/shards.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { EVERY_STATUS, shop, storeRun, twoEngines } from './runs.ts';

/** Each on a machine of its own. */
function shardsOf(total, run) {
  return Promise.all(Array.from({ length: total }, (_, at) => run({ index: at + 1, total })));
}

const verdicts = ({ ok, matrix, provenance, scenarios }) => ({
  ok,
  matrix,
  hash: provenance.scenarioHash,
  scenarios: scenarios.map(({ sid, status, failure, yaml_index }) => [
    sid,
    status,
    failure,
    yaml_index,
  ]),
});

const withRetry = (shard) => storeRun(EVERY_STATUS, shop(), { plan: { retries: 1, shard } });

function inMatrix(shard) {
  const { browser, plan } = twoEngines();
  const yaml = '- { name: a, steps: [tap: { label: Pay }] }\n- { name: b, steps: [] }';
  return storeRun(yaml, shop(), { browser, plan: { ...plan, repeat: 2, shard } });
}

function withOneInapplicable(shard) {
  const { browser, plan } = twoEngines();
  const backends = plan.backends.map((one, at) => Object.assign(one, { version: String(at) }));
  const yaml = browser.engines.map(
    (kind) =>
      `- { name: t ${kind}, preconditions: { runsOn: { browser: { kind: ${kind} } } }, steps: [] }`,
  );
  return storeRun(yaml.join('\n'), shop(), {
    browser: { ...browser, version: '1' },
    plan: { backends, shard },
  });
}

test.each([
  ['every status', 3, withRetry],
  ['more shards than scenarios', 7, withRetry],
  ['a repeated matrix', 2, inMatrix],
  ['a shard in which nothing applies', 2, withOneInapplicable],
])('merged shards equal one run: %s', async (_name, total, run) => {
  const whole = await run(undefined);
  const { directory } = await mergeShards((await shardsOf(total, run)).reverse(), tempFolder({}));
  const merged = await readManifest(directory);
  expect(verdicts(merged)).toEqual(verdicts(whole.manifest));
  const files = merged.scenarios
    .flatMap(attemptsOf)
    .flatMap(artifactsOf)
    .map(({ name }) => name);
  expect(
    [...files, 'report.html', 'junit.xml', 'ctrf.json'].filter(
      (name) => !existsSync(join(directory, name)),
    ),
  ).toEqual([]);
});

test('refuses anything but one whole suite, and writes nothing', async () => {
  const [one, two] = await shardsOf(2, withRetry);
  const ofTarget = { ...two, manifest: { ...two.manifest, target: 'other' } };
  const runs = tempFolder({});
  for (const [shards, message] of [
    [[one], 'Shard 2/2 is missing.'],
    [[one, two, two], 'Shard 2/2 is repeated'],
    [[one, await withRetry(undefined)], 'is not a shard'],
    [[one, await withRetry({ index: 2, total: 3 })], 'differ in their number of shards: 2 and 3'],
    [[one, ofTarget], 'differ in their target'],
  ])
    await expect(mergeShards(shards, runs)).rejects.toThrow(message);
  expect(readdirSync(runs)).toEqual([]);
});

// What a run says when parts of it are elsewhere: in shards, in a journal, or behind a lock.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { html, serve } from '../../fixtures/http.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, FAKE_CONFIG, runCli, runJson, startCli, stored } from './cli.ts';

const passing = (name, keys) => scenarioOf('- press: A', keys, name);
const project = (yaml, config = FAKE_CONFIG) =>
  tempFolder({ 'reins.config.yaml': config, 'scenarios/a.yaml': yaml });
const namesIn = ({ manifest }) => manifest.scenarios.map(({ scenario }) => scenario);

test('merge passes shards that passed, and refuses those that chose other scenarios', async () => {
  const cwd = project(passing('a') + passing('b') + passing('c', 'tags: [slow]'));
  const shard = async (part, ...flags) =>
    (await runJson(['--shard', `${part}/2`, ...flags], { cwd })).manifest.runId;
  const [one, two, narrow] = await Promise.all([shard(1), shard(2), shard(1, '--exclude', 'slow')]);
  expectRefusal(await runCli(['merge', one, two], { cwd }), 0, '3 passed in 2 shards\nPASS');
  expectRefusal(await runCli(['merge', narrow, two], { cwd }), 2, 'choice of scenarios');
});

/** A project whose newest run was killed in its second scenario, after an older one that passed. */
async function killedRun() {
  const waiting = scenarioOf('- wait: { for: { id: never }, timeout: 600 }', '', 'stuck');
  const cwd = project(passing('done') + waiting + passing('unreached'));
  const { manifest: older } = await runJson(['--grep', 'done'], { cwd });
  const { child, ended } = startCli(['run'], cwd);
  onTestFinished(() => void child.kill('SIGKILL'));
  const runId = () => readdirSync(join(cwd, 'runs')).find((name) => name !== older.runId);
  const file = (name) => join(cwd, 'runs', runId(), name);
  const read = (name) => readFileSync(file(name), 'utf8');
  await expect.poll(() => read('unfinished.jsonl'), { timeout: 30_000 }).toContain('"passed"');
  expectRefusal(await runCli(['report', runId()], { cwd }), 2, 'is still being written');
  child.kill('SIGKILL');
  await ended;
  const changeHead = (change) => {
    const [, head, ...rest] = read('unfinished.jsonl').split('\n');
    const lines = ['', JSON.stringify({ ...JSON.parse(head), ...change }), ...rest];
    writeFileSync(file('unfinished.jsonl'), lines.join('\n'));
  };
  return { cwd, runId: runId(), read, changeHead };
}

const failedIn = (junit) => junit.match(/(?<=<testcase name=")[^"]*(?=".*>\n\s*<failure)/g);

test('in the reports of a killed run, the unfinished scenarios fail by name', async () => {
  const { cwd, runId, read } = await killedRun();
  expectRefusal(await runCli(['report'], { cwd }), 0, '1 of 3 scenarios had finished', runId);
  expect(read('junit.xml')).toContain('tests="3" failures="2"');
  expect(failedIn(read('junit.xml'))).toEqual(['stuck', 'unreached']);
  expect(JSON.parse(read('ctrf.json')).results.summary).toMatchObject({ passed: 1, failed: 2 });
  expect(read('report.html')).toMatch(/unreached[^]*killed before this scenario finished/);
  expect(namesIn(await runJson(['--last-failed', '--grep', 'done|unr'], { cwd }))).toEqual([
    'unreached',
  ]);
});

test('export takes the killed run for the newest, and not the older one that passed', async () => {
  const { cwd, runId, read } = await killedRun();
  expectRefusal(await runCli(['export'], { cwd }), 0, `${runId}.zip`);
  expect(failedIn(read('junit.xml'))).toEqual(['stuck', 'unreached']);
});

test.each([
  [3, ['Unfinished scenario 1', 'Unfinished scenario 2']],
  [1, ['The run as a whole']],
])('a journal that only counts %i scenarios fails as %j', async (planned, failures) => {
  const { cwd, runId, read, changeHead } = await killedRun();
  changeHead({ stubs: undefined, planned });
  expectRefusal(await runCli(['report', runId], { cwd }), 0, `1 of ${planned} scenarios`);
  expect(failedIn(read('junit.xml'))).toEqual(failures);
});

test('runs that met a locked history are in it the next time that it is read', async () => {
  const cwd = project(passing('a') + passing('b') + passing('c'));
  await runJson([], { cwd });
  const failing = (name) => scenarioOf('- tap: { id: none }', '', name);
  writeFileSync(join(cwd, 'scenarios/a.yaml'), failing('a') + failing('b') + passing('c'));
  const lock = new Sqlite(join(cwd, '.reins/history.db')).exec('BEGIN IMMEDIATE');
  const runs = await Promise.all([
    runJson(['--grep', 'a'], { cwd }),
    runJson(['--grep', 'b', '--runs-dir', 'elsewhere'], { cwd }),
  ]).finally(() => lock.close());
  for (const { stderr } of runs) expect(stderr).toContain('database is locked');
  expect(namesIn(await runJson(['--last-failed'], { cwd }))).toEqual(['a', 'b']);
});

test('a run says when it used a server that was answering already, and only then', async () => {
  const script = (port) => `require('http').createServer((_, r) => r.end()).listen(${port})`;
  const runAt = async (url) => {
    const server = { cmd: `node -e "${script(new URL(url).port)}"` };
    const targets = { app: { platform: 'web', app: { url }, services: { server } } };
    const cwd = project(passing('a'), JSON.stringify({ targets }));
    const { manifest, stderr, code } = await runJson([], { cwd });
    const note = `already answering at ${url}`;
    const said = [stderr, stored(cwd, 'report.html')].map((text) => text.includes(note));
    return [code, manifest.reused_server, ...said];
  };
  const url = await serve(html('An older build'));
  expect(await runAt(url)).toEqual([0, url, true, true]);
  expect(await runAt(await deadAddress())).toEqual([0, undefined, false, false]);
});

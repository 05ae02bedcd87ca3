import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { failing, historyIn, passing, runAt, writeRun } from './manifests.ts';

const PAGE = 4096;
const fileOf = (root) => join(root, '.reins', 'history.db');
const setAside = (root) => readdirSync(join(root, '.reins')).filter((name) => /damaged/.test(name));

/** A project with two runs, and the bytes of its history. */
async function project() {
  const root = tempFolder({});
  const runs = [runAt(0, [passing('a')]), runAt(1, [failing('a')])];
  const history = historyIn(root);
  for (const run of runs) await history.store(run);
  await history.close();
  return { root, runs, bytes: readFileSync(fileOf(root)) };
}

function withoutTable(root, bytes, table) {
  const database = new Sqlite(fileOf(root));
  const page = database
    .prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?')
    .pluck()
    .get(table);
  database.close();
  return bytes.fill(0xff, (page - 1) * PAGE, page * PAGE);
}

test.each([
  ['a garbage header', (bytes) => bytes.fill('x', 0, 100)],
  ['an unknown format', (bytes) => bytes.fill('x', 44, 48)],
  ['half of its length', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['a page that only a query meets', (bytes, root) => withoutTable(root, bytes, 'series')],
  [
    'a changed byte in a manifest',
    (bytes) =>
      bytes.fill(7, bytes.indexOf('1f8b08', 'hex') + 30, bytes.indexOf('1f8b08', 'hex') + 31),
  ],
])('a history with %s is set aside and rebuilt, and the calls answer', async (_, damage) => {
  const { root, runs, bytes } = await project();
  const damaged = damage(bytes, root);
  writeFileSync(fileOf(root), damaged);
  const history = historyIn(root);
  const answers = await Promise.all([
    history.series(0),
    ...runs.map(({ uuid }) => history.get(uuid)),
  ]);
  expect(answers).toMatchObject([
    [{ class: 'flaky', runs: 2 }],
    ...runs.map(({ uuid }) => ({ manifest: { uuid } })),
  ]);
  const [kept] = setAside(root);
  expect(readFileSync(join(root, '.reins', kept)).equals(damaged)).toBe(true);
  expect(history.messages).toEqual([
    expect.stringContaining(`kept as .reins/${kept}, and a new one was built from 2 run folders`),
  ]);
});

test('damage that a write meets loses no run, and another process follows to the new file', async () => {
  const { root, bytes } = await project();
  writeFileSync(fileOf(root), withoutTable(root, bytes, 'days'));
  const [studio, cli] = [historyIn(root), historyIn(root)];
  expect(await studio.list(5)).toHaveLength(2);
  await cli.add(runAt(2, [passing('a')]), join(root, 'elsewhere'));
  expect(setAside(root).map((name) => name.replace(/\d+/, ''))).toEqual(
    ['', '-shm', '-wal'].map((suffix) => `history-damaged-.db${suffix}`),
  );
  expect(await studio.days()).toMatchObject([{ passed: 2, failed: 1 }]);
  expect([cli.messages.length, studio.messages.length]).toEqual([1, 0]);
});

test('a missing history is built from the run folders that can be read', async () => {
  const { root } = await project();
  rmSync(join(root, '.reins'), { recursive: true });
  writeRun(root, runAt(2, []), { 'manifest.json': '{"uuid": ' });
  writeRun(root, runAt(3, [failing('a', { selector: { not: 'text' } })]));
  const history = historyIn(root);
  expect(await history.list(5)).toHaveLength(2);
  expect(history.messages).toEqual([
    expect.stringMatching(/20310409-020000 is left out: .*cut short/),
    expect.stringContaining('20310409-030000 is left out'),
  ]);
});

test('a newer or read-only history is left as it is', async () => {
  const [newer, readOnly] = [await project(), await project()];
  new Sqlite(fileOf(newer.root)).exec('PRAGMA user_version = 999').close();
  await expect(historyIn(newer.root).list(1)).rejects.toThrow('written by a newer Reins');

  // This byte of the header makes a file read-only even for root, whom permissions do not stop.
  writeFileSync(fileOf(readOnly.root), readOnly.bytes.fill(3, 18, 19));
  const history = historyIn(readOnly.root);
  await expect(history.store(runAt(2, []))).rejects.toThrow(/Cannot write the history .*readonly/);
  expect(await history.list(5)).toHaveLength(2);
  expect(history.messages).toEqual([expect.stringContaining('lacks the newest runs')]);
  expect([...setAside(newer.root), ...setAside(readOnly.root)]).toEqual([]);
});

test('a writer in mid-write blocks only writes, and killing it leaves the history whole', async () => {
  const root = tempFolder({ 'run.json': JSON.stringify(runAt(0, [passing('a')])) });
  const script = join(import.meta.dirname, 'stalled-writer.ts');
  const writer = spawn(process.execPath, [script, root, join(root, 'run.json')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void writer.kill('SIGKILL'));
  const ended = once(writer, 'close');
  expect(String(await Promise.race([once(writer.stdout, 'data'), ended]))).toBe('writing');
  expect(statSync(`${fileOf(root)}-wal`).size).toBeGreaterThan(1e6);

  const history = historyIn(root);
  const next = runAt(1, [failing('a')]);
  expect(await history.list(5)).toHaveLength(1);
  await expect(history.store(next)).rejects.toThrow(/Cannot write the history .*locked/);
  writer.kill('SIGKILL');
  await ended;

  await history.store(next);
  expect(await history.series(0)).toMatchObject([{ scenario: 'a', runs: 2 }]);
  expect([...history.messages, ...setAside(root)]).toEqual([]);
});

import { randomUUID } from 'node:crypto';
import { readFileSync, writeSync } from 'node:fs';
import { SqliteHistory } from '../../../core/results/history/sqlite-history.ts';

// Adds a run, and stands still in the middle of adding a second, holding the write lock.
const [root, file] = process.argv.slice(2);
const history = new SqliteHistory(root, console.error);
const first = JSON.parse(readFileSync(file, 'utf8'));
await history.add(first, root);

// More than SQLite's cache holds, so that uncommitted pages reach the log.
const scenarios = Array.from({ length: 400 }, (_, at) => ({
  ...first.scenarios[0],
  key: `${at}`,
  scenario: 'x'.repeat(60_000),
}));
const second = { ...first, uuid: randomUUID(), scenarios, toJSON: () => first };
// The last thing that `add` reads, within its transaction, is the verdict of each scenario.
Map.groupBy = () => {
  writeSync(1, 'writing');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
  process.exit(1);
};
await history.add(second, root);

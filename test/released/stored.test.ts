// What users have stored opens in every later version. Add a zip for a new format, and change none.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SqliteHistory } from '../../core/results/history/sqlite-history.ts';
import { listPending } from '../../core/features/api/run/pending.ts';
import { storedCheck } from '../../core/features/lab/stability/result.ts';
import { runCli } from '../hosts/cli/cli.ts';
import { storedProject } from './stored-project.ts';

test('the config, the scenarios and the run folders of v1 open', async () => {
  const cwd = await storedProject('v1');
  expect(await runCli(['lint'], { cwd })).toMatchObject({ code: 0, stdout: 'ok\n' });
  const [failed] = readdirSync(join(cwd, 'runs')).sort().reverse();
  rmSync(join(cwd, 'runs', failed, 'junit.xml'));
  expect(await runCli(['report', '--all'], { cwd })).toMatchObject({ code: 0, stderr: '' });
  expect(readFileSync(join(cwd, 'runs', failed, 'junit.xml'), 'utf8')).toContain('failures="1"');
  expect((await runCli(['trace'], { cwd })).stdout).toMatch(/FAIL tap[^]*undo releaseCrate/);
  expect((await runCli(['repair'], { cwd })).stdout).toMatch(/\+ .*tap: \{ id: login.continue/);
  expect(await listPending(cwd)).toMatchObject([{ request: { op: 'releaseCrate' } }]);
});

test("v1's history answers by itself, with its run folders gone", async () => {
  const cwd = await storedProject('v1');
  rmSync(join(cwd, 'runs'), { recursive: true });
  const history = new SqliteHistory(cwd, (message) => expect.fail(message));
  onTestFinished(() => history.close());
  const runs = await history.list(10);
  expect(runs.map(({ ok }) => ok)).toEqual([false, true]);
  expect(await history.series(0)).toMatchObject([
    { scenario: 'Sign in [row 1: email=qa@example.com]', class: 'flaky', runs: 2 },
  ]);
  expect((await history.get(runs[1].uuid)).manifest.scenarios[0].steps.length).toBeGreaterThan(4);
  expect(await history.failingSelectors(1)).toMatchObject([{ failures: 1 }]);
});

test('a stability check of v1 opens with its cells and failures, and is of no known flow', () => {
  const cell = (outcome) => ({ outcome, waitedSeconds: 0.1, timeoutSeconds: 5 });
  const condition = (name, failure) => ({ name, description: name, advisory: false, failure });
  const selector = { file: 'a.yaml', line: 3, action: 'tap', selector: { id: 'go' } };
  const stored = {
    ...{ scenario: 'Go', file: 'a.yaml', checkedAt: 1_798_518_024, ok: false },
    conditions: [condition('fresh', null), condition('slow', 'The page crashed.')],
    selectors: [
      {
        ...selector,
        ...{ grade: 'stable', verdict: 'broke', best: null },
        cells: [cell('found'), cell('missing')],
      },
    ],
  };
  const opened = storedCheck(JSON.stringify(stored));
  expect(opened).toMatchObject({ ...stored, version: '', writes: null });
  expect(opened.summary).toBe('1 of 1 selector broke. The flow goes wrong under slow.');
});

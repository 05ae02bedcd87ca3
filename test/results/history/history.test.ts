import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { BRIEFLY, runYaml } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { historyIn } from './manifests.ts';

async function manifestOf(name, steps = '[]') {
  return (
    await runYaml(
      `- name: ${JSON.stringify(name)}\n  steps: ${steps}`,
      new FakeBackend(() => []),
      BRIEFLY,
    )
  ).manifest;
}

test('two writers share one history, and a run is added once', async () => {
  const root = tempFolder({});
  const [studio, cli] = [historyIn(root), historyIn(root)];
  const passed = await manifestOf("O'Tea; DROP TABLE runs");
  const failed = await manifestOf('Second', '[tap: { id: a }]');
  await studio.add(passed, join(root, 'runs', '1'));
  await cli.add({ ...failed, started_at: passed.started_at + 1 }, join(root, 'runs', '2'));
  await cli.add(passed, join(root, 'runs', '1'));
  expect(await studio.list(10)).toMatchObject([
    { ok: false, failed: 1, failure: expect.stringMatching(/^Line 2: No element matches/) },
    { ok: true, passed: 1, scenario: "O'Tea; DROP TABLE runs" },
  ]);
});

test('a project that was moved still finds its runs', async () => {
  const parent = tempFolder({});
  const manifest = await manifestOf('t');
  const before = historyIn(join(parent, 'old'));
  await before.add(manifest, join(parent, 'old', 'runs', '1'));
  await before.close();
  renameSync(join(parent, 'old'), join(parent, 'new'));
  expect(await historyIn(join(parent, 'new')).get(manifest.uuid)).toEqual({
    manifest,
    directory: join(parent, 'new', 'runs', '1'),
  });
});

test('reading a project without runs writes nothing to it', async () => {
  const root = tempFolder({});
  const history = historyIn(root);
  expect([await history.list(5), await history.series(0), await history.days()]).toEqual([
    [],
    [],
    [],
  ]);
  expect(readdirSync(root)).toEqual([]);
});

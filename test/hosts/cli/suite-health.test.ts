import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { button, treeOf } from '../../fixtures/trees.ts';
import { failing, passing, runAt, writeRun } from '../../results/history/manifests.ts';
import { AWKWARD, orders } from '../../results/reports/runs.ts';
import { expectRefusal, FAKE_CONFIG, flow, runCli, startCli } from './cli.ts';

async function json(args, cwd) {
  const { code, stdout, stderr } = await runCli([...args, '--json'], { cwd });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

function projectWithRuns(name, files = {}) {
  const cwd = tempFolder({ 'reins.config.yaml': FAKE_CONFIG, ...files });
  const slow = passing('slow', { duration_s: 30 });
  writeRun(cwd, runAt(0, [failing(name, { reason: name }), slow]));
  writeRun(cwd, runAt(24, [passing(name), slow, passing('later', { status: 'skipped' })]));
  return cwd;
}

test('flakiness answers from a damaged history after a warning, and the same from folders', async () => {
  const cwd = projectWithRuns('pay', {
    '.reins/history.db': 'this is no database',
    'ci/notes.txt': '',
  });
  const { stdout, stderr } = await runCli(['flakiness', '--json'], { cwd: join(cwd, 'ci') });
  expect(stderr).toMatch(/^Warning: The history was damaged .* 2 run folders\.\n$/);
  const found = JSON.parse(stdout);
  expect(found).toMatchObject({
    schema: 'reins.flakiness.v1',
    ok: true,
    skipped: 1,
    scenarios: [
      { scenario: 'pay', class: 'flaky', flipRate: 1, newestFailing: { runId: '20310409-000000' } },
      { scenario: 'slow', class: 'deterministic' },
    ],
  });
  renameSync(join(cwd, 'runs'), join(cwd, 'ci', 'job 7'));
  expect(await json(['audit', '--history', 'ci'], cwd)).toEqual({
    ...found,
    schema: 'reins.audit-history.v1',
  });
  expect((await json(['flakiness', '--window', '1'], cwd)).classes).toEqual({
    flaky: 0,
    deterministic: 0,
    unproven: 2,
  });
});

test("stats sums the runs up, and a scenario's name stays text in the terminal and the page", async () => {
  const cwd = projectWithRuns(AWKWARD);
  expect(await json(['stats', '--runs', 'runs'], cwd)).toMatchObject({
    runs: 2,
    passRate: 0.75,
    totalSeconds: 64,
    days: [
      { day: '2031-04-09', passRate: 0.5 },
      { day: '2031-04-10', passRate: 1 },
    ],
    slowest: [{ scenario: 'slow', meanSeconds: 30 }, { meanSeconds: 2 }],
    failingScenarios: [{ name: AWKWARD, failures: 1 }],
    failingSteps: [{ name: 'tap { id: pay }' }],
    backends: [{ backend: 'fake', runs: 2 }],
  });
  const { stdout } = await runCli(['stats', '--html', 'out/stats.html'], { cwd });
  expect(stdout).toContain('Pass rate: 75%');
  expect(orders(stdout)).toEqual([]);
  const page = readFileSync(join(cwd, 'out', 'stats.html'), 'utf8');
  expect(page).toContain('&lt;img src=x onerror=alert(1)&gt;');
  expect(page).not.toMatch(/<img|<\/?script/);
});

test('coverage compares the suite with the declared namespaces and with what runs observed', async () => {
  const cwd = tempFolder({
    'reins.config.yaml':
      'targets:\n  app: { platform: fake, idNamespaces: [cart, shop, help, nav] }',
    'scenarios/a.yaml': flow(
      'tap: { id: cart.pay, within: { idMatches: shop.* } }',
      'tap: { id: stray }',
      'wait: { until: { request: { path: "/api/teas/${vars.tea}" } } }',
      'assert: [request: { method: post, path: /api/orders, status: 201 }, request: { path: /gone }]',
      'assert: [request: { status: 500, count: 0 }, request: { path: /never, count: 0 }]',
    ),
  });
  const requests = [
    'GET /api/teas/mint',
    'POST /api/orders',
    'GET /api/orders',
    'GET /api/orders/584200',
    'GET /api/orders/584201',
    'GET /main.js',
  ].map((line) => {
    const [method, path] = line.split(' ');
    return { method, path, url: `http://shop.test${path}`, status: 200, startedAt: 0 };
  });
  const artifacts = ['network', 'elements'].map((kind) => ({ kind, name: `${kind}.json` }));
  const evidence = (id) => ({
    'network.json': requests,
    'elements.json': treeOf([
      button('', { identifier: id }),
      button('', { identifier: 'ad.close' }),
    ]).snapshot,
  });
  writeRun(cwd, runAt(0, [passing('t', { artifacts })]), evidence('nav.home'));
  writeRun(cwd, runAt(1, [passing('t', { artifacts })], { target: 'other' }), evidence('help.faq'));
  expect(await json(['coverage', '--runs', 'runs'], cwd)).toMatchObject({
    referenced: { ratio: 0.5, gaps: ['help', 'nav'], offNamespace: ['stray'] },
    rendered: { ratio: 0.25, gaps: ['cart', 'shop', 'help'], offNamespace: ['ad.close'] },
    endpoints: {
      ratio: 0.5,
      asserted: ['GET /api/teas/mint', 'POST /api/orders'],
      unasserted: ['GET /api/orders', 'GET /api/orders/*'],
      neverSeen: ['{ path: /gone }'],
    },
  });
});

test('audit grades without a config and quotes no secret; with --repeat it runs', async () => {
  const cwd = tempFolder({
    'a.yaml': flow(
      'fill: { into: { id: password }, text: hunter2hunter2 }',
      'tap: { label: hunter2hunter2 }',
    ),
  });
  const { code, stdout } = await runCli(['audit', 'a.yaml'], { cwd });
  expect(stdout).toMatch(/a\.yaml:4 +moderate-selector .*REDACTED/);
  expect([code, stdout.includes('hunter2')]).toEqual([0, false]);

  writeFileSync(join(cwd, 'reins.config.yaml'), FAKE_CONFIG);
  expect((await json(['audit', 'a.yaml', '--repeat', '2'], cwd)).scenarios).toMatchObject([
    { grade: 'Moderate', selectors: 2, repeat: { class: 'deterministic', runs: 2, passed: 0 } },
  ]);
});

test('impact reads a diff from stdin', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/a.yaml': flow('tap: { id: pay }'),
  });
  const { child, ended } = startCli(['impact', '--diff', '-', '--json'], cwd);
  child.stdin.end('\ufeff--- a/app.js\n+++ b/app.js\n@@ -1 +1 @@\n-id="pay"\n+id="buy"\n');
  expect(JSON.parse((await ended).output)).toMatchObject({
    affected: [
      {
        step: { scenario: 't', index: 0, label: 'tap { id: pay }' },
        reasons: [{ kind: 'id', value: 'pay' }],
      },
    ],
    complete: true,
  });
});

test.each([
  [['stats', '--runs', 'scenarios'], 'no finished run under scenarios'],
  [['flakiness', '--history', 'absent'], 'Cannot read absent'],
  [['audit', 'scenarios', '--history', '.'], 'takes no scenario file'],
  [['impact', '--repo', 'absent'], 'Git failed in absent'],
])('%j exits 2', async (args, message) => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/a.yaml': flow('press: A'),
  });
  expectRefusal(await runCli(args, { cwd }), 2, message);
});

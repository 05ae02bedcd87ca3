import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { listRunFiles } from '../../../core/engine/evidence/run-folder.ts';
import { SqliteHistory } from '../../../core/results/history/sqlite-history.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { AWKWARD_START, awkwardRun, orders, shop, storeRun } from '../../results/reports/runs.ts';
import { expectRefusal, FAKE_CONFIG, runCli } from './cli.ts';

const web = useWeb();
const PASSES = '- { name: t, steps: [press: A] }';

describe('approve', () => {
  const looks = (name) =>
    `- { name: ${name}, steps: [], expect: [visual: { baseline: ${name}.png }] }\n`;

  test('promotes what failed, so that the next run passes', async () => {
    const cwd = tempFolder({
      'reins.config.yaml': FAKE_CONFIG,
      'scenarios/one.yaml': looks('a') + looks('b'),
      'scenarios/two.yaml': looks('c'),
    });
    const reins = (line) => runCli(line.split(' '), { cwd });
    const approved = async (line) => (await reins(line)).stdout.match(/\w+.\w\.png/g);
    expect((await reins('run --baselines pics')).code).toBe(1);
    expect(await approved('approve --scenario 01-b')).toEqual([join('pics', 'b.png')]);
    expect(await approved('approve --scenario scenarios/two.yaml --baselines aside')).toEqual([
      join('aside', 'c.png'),
    ]);
    expect(readdirSync(join(cwd, 'pics'))).toEqual(['b.png']);
    expect(await approved('approve')).toHaveLength(3);

    expect((await reins('run --baselines pics')).code).toBe(0);
    expectRefusal(await reins('approve'), 1, 'Nothing to approve');
    expect(await approved('approve --all')).toHaveLength(3);
  });

  test('leaves a baseline that is newer than the run', async () => {
    const old = await storeRun(looks('a'), web.serve({ '/': 'First' }));
    const { root: cwd } = old;
    const baseline = () => readFileSync(join(cwd, 'baselines', 'a.png'));
    const newer = await storeRun(looks('a'), web.serve({ '/': 'Second' }));
    await runCli(['approve', newer.directory], { cwd });
    const second = baseline();
    const refused = await runCli(['approve', old.directory], { cwd });
    expectRefusal(refused, 2, 'a.png changed after run');
    expect(baseline()).toEqual(second);
    expect((await runCli(['approve', old.directory, '--force'], { cwd })).code).toBe(0);
    expect(baseline()).not.toEqual(second);
  });

  test('picks neither of two screens for one baseline', async () => {
    const yaml = ['a', 'b'].map(
      (name) =>
        `- { name: ${name}, steps: [{ navigate: /${name}, timeout: 20 }], expect: [visual: { baseline: same.png }] }`,
    );
    const { root } = await storeRun(yaml.join('\n'), web.serve({ '/': '', '/a': 'A', '/b': 'B' }));
    expectRefusal(
      await runCli(['approve'], { cwd: root }),
      1,
      'different screens, in 00-a and 01-b',
    );
    expect(existsSync(join(root, 'baselines'))).toBe(false);
  });

  test("writes no file outside the project on a manifest's word", async () => {
    const parent = tempFolder({});
    const { root, directory, read } = await storeRun(looks('a'), shop(), {
      root: join(parent, 'project'),
    });
    const moved = read('manifest.json').replace(
      '"baseline_directory": "baselines"',
      '"baseline_directory": ".."',
    );
    writeFileSync(join(directory, 'manifest.json'), moved);
    expectRefusal(await runCli(['approve'], { cwd: root }), 2, 'is outside the project');
    expect(readdirSync(parent)).toEqual(['project']);
  });
});

test('report rebuilds the same bytes, and a damaged run does not stop the others', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/f.yaml': `${PASSES}\n- { name: u, steps: [tap: { id: a }] }`,
  });
  await runCli(['run'], { cwd });
  const [runId] = readdirSync(join(cwd, 'runs'));
  const files = ['report.html', 'junit.xml', 'ctrf.json'].map((name) =>
    join(cwd, 'runs', runId, name),
  );
  const contents = () => files.map((file) => readFileSync(file, 'utf8'));
  const written = contents();
  files.forEach((file) => rmSync(file));
  mkdirSync(join(cwd, 'runs', '29990101-000000'));
  writeFileSync(join(cwd, 'runs', '29990101-000000', 'manifest.json'), '{ "schemaVer');

  const result = await runCli(['report', '--all'], { cwd: join(cwd, 'scenarios') });
  expectRefusal(result, 2, 'manifest.json is cut short');
  expect(contents()).toEqual(written);
});

test('export zips that folder only, and replaces a file only when forced', async () => {
  const { root: cwd, directory, manifest } = await storeRun(PASSES);
  const names = (await listRunFiles(directory)).map((name) => `${manifest.runId}/${name}`);
  writeFileSync(join(cwd, 'mine.zip'), 'mine');
  symlinkSync(join(cwd, 'mine.zip'), join(directory, 'link'));

  expect((await runCli(['export', manifest.runId], { cwd })).code).toBe(0);
  const entries = unzipSync(readFileSync(`${directory}.zip`));
  expect(Object.keys(entries)).toEqual(names);
  expect(JSON.parse(Buffer.from(entries[`${manifest.runId}/manifest.json`])).uuid).toBe(
    manifest.uuid,
  );

  expectRefusal(await runCli(['export', '-o', 'mine.zip'], { cwd }), 2, '--force');
  expect(readFileSync(join(cwd, 'mine.zip'), 'utf8')).toBe('mine');
  await runCli(['export', join(directory, 'manifest.json'), '-o', 'mine.zip', '--force'], { cwd });
  expect(Object.keys(unzipSync(readFileSync(join(cwd, 'mine.zip'))))).toEqual(names);
});

test('clean deletes old runs and nothing else, and the history keeps their verdicts', async () => {
  const cwd = tempFolder({
    'runs/notes/manifest.json': '{}',
    'runs/20200101-000000/manifest.json': '{ "tool": "another" }',
    'runs/20200102-000000.zip': '',
  });
  const others = readdirSync(join(cwd, 'runs'));
  const old = await storeRun(PASSES, shop(), { root: cwd });
  const newest = await storeRun(PASSES, shop(), { root: cwd });

  const preview = await runCli(['clean', '--keep', '1', '--dry-run'], { cwd });
  expect(preview.stdout).toContain(`Would delete ${join('runs', old.manifest.runId)}\n`);
  expect(existsSync(old.directory)).toBe(true);
  expect((await runCli(['clean', '--keep', '1'], { cwd })).code).toBe(0);
  expect(readdirSync(join(cwd, 'runs')).sort()).toEqual(
    [...others, basename(newest.directory)].sort(),
  );

  const history = new SqliteHistory(cwd, expect.fail);
  expect(await history.list(9)).toMatchObject(
    [newest, old].map(({ manifest }) => ({ uuid: manifest.uuid, ok: true })),
  );
  await history.close();
});

describe('trace', () => {
  test('lists steps and requests by time, then expectations and evidence', async () => {
    const yaml = `
- name: Other
  skip: later
  steps: []
- name: Buy
  steps:
    - { from: Add a tea, tap: { id: add } }
    - wait: { until: { request: { path: /cart } } }
  expect: [title: { equals: Shop }]
- name: Buy more
  steps: [{ tap: { id: none }, timeout: 0 }, press: A]
  cleanup: [{ on: always, steps: [press: B] }]`;
    const page = `<title>Shop</title><button data-testid=add onclick="fetch('/cart').then((reply) => reply.text())">Add</button>`;
    const { root } = await storeRun(yaml, web.serve({ '/': page }), { timeout: 20 });
    const { stdout, code } = await runCli(
      ['trace', '--runs', join(root, 'runs'), '--scenario', 'BUY'],
      { cwd: tempFolder({}) },
    );
    const inOrder = [
      '✓ Buy  passed  flow.yaml:5  01-buy',
      `GET ${web.url}  200`,
      'ok   tap { id: add }',
      'from: Add a tea',
      ' on add',
      '/cart  404',
      'ok   title { equals: Shop }',
      '01-buy/network.json',
      'FAIL tap { id: none }',
      'skip press',
      'cleanup › press',
    ].map((part) => stdout.indexOf(part));
    expect(inOrder, stdout).toEqual(inOrder.filter((at) => at >= 0).sort((a, b) => a - b));
    expect(stdout).not.toContain('Other');
    expect(code).toBe(0);
  });

  test('takes no order from a name or a page', async () => {
    const { stdout } = await runCli(['trace'], { cwd: (await awkwardRun()).root });
    expect(stdout).toContain(`from: ${AWKWARD_START}`);
    expect(orders(stdout)).toEqual([]);
  });

  test('--explain previews a capture policy, through components and rows', async () => {
    const cwd = tempFolder({
      'f.yaml': `components:
  pay: { steps: [tap: { id: cart.pay }] }
scenarios:
  - name: t
    data: [{ item: tea }]
    setup: [tap: { id: cart.open }]
    capturePolicy:
      - { on: { action: tap, idMatches: cart.* }, capture: [screenshot] }
      - { on: { action: tap }, capture: [video] }
      - { on: { result: failure }, capture: [elements] }
    steps:
      - tap: { id: "add.\${row.item}" }
      - use: { component: pay }`,
    });
    expect((await runCli(['trace', '--explain', 'f.yaml'], { cwd })).stdout).toMatchInlineSnapshot(`
      "t [row 1: item=tea]
        on { action: tap, idMatches: cart.* } → screenshot: 1 step
          f.yaml:2  tap { id: cart.pay }
        on { action: tap } → video: 2 steps
          f.yaml:12  tap { id: add.tea }
          f.yaml:2  tap { id: cart.pay }
          ⚠ This broad rule captures video.
        on { result: failure } → elements: conditional
      "
    `);
  });
});

test.each([
  ['trace', 'There is no finished run in runs.'],
  ['export 20200101-000000', 'is neither a run in runs nor a folder'],
  ['report x --all', 'not both'],
])('reins %s exits 2 where there is no run', async (line, message) => {
  expectRefusal(await runCli(line.split(' '), { cwd: tempFolder({}) }), 2, message);
});

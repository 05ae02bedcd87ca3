import { once } from 'node:events';
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { browserPath } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { webhook } from '../../results/reports/webhook.ts';
import { expectRefusal, FAKE_CONFIG, flow, runCli, runJson } from './cli.ts';

const web = useWeb();
const namesIn = ({ manifest }) => manifest.scenarios.map(({ scenario }) => scenario);
const sidsIn = ({ manifest }) => manifest.scenarios.map(({ sid }) => sid);

const suite = (config = FAKE_CONFIG) =>
  tempFolder({
    'reins.config.yaml': config,
    'scenarios/a.yaml': `- { name: buy tea, tags: [smoke], steps: [] }\n- { name: buy mugs, tags: [smoke, slow], steps: [] }`,
    'scenarios/b.yaml': `- { name: refund, tags: [money], steps: [tap: { id: none }] }`,
    'scenarios/c.yaml': `- { name: browse, steps: [press: A] }`,
  });

/** A server for `http` steps, by which a test sees into a run on the fake target. */
async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  ['--tag smoke,money --exclude slow', ['buy tea', 'refund']],
  ['--grep ^buy.m|ows', ['buy mugs', 'browse']],
  ['--scenario scenarios/c.yaml --scenario scenarios/b.yaml', ['browse', 'refund']],
])('%s selects %j', async (flags, names) => {
  expect(namesIn(await runJson(flags.split(' '), { cwd: suite() }))).toEqual(names);
});

test.each(['Stock', 'Stock of ${row.key}'])(
  '--last-failed runs a row of %s whose cell was edited, until it passes',
  async (name) => {
    const cwd = suite();
    const again = ['--last-failed', '--grep', 'Stock'];
    const rowsRun = async (cell, flags) => {
      const data = `[{ key: A }, { key: ${cell} }, { key: C }]`;
      const steps = `[exec: [node, -e, 'process.exit(process.argv[1].length - 1)', '\${row.key}']]`;
      writeFileSync(
        join(cwd, 'scenarios/c.yaml'),
        `- { name: '${name}', data: ${data}, steps: ${steps} }`,
      );
      const run = await runJson(flags, { cwd });
      return [
        namesIn(run)
          .map((one) => /key=(\w+)/.exec(one)[1])
          .join(),
        run.code,
      ];
    };
    expect(await rowsRun('B', ['--grep', 'Stock'])).toEqual(['A,B,C', 0]);
    expect(await rowsRun('Bad', ['--grep', 'Stock'])).toEqual(['A,Bad,C', 1]);
    expect(await rowsRun('Worse', again)).toEqual(['Worse', 1]);
    expect((await rowsRun('B', again))[0]).toContain('B');
    expectRefusal(await runCli(['run', ...again], { cwd }), 2, 'None of these scenarios failed');
  },
);

test('a cleanup that fails after a step did is told of, in the terminal and the reports', async () => {
  const cwd = suite();
  const cleanup = 'cleanup: [{ on: always, steps: [tap: { id: broom }] }]';
  writeFileSync(
    join(cwd, 'scenarios/b.yaml'),
    `- name: both\n  steps: [tap: { id: none }]\n  ${cleanup}\n- name: tidy\n  steps: []\n  ${cleanup}`,
  );
  const { stdout } = await runCli(['run', '--grep', 'both|tidy'], { cwd });
  expect(stdout).toMatch(
    /b.yaml:2 {2}tap { id: none }[^]*data may be left in the app.\n.*b.yaml:3 {2}tap { id: broom }[^]*✗ tidy/,
  );
  expect(stdout.match(/b.yaml:6 /g)).toHaveLength(1);
  expect(stdout).toContain('The cleanup failed in 2 scenarios, so data may be left in the app.');
  const [run] = readdirSync(join(cwd, 'runs'));
  for (const report of ['junit.xml', 'ctrf.json', 'report.html'])
    expect(readFileSync(join(cwd, 'runs', run, report), 'utf8')).toMatch(
      /\[cleanup failed: data may be left\] (step 1 .tap.: )?No element/,
    );
});

test('--last-failed and the notifications of change follow the history', async () => {
  const { url, posts } = await webhook();
  const cwd = suite(
    `${FAKE_CONFIG}notify: [{ url: "${url}/change", on: change }, { url: "${url}/recovery", on: recovery }]`,
  );
  const first = await runCli(['run'], { cwd });
  expect(first.stdout).toMatch(/\nFAIL {2}runs.\d{8}-\d{6}.manifest\.json\n$/);
  expect(first.code).toBe(1);

  const again = await runJson(['--last-failed'], { cwd });
  expect([namesIn(again), again.code]).toEqual([['refund'], 1]);
  writeFileSync(join(cwd, 'scenarios/b.yaml'), '- { name: refund, steps: [] }');
  expect((await runCli(['run', '--last-failed'], { cwd })).code).toBe(0);
  expectRefusal(
    await runCli(['run', '--last-failed'], { cwd }),
    2,
    'None of these scenarios failed',
  );
  expect(posts.map(({ path, message }) => `${path} ${message.text}`).sort()).toEqual([
    '/change Reins: FAIL, scenarios',
    '/change Reins: PASS, scenarios',
    '/recovery Reins: PASS, scenarios',
  ]);
});

test('--shard splits the suite, and merge gives the verdicts of one run', async () => {
  const cwd = suite();
  const [whole, one, two] = await Promise.all([
    runJson(['--runs-dir', 'whole'], { cwd }),
    ...[1, 2].map((part) => runJson(['--shard', `${part}/2`, '--runs-dir', 'parts'], { cwd })),
  ]);
  expect([namesIn(one), one.code]).toEqual([['buy tea', 'refund'], 1]);
  expect([namesIn(two), two.code]).toEqual([['buy mugs', 'browse'], 0]);

  const parts = [one, two].map(({ manifest }) => join('parts', manifest.runId));
  expectRefusal(await runCli(['merge', parts[1]], { cwd }), 2, 'Shard 1/2 is missing.');
  const { stdout, code } = await runCli(['merge', ...parts], { cwd });
  const [, file] = /3 passed, 1 failed in 2 shards\nFAIL {2}(.*)\n$/.exec(stdout);
  const verdicts = ({ scenarios }) =>
    scenarios.map(({ sid, status, failure }) => [sid, status, failure]);
  expect(verdicts(JSON.parse(readFileSync(join(cwd, file), 'utf8')))).toEqual(
    verdicts(whole.manifest),
  );
  expect(code).toBe(1);
});

test('--repeat runs it again, and --workers side by side', async () => {
  // Neither request is answered until both have come.
  const waiting = [];
  const url = await serve((_request, response) => {
    if (waiting.push(response) === 2) waiting.forEach((one) => one.end());
  });
  const cwd = tempFolder({ 'f.yaml': flow(`http: { url: "${url}" }`) });
  const run = await runJson(['f.yaml', '--backend', 'fake', '--repeat', '2', '--workers', '2'], {
    cwd,
  });
  expect(run.manifest.scenarios).toMatchObject([
    { sid: '00-t-run1', worker: 0, ok: true },
    { sid: '00-t-run2', worker: 1, ok: true },
  ]);
});

test.each([
  [[], 1],
  [['--allow-flaky'], 0],
])('a pass on --retries is flaky, and with %j exits %i', async (flags, code) => {
  let calls = 0;
  const url = await serve((_request, response) => response.writeHead(calls++ ? 200 : 500).end());
  const cwd = tempFolder({ 'f.yaml': flow(`http: { url: "${url}", status: 200 }`) });
  expect(
    await runJson(['f.yaml', '--backend', 'fake', '--retries', '2', ...flags], { cwd }),
  ).toMatchObject({
    code,
    manifest: { scenarios: [{ status: 'flaky', attempt: 2, earlier_attempts: [{ ok: false }] }] },
  });
});

test('flags beat the config, and say what the run leaves', async () => {
  const asked = [];
  const url = await serve((request, response) => response.end(String(asked.push(request.url))));
  const project = tempFolder({
    'other.yaml': `targets:\n  one: { platform: fake }\n  two: { platform: fake, run: { timeout: 9, vars: { who: config } } }`,
    'scenarios/f.yaml': flow(`http: { url: "${url}/\${vars.who}" }`, 'tap: { id: none }'),
  });
  const cwd = tempFolder({});
  const flags =
    '--target two --timeout 0.1 --var who=a=b --keep failures --runs-dir out --zip --progress --touch-markers';
  const { manifest, stderr } = await runJson(
    ['--config', join(project, 'other.yaml'), ...flags.split(' ')],
    { cwd },
  );
  expect(manifest).toMatchObject({ schema: 'reins.run.v1', target: 'two', touch_markers: true });
  const [{ steps }] = manifest.scenarios;
  expect(steps.map(({ artifacts }) => artifacts.length > 0)).toEqual([false, true]);
  expect(stderr).toMatch(/ok {3}t: http.*\n {2}FAIL t: tap/);
  expect(stderr).toContain('after 0.1 s');
  expect(asked).toEqual(['/a=b']);

  const { runId } = manifest;
  expect(readdirSync(join(cwd, 'out'))).toEqual([runId, `${runId}.zip`]);
  const zip = join(cwd, 'out', `${runId}.zip`);
  expect(Object.keys(unzipSync(readFileSync(zip)))).toContain(`${runId}/report.html`);
  expect(statSync(zip).mode & 0o777).toBe(0o600);
  expect(existsSync(join(project, 'runs'))).toBe(false);
});

const webProject = (settings, files) =>
  tempFolder({
    'reins.config.yaml': `targets:\n  app: { platform: web, app: { url: "${web.url}" }, ${settings} }`,
    ...files,
  });

test('--network, --no-headed, --score and the folders of schemas and goldens', async () => {
  web.serve({
    '/': `<button data-testid=pay>Pay</button><script>fetch('/cart').then((reply) => reply.text())</script>`,
    '/cart': (_request, response) =>
      response.setHeader('content-type', 'application/json').end('[]'),
  });
  const pay = {
    identifier: 'pay',
    label: 'Pay',
    traits: ['button'],
    value: '',
    frame: [0, 0, 1, 1],
  };
  const cwd = webProject('run: { network: false, timeout: 20 }, driver: { headless: false }', {
    'scenarios/f.yaml': flow(
      'assert: [responseSchema: { request: { path: /cart }, schema: cart.json }]',
      '{ assert: [golden: { path: pay.json }], timeout: 0 }',
    ),
    's/cart.json': '{ "type": "array" }',
    'g/pay.json': JSON.stringify({ pay: { ...pay, label: 'Buy' } }),
  });
  const flags = '--network --no-headed --score --schemas s --goldens g'.split(' ');
  const { manifest, stderr } = await runJson(flags, { cwd, env: { DISPLAY: undefined } });
  expect(manifest.scenarios[0].steps).toMatchObject([
    { ok: true },
    { reason: expect.stringContaining('pay: expected label "Buy", but it is "Pay"') },
  ]);
  expect(stderr).toContain('Ready: idCoverage 1.00');

  expect((await runCli(['approve', '--goldens', manifest.runId], { cwd })).code).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'g/pay.json'), 'utf8')).pay.label).toBe('Pay');
});

test.runIf(process.platform === 'linux')('--headed asks for a window', async () => {
  const cwd = webProject('', { 'scenarios/f.yaml': flow('press: A') });
  const env = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  expectRefusal(await runCli(['run', '--headed'], { cwd, env }), 2, 'needs a display');
});

test("--browsers and --browser beat the scenario's own, and --no-network logs nothing", async () => {
  web.serve('<p>Shop');
  const cwd = webProject('', {
    'scenarios/f.yaml':
      '- { name: t, preconditions: { runsOn: { browser: { kind: webkit } } }, steps: [] }',
  });
  // The one browser that tests can count on stands in for a second kind.
  const programs = tempFolder({});
  symlinkSync(await browserPath(), join(programs, 'google-chrome'));
  const env = { PATH: `${programs}${delimiter}${process.env.PATH}` };

  const matrix = await runJson(['--browsers', 'chromium,Chrome', '--no-network'], { cwd, env });
  expect([sidsIn(matrix), matrix.code]).toEqual([['chromium/00-t', 'chrome/00-t'], 0]);
  expect(matrix.manifest.matrix.engines).toEqual(['chromium', 'chrome']);
  expect(matrix.stdout).not.toContain('network.json');

  const single = await runJson(['--browser', 'chrome'], { cwd, env });
  expect(single.manifest.scenarios).toMatchObject([{ sid: '00-t', engine: 'chrome', ok: true }]);
  expect(single.stdout).toContain('network.json');
}, 120_000);

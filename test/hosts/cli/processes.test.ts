import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { treeOf } from '../../bench/speed/whole-process.ts';
import { killableBrowser } from '../../e2e/fixtures/killable-browser.ts';
import { CLI } from '../../e2e/fixtures/processes.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { html, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, FAKE_CONFIG, flow, runCli, runJson, startCli, stored } from './cli.ts';

const SERVER = `require('http').createServer((request, response) => {
  if (request.url === '/tapped') require('fs').writeFileSync('tapped', '');
  response.writeHead(200, { 'content-type': 'text/html' }).end('<button onclick="fetch(\\'/tapped\\')">Go</button>');
}).listen(process.env.PORT, '127.0.0.1')`;

async function projectWith(server, files = {}) {
  const url = await deadAddress();
  const settings = JSON.stringify({ env: { PORT: new URL(url).port }, ...server });
  const config = `targets:\n  web: { platform: web, app: { url: "${url}" }, services: { server: ${settings} } }`;
  return {
    url,
    cwd: tempFolder({
      'reins.config.yaml': config,
      'my server.cjs': SERVER,
      'scenarios/a.yaml': flow('tap: { label: Go }'),
      ...files,
    }),
  };
}

/** A run that has reached a step which waits for ever. */
async function waitingRun(more = '') {
  const waits = flow('tap: { label: Go }', 'wait: { for: { id: never }, timeout: 600 }');
  const { cwd, url } = await projectWith(
    { cmd: 'node "my server.cjs"' },
    {
      'scenarios/a.yaml': waits + more,
      'temp/.keep': '',
      'scenarios/b.yaml': flow('tap: { label: Go }'),
    },
  );
  const browser = await killableBrowser(cwd);
  const run = startCli(['run'], cwd, { ...browser.env, TMPDIR: join(cwd, 'temp') });
  await expect.poll(() => existsSync(join(cwd, 'tapped')), { timeout: 30_000 }).toBe(true);
  return { ...run, cwd, url, browser };
}

const ownFolders = (cwd) => readdirSync(join(cwd, 'temp')).filter((name) => /^reins/.test(name));

function isRunning(pid) {
  try {
    // A process that nobody has reaped yet still takes signals.
    return (
      !/\) Z /.test(existsSync('/proc') ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '') &&
      process.kill(pid, 0)
    );
  } catch {
    return false;
  }
}

test('Ctrl-C fails what is unfinished as cancelled, and still writes the reports', async () => {
  const { child, ended, cwd } = await waitingRun();
  child.kill('SIGINT');
  expectRefusal(await ended, 1, 'FAIL  runs');
  const failures = JSON.parse(stored(cwd, 'manifest.json')).scenarios.map(({ failure }) => failure);
  expect(failures).toEqual([expect.stringMatching(/cancelled$/), 'cancelled']);
});

test('a killed run leaves no server and no browser behind', async () => {
  const { child, cwd, url } = await waitingRun();
  const browser = Number(readFileSync(join(cwd, 'browser.pid'), 'utf8'));
  expect(isRunning(browser)).toBe(true);
  child.kill('SIGKILL');
  await expect
    .poll(
      () =>
        fetch(url).then(
          () => 'answers',
          () => 'gone',
        ),
      { timeout: 20_000 },
    )
    .toBe('gone');
  await expect.poll(() => isRunning(browser), { timeout: 20_000 }).toBe(false);
});

test('Ctrl-C says what it awaits, and a second one exits', async () => {
  const cleanup =
    '  cleanup:\n    - on: always\n      steps: [{ wait: { for: { id: never }, timeout: 600 } }]\n';
  const { child, ended, cwd } = await waitingRun(cleanup);
  let said = '';
  child.stderr.on('data', (chunk) => (said += chunk));
  child.kill('SIGINT');
  await expect.poll(() => said, { timeout: 20_000 }).toContain('Stopping: waiting for cleanup');
  child.kill('SIGINT');
  expectRefusal(await ended, 130, 'Press Ctrl-C again');
  expect(ownFolders(cwd)).toEqual([]);
});

test('clean removes a killed run, and the profile of its browser', async () => {
  const { child, ended, cwd } = await waitingRun();
  const browser = Number(readFileSync(join(cwd, 'browser.pid'), 'utf8'));
  child.kill('SIGKILL');
  await ended;
  await expect.poll(() => isRunning(browser), { timeout: 20_000 }).toBe(false);
  expect(ownFolders(cwd)).toHaveLength(1);
  const cleaned = await runCli(['clean', '--keep', '0'], {
    cwd,
    env: { TMPDIR: join(cwd, 'temp') },
  });
  expect(cleaned.stdout).toContain('Deleted 1 of 1 run');
  expect([...readdirSync(join(cwd, 'runs')), ...ownFolders(cwd)]).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a frozen browser is ended and replaced', async () => {
  const { ended, cwd } = await waitingRun();
  const browser = Number(readFileSync(join(cwd, 'browser.pid'), 'utf8'));
  process.kill(-browser, 'SIGSTOP');
  expectRefusal(await ended, 1, 'The browser did not answer for 15 s', '1 passed, 1 failed');
  expect(stored(cwd, 'junit.xml')).toContain('failures="1"');
  expect(isRunning(browser)).toBe(false);
});

test('a killed browser fails its scenario, and the next one gets a new browser', async () => {
  const { ended, browser } = await waitingRun();
  await browser.kill();
  expectRefusal(await ended, 1, 'The browser was closed or killed.', '1 passed, 1 failed');
});

test.runIf(process.platform === 'linux')(
  'a crashed tab fails its scenario, and no other',
  async () => {
    const { child, ended } = await waitingRun();
    const isRenderer = (pid) =>
      readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--type=renderer');
    for (const pid of treeOf(child.pid).filter(isRenderer)) process.kill(Number(pid), 'SIGKILL');
    expectRefusal(await ended, 1, 'The page crashed.', '1 passed, 1 failed');
  },
);

test('an endless loop and a request that never ends each fail only their scenario', async () => {
  const page = html(
    '<button onclick="for (;;);">Spin</button><button onclick="fetch(`/never`)">Ask</button>',
  );
  const url = await serve(
    (request, response) => request.url === '/never' || page(request, response),
  );
  const cwd = tempFolder({
    'scenarios/a.yaml': flow('tap: { label: Spin }'),
    'scenarios/b.yaml': flow('tap: { label: Ask }', 'wait: { for: { id: answer } }'),
    'scenarios/c.yaml': flow('assert: [{ exists: { label: Ask } }]'),
  });
  const { manifest } = await runJson(
    ['scenarios', '--url', url, '--timeout', '1', '--workers', '2'],
    { cwd },
  );
  const [spins, asks, healthy] = manifest.scenarios;
  expect(spins.failure).toContain('a script that never ends');
  expect([asks.failure, ...asks.warnings].join()).toMatch(/No element matches[^]*\/never/);
  expect(healthy.ok).toBe(true);
});

const SMALL_DISK = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=16k none "$0" && exec "$@"'];

test.skipIf(spawnSync('unshare', [...SMALL_DISK, '/mnt', 'true']).status !== 0)(
  'a full disk is named, every scenario still runs, and the run does not exit 0',
  () => {
    const cwd = tempFolder({
      'reins.config.yaml': FAKE_CONFIG,
      'runs/.keep': '',
      'scenarios/a.yaml': flow('assert: [{ exists: { id: a, negate: true } }]'),
    });
    const command = [...SMALL_DISK, 'runs', process.execPath, CLI, 'run', '--repeat', '9'];
    const { status, stdout, stderr } = spawnSync('unshare', command, { cwd, encoding: 'utf8' });
    const ended = { code: status, output: stdout + stderr };
    expectRefusal(ended, 2, 'no space left on device', '9 passed', 'could not be stored');
  },
);

test.each([
  [
    { cmd: `node -e "console.error('port taken'); process.exit(3)"` },
    'exited with code 3. It printed:\n  port taken',
  ],
  [{ cmd: 'no-such-program' }, 'could not start'],
  [
    { cmd: 'node -e "setInterval(() => {}, 99)"', readyTimeout: 0.3 },
    'did not answer at http://127.0.0.1',
  ],
  [{ cmd: 'cd app && npm start' }, 'needs a shell'],
])('the app server %j ends the run with its cause', async (server, cause) => {
  const { cwd } = await projectWith(server);
  expectRefusal(await runCli(['run'], { cwd }), 2, cause, 'Try: ');
});

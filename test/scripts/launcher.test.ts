import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isSupported } from '../../scripts/launcher/launch.js';
import { tempFolder } from '../fixtures/temp-folder.ts';

// Stand-ins: this Node claims to be 20, and `micromamba` links to it instead of downloading.
const CLAIM_OLD_NODE = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})`;
const LINK_NODE = `
  const bin = process.argv[process.argv.indexOf('--prefix') + 1] + '/bin';
  fs.mkdirSync(bin, { recursive: true });
  fs.symlinkSync(process.execPath, bin + '/node');
  console.log('installer chatter');`;

function checkout({ cli = '', installer = LINK_NODE }) {
  const root = tempFolder({
    'package.json': '{ "type": "module" }',
    ...(cli && { 'out/main/cli.js': cli }),
  });
  cpSync('scripts', join(root, 'scripts'), { recursive: true });
  const tools = join(root, 'tools');
  mkdirSync(tools);
  writeFileSync(join(tools, 'package.json'), '{}');
  writeFileSync(
    join(tools, 'micromamba'),
    `#!${process.execPath}\nconst fs = require('fs');\nif (process.argv[2] === 'create') {${installer}}`,
    { mode: 0o755 },
  );

  function launch(args = [], flags = ['--import', CLAIM_OLD_NODE]) {
    const child = spawn(process.execPath, [...flags, join(root, 'scripts/reins.js'), ...args], {
      cwd: root,
      env: { PATH: tools, XDG_CACHE_HOME: join(root, 'cache') },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }
  async function finish(...how) {
    const child = launch(...how);
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { stdout, stderr, code, signal };
  }
  const installs = () =>
    readdirSync(join(root, 'cache/reins', `node-24-${process.platform}-${process.arch}`));
  return { root, launch, finish, installs };
}

test.each([
  ['20.20.2', false],
  ['22.9.0', false],
  ['22.11.9', false],
  ['22.12.0', true],
  ['24.0.0', true],
])('Node %s is supported: %s', (version, supported) => {
  expect(isSupported(version)).toBe(supported);
});

describe.skipIf(process.platform === 'win32')('the reins command', () => {
  test('says how to build when there is no build', async () => {
    const { code, stderr } = await checkout({}).finish();
    expect(stderr).toContain('Run `npm run build`');
    expect(code).toBe(2);
  });

  test('stays in its own process on a supported Node', async () => {
    const { root, finish } = checkout({ cli: 'console.log(process.ppid)' });
    expect(await finish([], [])).toMatchObject({ stdout: `${process.pid}\n`, stderr: '', code: 0 });
    expect(existsSync(join(root, 'cache'))).toBe(false);
  });

  test('fetches Node once, and keeps arguments, output and exit code', async () => {
    const { finish } = checkout({
      cli: 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3',
    });
    const args = ['run', 'a b', '$HOME', '"', ''];
    const expected = { stdout: `${JSON.stringify(args)}\n`, code: 3 };
    const notice = expect.stringContaining('not 20.0.0: fetching Node 24 from conda-forge');
    expect(await finish(args)).toMatchObject({ ...expected, stderr: notice });
    expect(await finish(args)).toMatchObject({ ...expected, stderr: '' });
  });

  test('puts the fetched Node first on the PATH, and leaves no mark of its own', async () => {
    const { root, finish } = checkout({
      cli: 'console.log(JSON.stringify({ node: process.argv0, env: process.env }))',
    });
    const { node, env } = JSON.parse((await finish()).stdout);
    expect(node).toContain(join(root, 'cache'));
    expect(env.PATH.split(delimiter)).toEqual([dirname(node), join(root, 'tools')]);
    expect(env).not.toHaveProperty('REINS_RELAUNCHED');
  });

  test('keeps one Node when two first runs overlap', async () => {
    const { finish, installs } = checkout({
      cli: 'console.log("ran")',
      // The first installer runs a whole second command before it does its own work.
      installer: `
        if (!fs.existsSync('overlapped')) {
          fs.writeFileSync('overlapped', '');
          const args = ['--import', ${JSON.stringify(CLAIM_OLD_NODE)}, 'scripts/reins.js'];
          require('child_process').execFileSync(process.execPath, args);
        }
        ${LINK_NODE}`,
    });
    expect(await finish()).toMatchObject({ stdout: 'ran\n', code: 0 });
    expect(installs()).toHaveLength(1);
  });

  test.each([
    [`${LINK_NODE} process.exit(7)`, 'ended with code 7'],
    ['', 'gave no Node that runs here'],
  ])('keeps nothing of a failed fetch, and names a remedy (%#)', async (installer, cause) => {
    const { finish, installs } = checkout({ cli: 'console.log("ran")', installer });
    const { stdout, stderr, code } = await finish();
    expect(stderr).toContain(cause);
    expect(stderr).toContain('Install Node 22.12 or later');
    expect({ stdout, code }).toEqual({ stdout: '', code: 2 });
    expect(installs()).toEqual([]);
  });

  const cleansUpOn = (signal) => `
    import { writeFileSync } from 'node:fs';
    process.on('${signal}', () => { writeFileSync('cleaned', '${signal}'); process.exit(42); });
    setInterval(() => {}, 1000);
    console.log('ready');`;

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('lets the command handle %s', async (signal) => {
    const launcher = checkout({ cli: cleansUpOn(signal) }).launch();
    await once(launcher.stdout, 'data');
    launcher.kill(signal);
    expect(await once(launcher, 'exit')).toEqual([42, null]);
  });

  test('dies of the signal that the command died of', async () => {
    const { finish } = checkout({ cli: 'process.kill(process.pid, "SIGTERM")' });
    expect(await finish()).toMatchObject({ code: null, signal: 'SIGTERM' });
  });

  test('ends the command gracefully when the launcher is killed', async () => {
    const { root, launch } = checkout({ cli: cleansUpOn('SIGTERM') });
    const launcher = launch();
    await once(launcher.stdout, 'data');
    launcher.kill('SIGKILL');
    // The command shares the launcher's pipes, which close only once both are gone.
    await once(launcher, 'close');
    expect(readFileSync(join(root, 'cleaned'), 'utf8')).toBe('SIGTERM');
  });
});

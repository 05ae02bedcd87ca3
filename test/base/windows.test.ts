// What differs on Windows. On other systems, `process.platform` and cmd.exe are stand-ins.
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeWhole } from '../../core/base/files.ts';
import { GuardedProcess } from '../../core/base/guarded-process.ts';
import { splitCommand } from '../../core/base/programs.ts';
import { writeUserData } from '../../core/services/studio/user-data.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';

const scanner = vi.hoisted(() => ({
  holds: 0,
  check() {
    if (this.holds-- > 0) throw Object.assign(new Error('not permitted'), { code: 'EPERM' });
  },
}));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, renameSync: (from, to) => (scanner.check(), fs.renameSync(from, to)) };
});
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  return { ...fs, rename: async (from, to) => (scanner.check(), fs.rename(from, to)) };
});

const isWindows = process.platform === 'win32';
const ARGS = ['two words', 'a&b', '', 'say "hi"', '%OS%', 'C:\\my app\\'];

function pretend(platform) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => vi.restoreAllMocks());
}

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

async function runToEnd({ isServer, ...program }) {
  const child = new GuardedProcess(program);
  await Promise.race([child.ending, ...(isServer ? [once(child.stdout, 'data')] : [])]);
  await child.stop();
  await child.drained();
  return child;
}

test.each([
  ['win32', String.raw`node server\main.js`, ['node', 'server\\main.js']],
  ['win32', String.raw`.\gradlew.bat :app:build`, ['.\\gradlew.bat', ':app:build']],
  ['win32', String.raw`"C:\Program Files\a.exe" 'b\c d'`, ['C:\\Program Files\\a.exe', 'b\\c d']],
  [
    'win32',
    String.raw`serve "\\host\my app" dist\ -v`,
    ['serve', '\\\\host\\my app', 'dist\\', '-v'],
  ],
  ['win32', String.raw`node -e "log(\"a\")"`, ['node', '-e', 'log("a")']],
  ['linux', String.raw`node my\ app.js`, ['node', 'my app.js']],
])('on %s, splits %s', (platform, line, words) => {
  pretend(platform);
  expect(splitCommand(line)).toEqual(words);
});

describe('a file that a virus scanner holds', () => {
  test('is replaced once it is let go', async () => {
    const folder = tempFolder({ 'flow.yaml': 'old', 'window.json': 'old' });
    setVariable('REINS_HOME', folder);
    pretend('win32');
    scanner.holds = 3;
    await writeWhole(join(folder, 'flow.yaml'), 'new');
    scanner.holds = 3;
    writeUserData('window.json', 1);
    const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
    expect(texts).toEqual(['new', '1']);
  });

  test.each([
    ['win32', Infinity],
    ['linux', 1],
  ])('on %s, stays as it was after %d refusals', async (platform, holds) => {
    const folder = tempFolder({ 'flow.yaml': 'old' });
    pretend(platform);
    scanner.holds = holds;
    await expect(writeWhole(join(folder, 'flow.yaml'), 'new')).rejects.toThrow(
      /Cannot write .*flow.yaml: not permitted/,
    );
    expect(readdirSync(folder)).toEqual(['flow.yaml']);
    expect(readFileSync(join(folder, 'flow.yaml'), 'utf8')).toBe('old');
  });
});

test.runIf(isWindows)('a batch file gets each argument as it is', async () => {
  const cwd = tempFolder({
    'tool.cmd': `@"${process.execPath}" "%~dp0tool.cjs" %*\r\n`,
    'tool.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
  });
  const { output } = await runToEnd({ command: './tool', args: ARGS, cwd });
  expect(JSON.parse(output)).toEqual(ARGS);
});

describe.skipIf(isWindows)('a guard that takes itself to be on Windows', () => {
  /** Gives the program's output, and what the guard asked the system to start. */
  async function started(program) {
    const folder = tempFolder({
      'cmd.exe': '#!/bin/sh\nfor last; do :; done; printf %s "$last"',
      'server.exe': '#!/bin/sh\necho up; exec sleep 60',
      taskkill: '#!/bin/sh\nkill "$2"',
      'npm.cmd': '',
      'windows.mjs': `import { ChildProcess } from 'node:child_process';
        import { appendFileSync } from 'node:fs';
        Object.defineProperty(process, 'platform', { value: 'win32' });
        const { spawn } = ChildProcess.prototype;
        ChildProcess.prototype.spawn = function (options) {
          appendFileSync(new URL('log', import.meta.url), (options.windowsHide ? 'hidden ' : 'shown '));
          return spawn.call(this, options);
        };`,
    });
    for (const name of ['cmd.exe', 'server.exe', 'taskkill']) chmodSync(join(folder, name), 0o755);
    setVariable('NODE_OPTIONS', `--import=${pathToFileURL(join(folder, 'windows.mjs'))}`);
    setVariable('PATH', folder + delimiter + process.env.PATH);
    setVariable('PATHEXT', '.exe;.cmd');
    const { output, ended } = await runToEnd({ cwd: folder, ...program });
    const windows = readFileSync(join(folder, 'log'), 'utf8').trim().split(' ');
    return { output: output.replace(folder, ''), ended, windows };
  }

  test('quotes each argument of a batch file for cmd.exe', async () => {
    const { output } = await started({ command: 'npm', args: ARGS });
    expect(output).toBe(
      String.raw`""/npm.cmd" "two words" "a&b" "" "say ""hi""" "%%cd:~,%OS%%cd:~,%" "C:\my app\\""`,
    );
  });

  test('never hands a strict program to cmd.exe', async () => {
    const { ended } = await started({ command: './npm', args: [], isStrict: true });
    expect(ended).toContain('ENOENT');
  });

  test.each([
    [false, ['hidden', 'hidden']],
    [true, ['shown', 'hidden']],
  ])('opens no window but the one that is wanted: %s', async (hasWindow, windows) => {
    const server = { command: 'server.exe', args: [], isStrict: true, isServer: true, hasWindow };
    expect(await started(server)).toMatchObject({ windows });
  });

  test('kills nothing once the program has ended', async () => {
    expect((await started({ command: 'npm', args: [] })).windows).toHaveLength(1);
  });
});

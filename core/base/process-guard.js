// Runs as a process of its own between Reins and a program, such as the app server. However Reins
// ends, even by SIGKILL, its channel to this process closes, and the program is stopped.
import { spawn, spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const KILL_AFTER_MS = 5000;
const isWindows = process.platform === 'win32';

process.once('message', (message) => {
  const {
    command,
    args,
    cwd,
    env,
    uid,
    stdin,
    isStrict,
    hasWindow,
    importer,
    stopSignal = 'SIGTERM',
  } = /** @type {import('./guarded-process.ts').Program & { importer: string }} */ (message);
  /** @param {string} ended */
  const report = (ended) => process.connected && process.send?.(ended);
  /** @type {import('node:child_process').ChildProcess} */
  let server;
  try {
    // On Windows `npm` and its like are batch files, which need cmd.exe and its way of quoting.
    /** @type {typeof spawn} */
    const start = isWindows && !isStrict ? createRequire(importer)('cross-spawn') : spawn;
    server = start(command, args, {
      cwd,
      env,
      windowsHide: !hasWindow,
      uid,
      detached: !isWindows,
      stdio: [stdin === undefined ? 'ignore' : 'pipe', 1, 2],
    });
  } catch (error) {
    return void report(`could not start (${/** @type {Error} */ (error).message})`);
  }
  // A program need not read its input.
  server.stdin?.on('error', () => {}).end(stdin);
  server.on('error', (error) => report(`could not start (${error.message})`));
  server.on('exit', (code, signal) => report(`exited with ${signal ?? `code ${code}`}`));
  process.on('disconnect', () => {
    const isRunning = server.exitCode === null && server.signalCode === null;
    // Windows soon gives the id of a program that has ended to another.
    if (isWindows && !isRunning) return;
    if (server.pid) stop(server.pid, stopSignal, Boolean(isStrict) && isRunning);
  });
});

/**
 * @param {number} pid
 * @param {NodeJS.Signals} signal
 * @param {boolean} withStrays
 */
function stop(pid, signal, withStrays) {
  if (isWindows)
    return void spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  const deadline = Date.now() + KILL_AFTER_MS;
  const groups = withStrays ? groupsBelow(pid) : [pid];
  for (const group of groups) signalGroup(group, signal);
  setInterval(() => {
    const isLate = Date.now() > deadline;
    const left = groups.filter((group) => signalGroup(group, isLate ? 'SIGKILL' : 0));
    if (isLate || left.length === 0) process.exit();
  }, 20);
}

/**
 * The program's own group, and those that its descendants lead.
 * @param {number} pid
 */
function groupsBelow(pid) {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const rows = [...(stdout ?? '').matchAll(/(\d+) +(\d+)/g)];
  const found = new Set([pid]);
  for (const parent of found)
    for (const [, child, of] of rows) if (Number(of) === parent) found.add(Number(child));
  return [...found];
}

/**
 * Whether the group still had a member.
 * @param {number} pid
 * @param {NodeJS.Signals | 0} signal
 */
function signalGroup(pid, signal) {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

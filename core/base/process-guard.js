// Runs as a process of its own between Reins and a program, such as the app server. However Reins
// ends, even by SIGKILL, its channel to this process closes, and the program is stopped.
import { spawn } from 'node:child_process';

const KILL_AFTER_MS = 5000;
const isWindows = process.platform === 'win32';

process.once('message', (message) => {
  const {
    command,
    args,
    cwd,
    env,
    uid,
    stopSignal = 'SIGTERM',
  } = /** @type {{ command: string, args: string[], cwd?: string, env: NodeJS.ProcessEnv, uid?: number, stopSignal?: NodeJS.Signals }} */ (
    message
  );
  // On Windows `npm` and its like are batch files, which only a shell can start.
  const shell = isWindows && !command.endsWith('.exe');
  const server = spawn(command, args, {
    cwd,
    env,
    shell,
    uid,
    detached: !isWindows,
    stdio: ['ignore', 1, 2],
  });

  /** @param {string} ended */
  const report = (ended) => process.connected && process.send?.(ended);
  server.on('error', (error) => report(`could not start (${error.message})`));
  server.on('exit', (code, signal) => report(`exited with ${signal ?? `code ${code}`}`));
  process.on('disconnect', () => server.pid && stop(server.pid, stopSignal));
});

/**
 * @param {number} pid
 * @param {NodeJS.Signals} signal
 */
function stop(pid, signal) {
  if (isWindows) return void spawn('taskkill', ['/pid', String(pid), '/t', '/f']);
  const deadline = Date.now() + KILL_AFTER_MS;
  signalGroup(pid, signal);
  setInterval(() => {
    if (Date.now() > deadline) signalGroup(pid, 'SIGKILL');
    if (Date.now() > deadline || !signalGroup(pid, 0)) process.exit();
  }, 20);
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

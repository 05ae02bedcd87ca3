import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * @typedef {object} Ending
 * @property {number | null} code
 * @property {NodeJS.Signals | null} signal The signal that killed the child.
 * @property {NodeJS.Signals | null} interruption The signal that this process got meanwhile.
 */

/**
 * Runs a program to its end. Signals go to it, so that it can clean up first.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 * @returns {Promise<Ending>}
 */
export async function runChild(command, args, options) {
  /** @type {NodeJS.Signals | null} */
  let interruption = null;
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    interruption = signal;
    // On Windows the console tells the child itself, and `kill` would end it abruptly.
    if (process.platform !== 'win32') child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  const child = spawn(command, args, options);
  try {
    const [code, signal] = await once(child, 'exit');
    return { code, signal, interruption };
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}

/**
 * Ends this process with a child's exit code, or by its signal.
 * @param {Pick<Ending, 'code' | 'signal'>} ending
 * @returns {never}
 */
export function exitLike({ code, signal }) {
  if (!signal) process.exit(code);
  // A shell stops its loop only when the command died of the signal.
  if (process.platform !== 'win32' && SIGNALS.includes(signal)) process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

// xvfb-run passes no signal on, so tests do not run under it. This does, until its input closes.
const HOLD_DISPLAY = `
  const { DISPLAY, XAUTHORITY } = process.env;
  console.log(JSON.stringify({ DISPLAY, XAUTHORITY }));
  process.stdin.resume();`;

/** @typedef {{ env?: NodeJS.ProcessEnv, close?: () => void, problem?: string }} Display */

/**
 * The user's display or, on Linux without one, a virtual one that ends with this process.
 * @returns {Promise<Display>}
 */
export async function openDisplay() {
  if (process.platform !== 'linux' || process.env.DISPLAY) return {};
  const args = ['-a', '-s', '-screen 0 1920x1200x24', process.execPath, '--eval', HOLD_DISPLAY];
  const holder = spawn('xvfb-run', args, { stdio: ['pipe', 'pipe', 'inherit'] });
  return new Promise((resolve) => {
    holder.on('error', () => resolve({ problem: 'there is no display, and no xvfb-run' }));
    holder.on('exit', () => resolve({ problem: 'there is no display, and xvfb-run failed' }));
    createInterface(holder.stdout).once('line', (line) => {
      resolve({ env: JSON.parse(line), close: () => holder.stdin.end() });
    });
  });
}

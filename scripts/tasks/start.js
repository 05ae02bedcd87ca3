import { join } from 'node:path';
import { ensureBrowser, offerHeadlessShell } from '../setup/browser.js';
import { ensureBuilt } from '../setup/build.js';
import { ROOT } from '../setup/run.js';

/** @param {string[]} args */
export async function start(args) {
  await ensureBuilt();
  await ensureBrowser();
  await offerHeadlessShell();
  // In this process, signals and the exit code need no passing on.
  process.argv = [process.execPath, join(ROOT, 'scripts', 'reins.js'), 'open', '--demo', ...args];
  await import('../reins.js');
}

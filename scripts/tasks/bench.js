import { ensureBrowser } from '../setup/browser.js';
import { ensureBuilt } from '../setup/build.js';
import { runTool } from '../setup/run.js';

/** @param {string[]} filters Parts of the benchmarks' paths; none means all. */
export async function bench(filters) {
  await ensureBuilt();
  await ensureBrowser();
  return runTool('vitest', ['run', '--config', 'test/bench/vitest.config.ts', ...filters]);
}

import { ensureBrowser, offerHeadlessShell } from '../setup/browser.js';
import { ensureBuilt } from '../setup/build.js';
import { openDisplay } from '../setup/display.js';
import { runTool } from '../setup/run.js';
import { ensureTeamTools } from '../setup/test-tools.js';

/** @param {string[]} filters Parts of the benchmarks' paths; none means all. */
export async function bench(filters) {
  await ensureBuilt();
  await ensureBrowser();
  await offerHeadlessShell();
  const display = await openDisplay();
  const args = ['run', '--config', 'test/bench/vitest.config.ts', ...filters];
  try {
    return await runTool('vitest', args, {
      env: { ...process.env, ...display.env, REINS_TEST_WEED: (await ensureTeamTools()).weed },
    });
  } finally {
    display.close?.();
  }
}

/** @param {string[]} args For Vitest: `-t TodoMVC` takes some of the goals. */
export async function evalAuthoring(args) {
  await ensureBuilt();
  await ensureBrowser();
  await offerHeadlessShell();
  return runTool('vitest', ['run', '--config', 'test/eval/vitest.config.ts', ...args]);
}

// The entry of every npm script. Until the install is done, it can import only Node's own modules.
import { ensureSupportedNode } from './launcher/launch.js';
import { ensureBuilt } from './setup/build.js';
import { ensureInstalled } from './setup/install.js';
import { runTool, SetupError } from './setup/run.js';
import { bench, evalAuthoring } from './tasks/bench.js';
import { packageApp } from './tasks/package.js';
import { start } from './tasks/start.js';
import { soak, test, testDevice, testQuick } from './tasks/test.js';

/** @type {Record<string, (args: string[]) => Promise<boolean | void>>} */
const TASKS = {
  build: ensureBuilt,
  start,
  test,
  'test:quick': testQuick,
  'test:device': testDevice,
  soak,
  bench,
  'eval:authoring': evalAuthoring,
  package: packageApp,
  format: (args) => runTool('prettier', ['--write', ...(args.length > 0 ? args : ['.'])]),
};

await ensureSupportedNode();
const [name = '', ...args] = process.argv.slice(2);
try {
  const task = TASKS[name];
  if (!task)
    throw new SetupError(`No task "${name}". Choose from: ${Object.keys(TASKS).join(', ')}.`);
  await ensureInstalled(['build', 'start'].includes(name) ? 'build' : 'all');
  if ((await task(args)) === false) process.exitCode = 1;
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}

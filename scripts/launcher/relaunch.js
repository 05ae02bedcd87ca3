import { delimiter, dirname } from 'node:path';
import { exitLike, runChild } from './child.js';
import { cachedNode } from './node-cache.js';

/**
 * Runs this process's command on the cached Node, which also goes first on the PATH.
 * @returns {Promise<never>}
 */
export async function relaunch() {
  try {
    const node = await cachedNode();
    process.env.PATH = [dirname(node), process.env.PATH].filter(Boolean).join(delimiter);
    process.env.REINS_RELAUNCHED = '1';
    return exitLike(
      await runChild(node, [...process.execArgv, ...process.argv.slice(1)], {
        stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
      }),
    );
  } catch (error) {
    console.error(
      `Reins could not start Node 24: ${error instanceof Error ? error.message : error}`,
    );
    console.error('Install Node 22.12 or later, then try again.');
    process.exit(2);
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { exitLike, runChild } from '../launcher/child.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A failure that its message explains, with no need for a stack. */
export class SetupError extends Error {}

/**
 * For set-up's own output, since `npm pack --json` and `npx reins` run it too.
 * @type {import('node:child_process').SpawnOptions}
 */
export const TO_STDERR = { stdio: ['ignore', 2, 2] };

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * Runs a program in the checkout. An interruption ends this process too.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<boolean>} Whether it succeeded.
 */
export async function run(command, args, options) {
  const { code, interruption } = await runChild(command, args, {
    cwd: ROOT,
    stdio: 'inherit',
    ...options,
  });
  if (interruption) exitLike({ code, signal: interruption });
  return code === 0;
}

/** @type {Record<string, string>} */
const PACKAGE_OF_TOOL = { tsc: 'typescript', depcruise: 'dependency-cruiser' };

/**
 * Runs an installed package's command on this Node. Its shim in `.bin` needs a shell on Windows.
 * @param {string} tool
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function runTool(tool, args, options) {
  const folder = join(ROOT, 'node_modules', PACKAGE_OF_TOOL[tool] ?? tool);
  const { bin } = readJson(join(folder, 'package.json'));
  const script = join(folder, typeof bin === 'string' ? bin : bin[tool]);
  return run(process.execPath, [script, ...args], options);
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { npmCommand } from '../launcher/npm.js';
import { readJson, ROOT, run, SetupError, TO_STDERR } from './run.js';

/**
 * @typedef {object} Locked
 * @property {string} [version]
 * @property {boolean} [optional]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 * @property {string[]} [libc]
 */

function currentLibc() {
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return 'glibcVersionRuntime' in header ? 'glibc' : 'musl';
}

/**
 * Whether `node_modules` holds what the lockfile asks for, whoever installed it.
 * @param {string} root
 */
export function satisfiesLockfile(root) {
  // npm writes this stamp at the end of every install.
  const stamp = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(stamp)) return false;
  /** @type {Record<string, Locked>} */
  const installed = readJson(stamp).packages;
  /** @type {Record<string, Locked>} */
  const locked = readJson(join(root, 'package-lock.json')).packages;
  const hostLibc = currentLibc();

  // On an old Node, npm silently leaves out native bindings that the build cannot do without.
  /** @param {Locked} entry */
  const isBindingForHost = ({ os, cpu, libc = [hostLibc] }) =>
    os?.includes(process.platform) && cpu?.includes(process.arch) && libc.includes(hostLibc);

  return Object.entries(locked)
    .filter(([path, entry]) => path !== '' && (!entry.optional || isBindingForHost(entry)))
    .every(
      ([path, { version }]) => installed[path]?.version === version && existsSync(join(root, path)),
    );
}

export async function ensureInstalled() {
  if (satisfiesLockfile(ROOT)) return;
  console.error('Installing packages…');
  // No package needs its install script, and our own `prepare` would lead back here.
  const command = npmCommand(['ci', '--ignore-scripts', '--include=dev', '--include=optional']);
  if (!(await run(...command, TO_STDERR))) {
    throw new SetupError('The packages could not be installed. npm says why above.');
  }
}

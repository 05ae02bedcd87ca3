import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { npmCommand } from '../launcher/npm.js';
import { readJson, ROOT, run, SetupError, TO_STDERR } from './run.js';

/**
 * @typedef {object} Locked
 * @property {string} [version]
 * @property {boolean} [optional]
 * @property {boolean} [link]
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [devDependencies]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 * @property {string[]} [libc]
 */

/** @typedef {'build' | 'all'} Need The build needs nothing of the workspace `tools`. */

function currentLibc() {
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return 'glibcVersionRuntime' in header ? 'glibc' : 'musl';
}

/**
 * The paths of all that the root package depends on, however indirectly.
 * @param {Record<string, Locked>} locked
 */
function pathsForBuild(locked) {
  const paths = new Set(['']);
  for (const path of paths) {
    const { dependencies, devDependencies, optionalDependencies } = locked[path] ?? {};
    const names = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
    for (const name of names) {
      const parents = `/${path}`.split('/node_modules/').slice(1);
      const found = [...parents.map((_, up) => parents.slice(0, parents.length - up)), []]
        .map((above) => [...above, name].map((one) => `node_modules/${one}`).join('/'))
        .find((place) => place in locked);
      if (found) paths.add(found);
    }
  }
  return [...paths];
}

/**
 * Whether `node_modules` holds what the lockfile asks for, whoever installed it.
 * @param {string} root
 * @param {Need} need
 */
export function satisfiesLockfile(root, need) {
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

  return (need === 'build' ? pathsForBuild(locked) : Object.keys(locked)).every((path) => {
    const entry = locked[path] ?? {};
    const isPackage = path.includes('node_modules/') && !entry.link;
    if (!isPackage || (entry.optional && !isBindingForHost(entry))) return true;
    return installed[path]?.version === entry.version && existsSync(join(root, path));
  });
}

/** @param {Need} need */
export async function ensureInstalled(need) {
  if (satisfiesLockfile(ROOT, need)) return;
  console.error('Installing packages…');
  const scope =
    need === 'build' ? ['--workspaces=false'] : ['--workspaces', '--include-workspace-root'];
  // No package needs its install script, and our own `prepare` would lead back here.
  const flags = ['--ignore-scripts', '--include=dev', '--include=optional', ...scope];
  if (!(await run(...npmCommand(['ci', ...flags]), TO_STDERR))) {
    throw new SetupError('The packages could not be installed. npm says why above.');
  }
}

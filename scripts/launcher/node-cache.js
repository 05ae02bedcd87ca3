import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { exitLike, runChild } from './child.js';
import { npmCommand } from './npm.js';

const NODE = process.platform === 'win32' ? 'node.exe' : 'node';
// A conda environment cannot be moved into place, so a marker says that a folder is complete.
const MARKER = 'complete';

export function userCache() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** @param {string} folder */
function nodeIn(folder) {
  const places = ['conda/bin', 'conda', 'node_modules/node/bin'];
  return places.map((place) => join(folder, place, NODE)).find(existsSync);
}

/** @param {string} cache */
function findComplete(cache) {
  return readdirSync(cache)
    .filter((name) => existsSync(join(cache, name, MARKER)))
    .map((name) => nodeIn(join(cache, name)))
    .find(Boolean);
}

/**
 * @param {string} folder
 * @returns {{ source: string, command: [string, string[]] }}
 */
function prepareInstall(folder) {
  if (spawnSync('micromamba', ['--version']).error) {
    // The package's install script is what fetches the executable, and npm wants it approved.
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ allowScripts: { node: true } }));
    const flags = ['--prefix', folder, '--ignore-scripts=false', '--loglevel=error'];
    return { source: 'npm', command: npmCommand(['install', 'node@24', ...flags]) };
  }
  const flags = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const args = ['create', ...flags, '--prefix', join(folder, 'conda'), 'nodejs=24'];
  return { source: 'conda-forge', command: ['micromamba', args] };
}

/**
 * Node 24 from the user's cache, fetched on first use.
 * @returns {Promise<string>} The executable.
 */
export async function cachedNode() {
  const cache = join(userCache(), 'reins', `node-24-${process.platform}-${process.arch}`);
  mkdirSync(cache, { recursive: true });
  const cached = findComplete(cache);
  if (cached) return cached;

  const folder = mkdtempSync(join(cache, 'install-'));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  const { source, command } = prepareInstall(folder);
  console.error(
    `Reins needs Node 22.12 or later, not ${process.versions.node}: fetching Node 24 from ${source}, once, into ${cache}`,
  );
  try {
    // Standard output belongs to the command, whose caller may be parsing it.
    const { code, signal, interruption } = await runChild(...command, { stdio: ['ignore', 2, 2] });
    if (interruption) {
      discard();
      exitLike({ code, signal: interruption });
    }
    if (code !== 0)
      throw new Error(`the install from ${source} ended with ${signal ?? `code ${code}`}.`);
    const node = nodeIn(folder);
    if (!node || spawnSync(node, ['--version']).status !== 0) {
      throw new Error(`the install from ${source} gave no Node that runs here.`);
    }
    const finishedMeanwhile = findComplete(cache);
    if (finishedMeanwhile) return finishedMeanwhile;
    writeFileSync(join(folder, MARKER), '');
    return node;
  } finally {
    if (!existsSync(join(folder, MARKER))) discard();
  }
}

import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT, runTool, SetupError, TO_STDERR } from './run.js';

const SOURCES = [
  'core',
  'electron',
  'native',
  'renderer',
  'resources/icon.png',
  'resources/icon.svg',
  'scripts/exported-engine.ts',
  'scripts/notices-plugin.ts',
  'scripts/page-agent-plugin.ts',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
];
const OUTPUTS = ['out/main/cli.js', 'out/main/electron.js', 'out/preload', 'out/renderer'];
// Any build empties this folder, so the stamp cannot vouch for another build's output.
const STAMP = join(ROOT, 'out/main/.sources');

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

/**
 * A digest of the names and contents of everything that the build reads.
 * @param {string} root
 */
export function digestSources(root) {
  const hash = createHash('sha256');
  for (const file of SOURCES.flatMap((source) => filesAt(join(root, source)))) {
    const content = readFileSync(file);
    hash.update(`${relative(root, file)}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex');
}

export async function ensureBuilt() {
  const digest = digestSources(ROOT);
  const complete = existsSync(STAMP) && OUTPUTS.every((output) => existsSync(join(ROOT, output)));
  if (complete && readFileSync(STAMP, 'utf8') === digest) return;

  console.error('Building Reins…');
  rmSync(STAMP, { force: true });
  if (!(await runTool('vite', ['build', '--logLevel', 'warn'], TO_STDERR))) {
    throw new SetupError('The build failed. Its errors are above.');
  }
  writeFileSync(STAMP, digest);
}

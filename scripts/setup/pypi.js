import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userCache } from '../launcher/node-cache.js';
import { ensureFromDebian } from './debian.js';
import { run, TO_STDERR } from './run.js';

const IS_WINDOWS = process.platform === 'win32';
const PYTHON = IS_WINDOWS ? 'python' : 'python3';

/**
 * Installs Python programs into a virtual environment of their own, in the user's cache.
 * @param {string} name The environment's.
 * @param {string[]} requirements As pip takes them. A change installs afresh.
 * @returns {Promise<{ bin: string, problem: string | undefined }>} The folder of the programs,
 *   and why they are missing, if they could not be installed.
 */
export async function ensureFromPyPi(name, requirements) {
  const folder = join(userCache(), 'reins', 'pypi', name);
  const bin = join(folder, IS_WINDOWS ? 'Scripts' : 'bin');
  const [marker, wanted] = [join(folder, 'complete'), requirements.join('\n')];
  if (existsSync(marker) && readFileSync(marker, 'utf8') === wanted)
    return { bin, problem: undefined };

  const problem = await ensureFromDebian(
    'python3-venv',
    () => spawnSync(PYTHON, ['-c', 'import ensurepip']).status === 0,
  );
  if (problem) return { bin, problem };
  console.error(`Installing ${requirements.join(', ')} from PyPI…`);
  const install = ['-m', 'pip', 'install', '-q', '--disable-pip-version-check', ...requirements];
  const isInstalled =
    (await run(PYTHON, ['-m', 'venv', '--clear', folder], TO_STDERR)) &&
    (await run(join(bin, 'python'), install, TO_STDERR));
  if (!isInstalled) return { bin, problem: `pip could not install ${requirements.join(', ')}` };
  writeFileSync(marker, wanted);
  return { bin, problem: undefined };
}

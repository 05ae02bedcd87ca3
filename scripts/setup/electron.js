import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ROOT } from './run.js';

/** @param {string} text */
const lastLine = (text) => text.trim().split('\n').at(-1) ?? '';

/** @returns {string | undefined} Why Electron cannot run here, if it cannot. */
export function electronProblem() {
  // Loading the package downloads the binary if need be; another process keeps its failure quiet.
  const lookup = spawnSync(process.execPath, ['--print', 'require("electron")'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  if (lookup.status !== 0)
    return "Electron's binary could not be downloaded (`npx install-electron` shows why)";

  const executable = lastLine(lookup.stdout);
  if (!existsSync(executable)) return `there is no Electron at ${executable}`;

  const trial = spawnSync(executable, ['--version'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  if (trial.status === 0) return undefined;
  const cause =
    trial.error?.message ??
    (lastLine(trial.stderr) || `it ended with ${trial.signal ?? trial.status}`);
  return `Electron does not start: ${cause}`;
}

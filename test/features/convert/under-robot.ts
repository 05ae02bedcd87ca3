import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { ensureRobot } from '../../../scripts/setup/test-tools.js';
import { browserPath } from '../../e2e/fixtures/processes.ts';

/** The environment in which `robot` is found, with a browser for it. */
export async function robotEnv() {
  const { bin, problem } = await ensureRobot();
  if (problem) throw new Error(problem);
  const browser = process.env.REINS_BROWSER_PATH ?? (await browserPath());
  return { PATH: bin + delimiter + process.env.PATH, REINS_BROWSER_PATH: browser };
}

/** Runs Robot Framework in that folder, and gives each test's title and error, or null. */
export async function underRobot(args, { cwd, env }) {
  const { stderr } = await promisify(execFile)(
    'robot',
    ['--outputdir', 'robot-out', '--output', 'output.json', '--console', 'quiet', ...args],
    { cwd, env: { ...process.env, ...(await robotEnv()), ...env } },
  ).catch((failed) => failed);
  if (stderr.includes('[ ERROR ]')) throw new Error(stderr);
  const testsOf = ({ tests = [], suites = [] }) => [...tests, ...suites.flatMap(testsOf)];
  const { suite } = JSON.parse(readFileSync(join(cwd, 'robot-out', 'output.json'), 'utf8'));
  return testsOf(suite).map(({ name, status, message }) => ({
    title: name,
    error: status === 'PASS' ? null : message,
  }));
}

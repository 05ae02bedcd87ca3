import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, runCli as runBuiltCli } from '../../e2e/fixtures/processes.ts';

/** On GitHub, the failures that tests cause must not annotate the job. */
export const runCli = (args, { cwd, env = {} }) =>
  runBuiltCli(args, { cwd, env: { GITHUB_ACTIONS: undefined, ...env } });

export const FAKE_CONFIG = 'targets:\n  app: { platform: fake, run: { timeout: 0 } }\n';
export const flow = (...steps) =>
  `- name: t\n  steps:\n${steps.map((step) => `    - ${step}\n`).join('')}`;

export function startCli(args, cwd, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, GITHUB_ACTIONS: undefined, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output += chunk));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, output })) };
}

/** Runs `reins run --json`, and gives the manifest too. */
export async function runJson(args, options) {
  const result = await runCli(['run', '--json', ...args], options);
  expect(result.stdout, result.stderr).toMatch(/^\{.*\}\n$/);
  return { ...result, manifest: JSON.parse(result.stdout) };
}

/** A file of the project's only run. */
export function stored(project, name) {
  const [run] = readdirSync(join(project, 'runs'));
  return readFileSync(join(project, 'runs', run, name), 'utf8');
}

export function expectRefusal({ code, output }, expectedCode, ...parts) {
  for (const part of parts) expect(output).toContain(part);
  expect(output).not.toMatch(/^\s+at |node:internal/m);
  expect(code).toBe(expectedCode);
}

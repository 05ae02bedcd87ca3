// The package's entry. Each call is the command in a process of its own, which keeps its signals and its browsers apart from the caller's.
import { execFile } from 'node:child_process';
import path from 'node:path';
import type * as Public from '../../../resources/library/index.d.ts';
import { PACKAGE_ROOT } from '../../base/package-root.ts';

const BIN = path.join(PACKAGE_ROOT, 'scripts', 'reins.js');

function flagsOf(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (value === undefined || value === false) return [];
    if (value === true) return [`--${name}`];
    const values =
      key === 'var'
        ? Object.entries(value as object).map((pair) => pair.join('='))
        : [value].flat();
    return values.map((one) => `--${name}=${one as string}`);
  });
}

function call<Result>(
  command: string,
  { cwd, env, signal, ...options }: Public.Options,
  files: string[] = [],
): Promise<Result> {
  const args = [BIN, command, '--json', ...flagsOf(options), '--', ...files];
  return new Promise((resolve, reject) =>
    execFile(
      process.execPath,
      args,
      { cwd, env: { ...process.env, ...env }, signal, maxBuffer: Infinity, windowsHide: true },
      (error, stdout, stderr) => {
        // A plugin may have printed before it.
        const result = stdout.split('\n').findLast((line) => line.startsWith('{"schema":"reins.'));
        if (result) resolve(JSON.parse(result) as Result);
        else reject(new Error(stderr.trim() || error?.message, { cause: error }));
      },
    ),
  );
}

export const discover: typeof Public.discover = (options = {}) => call('discover', options);
export const plan: typeof Public.plan = (options) => call('plan', options);
export const run: typeof Public.run = ({ files, ...options } = {}) => call('run', options, files);

// Short-lived programs on this machine. They get their arguments as a list, and never meet a shell.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { displayPath } from '../../base/files.ts';
import { splitCommand } from '../../base/programs.ts';
import { UserError } from '../../base/errors.ts';
import { GuardedProcess } from '../../base/guarded-process.ts';
import { comesTrue } from './polling.ts';

const LONGEST_CALL_MS = 300_000;

export interface ToolResult {
  /** `ENOENT` when there is no such program. */
  code: number | string;
  stdout: string;
  stderr: string;
}

export function runTool(
  command: string,
  args: string[],
  { env, input }: { env?: Record<string, string>; input?: string } = {},
): Promise<ToolResult> {
  const options = {
    env: { ...process.env, ...env },
    maxBuffer: 1e8,
    timeout: LONGEST_CALL_MS,
  };
  return new Promise((resolve) => {
    const child = execFile(
      command,
      args,
      { ...options, windowsHide: true },
      (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? 'no answer') : 0, stdout, stderr }),
    );
    // A program that ends without reading says why itself.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** A tool would read such a name as an option. */
export function plainName(name: string): string {
  if (/^\w[\w.:@[\]-]*$/.test(name)) return name;
  throw new UserError(`${JSON.stringify(name)} is not the id of an app, a device or a permission.`);
}

export async function buildIfMissing(
  file: string | undefined,
  build: string | undefined,
  cwd: string,
  setting: string,
): Promise<void> {
  if (file === undefined || existsSync(file)) return;
  if (!build)
    throw new UserError(
      `There is no ${displayPath(file)}, which ${setting} names.`,
      `build it, or put the command for that in ${setting.replace(/\w+$/, 'build')}`,
    );
  const [command = '', ...args] = splitCommand(build);
  const builder = new GuardedProcess({ command, args, cwd });
  await comesTrue(Infinity, () => builder.ended !== undefined);
  await builder.stop();
  if (builder.ended !== 'exited with code 0' || !existsSync(file))
    throw new UserError(
      `\`${build}\` did not make ${displayPath(file)}: it ${builder.ended}.${builder.lastWords}`,
    );
}

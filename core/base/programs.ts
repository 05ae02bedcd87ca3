// Short-lived programs. On Windows, one that is not hidden opens a console window if Reins has none.
import { execFile, type ExecFileOptions, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { split } from 'shlex';

/** What the program prints. If it fails, the error has its `code` and `stderr`. */
export async function outputOf(
  command: string,
  args: string[],
  options: ExecFileOptions = {},
): Promise<string> {
  const run = promisify(execFile);
  return (await run(command, args, { ...options, encoding: 'utf8', windowsHide: true })).stdout;
}

/** `flag` has the program end at once, as `--version` does. */
export function isInstalled(command: string, flag: string): boolean {
  return spawnSync(command, [flag], { windowsHide: true }).status === 0;
}

/** The words of a command line. On Windows a backslash is part of a path, and escapes only `"`. */
export function splitCommand(line: string): string[] {
  if (process.platform !== 'win32') return split(line);
  return split(line.replace(/\\(?!")/g, '\0')).map((word) => word.replaceAll('\0', '\\'));
}

import { mkdir, readFile, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileError } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';

const SHIM_MARK = '@rem Written by Reins';

/** Makes `reins` start the launcher in that folder, for this user. Gives what to tell them. */
export async function putCliOnPath(
  launchers: string,
  { PATH = '', LOCALAPPDATA = '' } = process.env,
): Promise<string> {
  const isWindows = process.platform === 'win32';
  // Windows has that folder on each user's PATH, and lets only an administrator make links.
  const folder = isWindows
    ? path.join(LOCALAPPDATA, 'Microsoft', 'WindowsApps')
    : path.join(homedir(), '.local', 'bin');
  const name = isWindows ? 'reins.cmd' : 'reins';
  const [file, launcher] = [path.join(folder, name), path.join(launchers, name)];
  const present = await readlink(file).catch(() => readFile(file, 'utf8').catch(() => undefined));
  if (
    present !== undefined &&
    !present.startsWith(SHIM_MARK) &&
    !/resources.bin.reins$/i.test(present)
  )
    throw new UserError(
      `${file} is another program's, so it was left as it is.`,
      'remove it first',
    );
  try {
    await mkdir(folder, { recursive: true });
    await rm(file, { force: true });
    await (isWindows
      ? writeFile(file, `${SHIM_MARK}\r\n@"${launcher.replaceAll('%', '%%')}" %*\r\n`)
      : symlink(launcher, file));
  } catch (error) {
    throw fileError('write', file, error);
  }
  const isOnPath = PATH.split(path.delimiter).some((one) => path.resolve(one) === folder);
  return isOnPath
    ? '`reins` now works in a new terminal.'
    : `\`reins\` is now in ${folder}. Add that folder to your PATH, unless it is there already.`;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';

const LIMIT_MS = 5000;
const END = 'REINS_END_OF_ENVIRONMENT';
const TOOL_HOMES = ['ANDROID_HOME', 'ANDROID_SDK_ROOT', 'JAVA_HOME'];

/** Started from the Finder or a launcher, an app lacks what the user's profile adds, such as `npm` and `adb`. */
export async function adoptShellEnvironment(): Promise<void> {
  const { SHELL, TERM = 'dumb', PATH = '' } = process.env;
  if (process.platform === 'win32' || !SHELL || !['dumb', 'linux'].includes(TERM)) return;
  const printed = await environmentOf(SHELL);
  const valueOf = (name: string): string | undefined =>
    new RegExp(`^${name}=(.+)$`, 'm').exec(printed)?.[1];
  const folders = valueOf('PATH')?.split(':') ?? [];
  // Folders that only this process has were put there on purpose, so they stay in front.
  const own = PATH.split(':').filter((folder) => folder && !folders.includes(folder));
  process.env.PATH = [...own, ...folders].join(':');
  for (const name of TOOL_HOMES) {
    const value = valueOf(name);
    if (value) process.env[name] ??= value;
  }
}

/** Empty if the shell fails or hangs. It is interactive, as version managers are set up in `.zshrc` or `.bashrc`. */
async function environmentOf(shell: string): Promise<string> {
  const child = spawn(shell, ['-i', '-l', '-c', `echo; /usr/bin/env; echo ${END}`], {
    cwd: homedir(),
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const { promise, resolve } = Promise.withResolvers<string>();
  let printed = '';
  // A daemon that the profile starts may keep the pipe open.
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if ((printed += text).includes(`\n${END}\n`)) resolve(printed);
  });
  const limit = setTimeout(() => {
    resolve('');
    if (child.pid && (child.exitCode ?? child.signalCode) === null)
      process.kill(-child.pid, 'SIGKILL');
  }, LIMIT_MS);
  const ended = once(child, 'close').then(
    () => '',
    () => '',
  );
  return Promise.race([promise, ended]).finally(() => clearTimeout(limit));
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UserError } from '../../element/errors.ts';
import type { GitSource } from '../../studio/contract/team.ts';

const FETCH_LIMIT_MS = 10 * 60_000;

/** Checks the ref out into an empty folder, and gives its commit. */
export async function checkOut({ url, ref = 'HEAD' }: GitSource, folder: string): Promise<string> {
  if (URL.parse(url)?.password)
    throw new UserError(
      'The address holds a password, which viewers would see.',
      "give the server's Git a credential helper or a key",
    );
  // A local path would read the server's own disk, and other transports run commands.
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'https:http:ssh', GIT_TERMINAL_PROMPT: '0' };
  const git = async (...args: string[]): Promise<string> => {
    const { stdout } = await promisify(execFile)('git', args, {
      cwd: folder,
      env,
      timeout: FETCH_LIMIT_MS,
    }).catch((error: unknown) => {
      const { stderr, message } = error as { stderr?: string; message: string };
      throw new UserError(
        `Git could not fetch ${ref} of ${url}: ${(stderr || message).trim().split('\n')[0]}`,
      );
    });
    return stdout.trim();
  };
  await git('init', '--quiet');
  await git('fetch', '--quiet', '--depth=1', '--', url, ref);
  await git('checkout', '--quiet', 'FETCH_HEAD');
  return git('rev-parse', 'HEAD');
}

import { UserError } from './errors.ts';
import { outputOf } from './programs.ts';

const FETCH_LIMIT_MS = 10 * 60_000;

/** Checks the ref out into the folder, and gives its commit. Offline, it must have been fetched there before. */
export async function checkOut(
  { url, ref = 'HEAD', isOffline }: { url: string; ref?: string; isOffline?: boolean },
  folder: string,
): Promise<string> {
  if (URL.parse(url)?.password)
    throw new UserError(
      'The address holds a password, which others would see.',
      'give Git a credential helper or a key',
    );
  // A local path would read the server's own disk, and other transports run commands.
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'https:http:ssh', GIT_TERMINAL_PROMPT: '0' };
  const git = async (...args: string[]): Promise<string> => {
    const stdout = await outputOf('git', args, {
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
  if (isOffline)
    await git('cat-file', '-e', ref).catch(() => {
      throw new UserError(
        `${ref} of ${url} has not been fetched here.`,
        'once without --config-offline',
      );
    });
  else await git('fetch', '--quiet', '--depth=1', '--', url, ref);
  await git('checkout', '--quiet', '--force', isOffline ? ref : 'FETCH_HEAD');
  return git('rev-parse', 'HEAD');
}

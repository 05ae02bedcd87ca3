import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from './errors.ts';
import { outputOf } from './programs.ts';

const FETCH_LIMIT_MS = 10 * 60_000;

/** CI services check a commit out, and name its branch in one of these. */
// prettier-ignore
const BRANCH_VARIABLES = ['GITHUB_HEAD_REF', 'GITHUB_REF_NAME', 'CI_COMMIT_REF_NAME', 'BUILDKITE_BRANCH', 'CIRCLE_BRANCH', 'BRANCH_NAME'];
export const USUAL_MAIN_BRANCHES = ['main', 'master'];

export interface GitState {
  gitRevision?: string;
  gitBranch?: string;
  gitMainBranch?: string;
}

interface Remote {
  url: string;
  ref?: string;
}

/** Empty outside a repository. */
export async function gitStateOf(cwd: string, env = process.env): Promise<GitState> {
  const parse = (...names: string[]): Promise<string[]> =>
    outputOf('git', ['rev-parse', ...names], { cwd }).then(
      (stdout) => stdout.trim().split('\n'),
      () => [],
    );
  const [gitRevision, head] = await parse('HEAD', '--abbrev-ref', 'HEAD');
  if (!gitRevision) return {};
  const gitBranch =
    head === 'HEAD' ? BRANCH_VARIABLES.map((name) => env[name]).find(Boolean) : head;
  const main =
    env.CI_DEFAULT_BRANCH ??
    (await parse('--abbrev-ref', 'origin/HEAD'))[0]?.replace('origin/', '');
  const gitMainBranch = USUAL_MAIN_BRANCHES.includes(main ?? '') ? undefined : main;
  return { gitRevision, gitBranch, gitMainBranch };
}

function gitIn(
  folder: string,
  { url, ref = 'HEAD' }: Remote,
): (...args: string[]) => Promise<string> {
  if (URL.parse(url)?.password)
    throw new UserError(
      'The address holds a password, which others would see.',
      'give Git a credential helper or a key',
    );
  // A local path would read the server's own disk, and other transports run commands.
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'https:http:ssh', GIT_TERMINAL_PROMPT: '0' };
  return async (...args: string[]): Promise<string> => {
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
}

/** The branch that `checkOut` has fetched, unless that was a tag or a commit. */
export async function fetchedBranch(remote: Remote, folder: string): Promise<string | undefined> {
  const isDefault = (remote.ref ?? 'HEAD') === 'HEAD';
  const text = isDefault
    ? await gitIn(folder, remote)('ls-remote', '--symref', '--', remote.url, 'HEAD')
    : await readFile(path.join(folder, '.git', 'FETCH_HEAD'), 'utf8');
  return /(?:^ref: refs\/heads\/|\tbranch ')([^\s']+)/.exec(text)?.[1];
}

/** Checks the ref out into the folder, and gives its commit. Offline, it must have been fetched there before. */
export async function checkOut(
  { url, ref = 'HEAD', isOffline }: Remote & { isOffline?: boolean },
  folder: string,
): Promise<string> {
  const git = gitIn(folder, { url, ref });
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

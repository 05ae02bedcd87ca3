// `--config git+URL#ref:folder`: a project that is run from a checkout of its own.
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../base/errors.ts';
import { CONFIG_NAME, configIn } from './config/find-config.ts';
import { checkOut } from '../base/git.ts';

const ADDRESS = /^git\+([^#]+)(?:#([^:]*)(?::(.*))?)?$/;
const COMMIT = /^([\da-f]{40}|[\da-f]{64})$/i;
const FORM = '--config git+https://example.com/team/tests.git#<commit>';

export interface GitConfigOptions {
  config?: string;
  requirePinnedConfig?: boolean;
  configOffline?: boolean;
}

/** Nothing for a config that is a local file. */
export async function fetchConfig({
  config = '',
  requirePinnedConfig,
  configOffline,
}: GitConfigOptions): Promise<
  | { config: string; configSource: Record<'host' | 'owner' | 'repo' | 'ref' | 'sha', string> }
  | undefined
> {
  const [, url, named, folder = ''] = ADDRESS.exec(config) ?? [];
  const ref = named || 'HEAD';
  if ((requirePinnedConfig || configOffline) && !COMMIT.test(ref))
    throw new UserError(
      `${configOffline ? '--config-offline' : '--require-pinned-config'} needs a config from Git at a whole commit SHA.`,
      FORM,
    );
  if (url === undefined) return undefined;
  const address = URL.parse(url);
  if (!address) throw new UserError(`${url} is no address of a repository.`, FORM);

  // One folder for all commits, so that the history in it goes on.
  const name = createHash('sha256').update(url).digest('hex').slice(0, 16);
  const checkout = path.resolve('.reins', 'git', name);
  await mkdir(checkout, { recursive: true });
  const sha = await checkOut({ url, ref, isOffline: configOffline }, checkout);
  const found = configIn(path.join(checkout, folder));
  if (!found)
    throw new UserError(
      `${ref} of ${url} has no ${path.posix.join(folder, CONFIG_NAME)}.`,
      'name its folder after the ref, as in #main:e2e',
    );
  const { dir: owner, base } = path.posix.parse(address.pathname.slice(1));
  const repo = base.replace(/\.git$/, '');
  return { config: found, configSource: { host: address.host, owner, repo, ref, sha } };
}

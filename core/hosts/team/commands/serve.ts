import { once } from 'node:events';
import path from 'node:path';
import { requireAddress } from '../../../project/config/address.ts';
import { UserError } from '../../../base/errors.ts';
import type { GitHubApp } from '../access/github.ts';
import { checkExposure, startServer, type ServerSettings } from '../server.ts';
import { FolderStorage } from '../storage/folder.ts';
import { S3Storage } from '../../../services/storage/s3.ts';
import { keptSecret, startPostgres, trialFolder } from '../trial.ts';
import { say, tell, warn } from '../../../services/terminal/output.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';

export interface ServeOptions {
  trial?: boolean;
  data?: string;
  database?: string;
  storage?: string;
  evidenceStore?: string;
  host: string;
  port: number;
  publicUrl?: string[];
  token?: string;
  githubClientId?: string;
  githubUrl: string;
  adminTeams?: string[];
  maxConcurrentRuns: number;
  maxRunsPerOrg: number;
  maxRunsPerUser: number;
  lease: number;
}

type Homes = Pick<ServerSettings, 'database' | 'storage' | 'secretKey'> & {
  stop?: () => Promise<void>;
};

function githubOf({
  githubClientId: clientId,
  githubUrl,
  adminTeams,
}: ServeOptions): GitHubApp | undefined {
  const clientSecret = process.env.REINS_GITHUB_CLIENT_SECRET;
  if (!clientId) return undefined;
  if (!clientSecret)
    throw new UserError('--github-client-id needs REINS_GITHUB_CLIENT_SECRET in the environment.');
  if (!adminTeams?.length || adminTeams.some((team) => !team.includes('/')))
    throw new UserError(
      'With GitHub, only the members of --admin-teams can set the server up.',
      '--admin-teams my-org/my-team',
    );
  return { clientId, clientSecret, url: requireAddress(githubUrl), adminTeams };
}

async function homesOf({ trial, data, database, storage }: ServeOptions): Promise<Homes> {
  if (trial) {
    const folder = path.resolve(data ?? trialFolder());
    const secretKey = await keptSecret(path.join(folder, 'secret-key'));
    const { url, stop } = await startPostgres(folder, tell);
    tell(`The trial's data is in ${folder}`);
    return {
      database: url,
      storage: new FolderStorage(path.join(folder, 'storage'), secretKey),
      secretKey,
      stop,
    };
  }
  if (!database || !storage)
    throw new UserError('A server needs --database and --storage.', '--trial, which needs neither');
  const bucket = new S3Storage(storage);
  await bucket.check();
  return { database, storage: bucket, secretKey: process.env.REINS_SECRET_KEY };
}

export async function serve(options: ServeOptions): Promise<void> {
  const retentionDays = Number(process.env.REINS_RUN_RETENTION_DAYS?.trim() || 30);
  if (!(retentionDays >= 0))
    throw new UserError('REINS_RUN_RETENTION_DAYS must be a number of days, or 0.');
  const settings = {
    host: options.host,
    port: options.port,
    token: options.token || undefined,
    github: githubOf(options),
    publicUrls: (options.publicUrl ?? []).map(requireAddress),
    evidenceStore:
      options.evidenceStore === undefined ? undefined : new S3Storage(options.evidenceStore),
    leaseSeconds: options.lease,
    caps: {
      server: options.maxConcurrentRuns,
      org: options.maxRunsPerOrg,
      user: options.maxRunsPerUser,
    },
    retentionDays,
    warn,
  };
  checkExposure(settings);
  const signal = cancelOnSignals();
  const homes = await homesOf(options);
  try {
    const server = await startServer({ ...settings, ...homes });
    say(`Reins server: ${server.url}`);
    tell(
      `Start a worker with \`reins worker --server ${server.url}\`, then \`reins run --server ${server.url}\` in a project.`,
    );
    if (!signal.aborted) await once(signal, 'abort');
    await server.close();
  } finally {
    await homes.stop?.();
  }
}

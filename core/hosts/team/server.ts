import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, UserError } from '../../base/errors.ts';
import { listen, portRefusal } from '../../base/http-server.ts';
import { Accounts, type AuthSettings } from './access/accounts.ts';
import { ensureFirstOrg } from './access/orgs.ts';
import { Database } from './database.ts';
import { purgeExpired } from './history/shared-runs.ts';
import { teamApp } from './http.ts';
import { Board } from './jobs/board.ts';
import { Dispatcher, type Limits } from './jobs/dispatcher.ts';
import { FolderCache } from './storage/folder-cache.ts';
import type { Stores } from './stores.ts';

const SWEEP_MS = 2000;
const TIMEOUTS = { keepAliveTimeout: 65_000, requestTimeout: 3_600_000 };
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

export interface ServerSettings
  extends AuthSettings, Limits, Pick<Stores, 'storage' | 'evidenceStore' | 'secretKey' | 'warn'> {
  database: string;
  host: string;
  port: number;
  publicUrls: string[];
  retentionDays: number;
}

export function checkExposure({
  host,
  token,
  github,
  publicUrls,
}: Pick<ServerSettings, 'host' | 'token' | 'github' | 'publicUrls'>): void {
  if (!token && !github && (!LOOPBACK.test(host) || publicUrls.length > 0))
    throw new UserError(
      'A server that others can reach needs a sign-in.',
      '--token, or REINS_TOKEN',
    );
}

export async function startServer(
  settings: ServerSettings,
): Promise<{ url: string; close(): Promise<void> }> {
  const { host, port, publicUrls, github, warn } = settings;
  checkExposure(settings);
  const database = await Database.open(settings.database);
  const stores: Stores = { ...settings, database, sql: database.sql, cache: new FolderCache() };
  const accounts = new Accounts(database, settings);
  await ensureFirstOrg(database.sql);
  const dispatcher = await Dispatcher.start(stores, settings);
  const origins = publicUrls.map((url) => new URL(url).origin);
  const board = new Board(stores, settings.leaseSeconds);
  const app = teamApp({ stores, accounts, dispatcher, board, origins }, github);
  const closing = new AbortController();
  const tidying = (async () => {
    while (await delay(SWEEP_MS, true, closing).catch(() => false)) {
      await dispatcher.sweep();
      await purgeExpired(stores, settings.retentionDays).catch((error: unknown) =>
        warn(`The trash was not emptied: ${messageOf(error)}`),
      );
    }
  })();
  const stop = async (): Promise<void> => {
    closing.abort();
    await Promise.all([tidying, dispatcher.stop()]);
    await Promise.all([database.close(), stores.cache.close()]);
  };
  const { originAt, close } = await listen(app, host, port, TIMEOUTS).catch(
    async (error: unknown) => {
      await stop();
      throw portRefusal(error, port);
    },
  );
  // The port is known only now.
  const names = [...(/^(0\.0\.0\.0|::)$/.test(host) ? [] : [host]), '127.0.0.1', 'localhost'];
  origins.push(...names.map(originAt));
  return { url: `${origins[0]}/`, close: () => (close(), stop()) };
}

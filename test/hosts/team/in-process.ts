import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { loadProject } from '../../../core/project/project.ts';
import { Connection } from '../../../core/hosts/team/client/connection.ts';
import { sendProject } from '../../../core/hosts/team/client/send-project.ts';
import { startServer } from '../../../core/hosts/team/server.ts';
import { FolderStorage } from '../../../core/hosts/team/storage/folder.ts';
import { Worker } from '../../../core/hosts/team/worker/worker.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

export const TOKEN = 'shared-token-5531';
export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 100 });

/** A server for one test, with its evidence in a folder. */
export async function serveTeam(cluster, settings = {}) {
  const [warnings, folder, database] = [[], tempFolder({}), await cluster.create()];
  const server = await startServer({
    ...{
      database,
      host: '127.0.0.1',
      port: 0,
      publicUrls: [],
      token: TOKEN,
      secretKey: 'key',
      retentionDays: 30,
      leaseSeconds: 120,
    },
    caps: { server: 0, org: 0, user: 0 },
    storage: new FolderStorage(folder, 'key'),
    warn: (message) => warnings.push(message),
    ...settings,
  });
  onTestFinished(() => server.close());
  const connect = (token = TOKEN, org = undefined) =>
    new Connection({ urls: [server.url], token, org, patienceSeconds: 0, warn() {} });
  const connection = connect();
  return { url: server.url, api: connection.api, connection, connect, warnings, folder, database };
}

export async function sendFiles(connection, files) {
  return sendProject(
    connection,
    await loadProject(join(tempFolder(files), 'reins.config.yaml')),
    () => {},
  );
}

export async function submit(connection, files, more = {}) {
  const uuid = randomUUID();
  await connection.api.jobs.submit({
    uuid,
    project: 'shop',
    files: files && (await sendFiles(connection, files)),
    ...more,
  });
  return uuid;
}

export function startWorker(connection, settings = {}) {
  const stop = new AbortController();
  const defaults = {
    id: 'w',
    capabilities: ['platform:fake', 'platform:api'],
    allowsCommands: false,
    pollSeconds: 0.05,
    heartbeatSeconds: 1,
    tell() {},
  };
  const working = new Worker(connection, { ...defaults, ...settings }).work(stop.signal);
  const end = () => (stop.abort(), working);
  onTestFinished(end);
  return end;
}

export const finished = async (api, uuid) => (await until(() => api.runs.get({ uuid }))).manifest;

import type { Database } from './database.ts';
import type { Sql } from './sql.ts';
import type { FolderCache } from './storage/folder-cache.ts';
import type { Storage } from '../../services/storage/storage.ts';

/** Where a server keeps things. Several servers may share all but the cache. */
export interface Stores {
  database: Database;
  sql: Sql;
  storage: Storage;
  /** A second place, to which finished runs are copied. */
  evidenceStore?: Storage;
  cache: FolderCache;
  secretKey?: string;
  warn: (message: string) => void;
}

export async function audit(
  { sql }: Stores,
  org: string,
  login: string,
  action: string,
  subject: string,
): Promise<void> {
  await sql(
    'INSERT INTO reins.audit VALUES (DEFAULT, $1, reins.epoch(), $2, $3, $4)',
    org,
    login,
    action,
    subject,
  );
}

/** People know a run by its id, which it has once it is finished. */
export async function auditRun(
  stores: Stores,
  org: string,
  login: string,
  action: string,
  uuid: string,
): Promise<void> {
  const [run] = await stores.sql<{ runId: string }>(
    'SELECT run_id AS "runId" FROM reins.runs WHERE (org, uuid) = ($1, $2)',
    org,
    uuid,
  );
  await audit(stores, org, login, action, run ? `${run.runId} (${uuid})` : uuid);
}

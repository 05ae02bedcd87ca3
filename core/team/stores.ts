import type { Database, Sql } from './database.ts';
import type { FolderCache } from './storage/folder-cache.ts';
import type { Storage } from './storage/storage.ts';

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

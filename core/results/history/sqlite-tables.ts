import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { Kysely, sql, SqliteDialect } from 'kysely';
import { portablePath } from '../../base/files.ts';
import type { Schema, Tables } from './tables.ts';

export function tablesIn(database: Database, root: string): Tables {
  const db = new Kysely<Schema>({ dialect: new SqliteDialect({ database }) });
  return {
    db,
    owner: {},
    runs: sql<never>`(SELECT *, summary ->> 'target' AS target, NULL AS trashed_at,
      (SELECT packed FROM manifests WHERE run = id) AS packed FROM runs)`.as('runs'),
    async insertRun({ packed, ...run }) {
      // The summary has the target.
      const { id } = await db
        .insertInto('runs')
        .values({ ...run, ...{ target: undefined } })
        .returning('id')
        .executeTakeFirstOrThrow();
      database.prepare('INSERT INTO manifests VALUES (?, ?)').run(id, packed);
      return { id };
    },
    identify: (key) => key,
    json: JSON.stringify,
    // From the project's folder, so that a project can be moved.
    relative: (directory) => portablePath(root, directory),
    resolve: (directory) => path.resolve(root, directory),
    exclusively: (work) => inTransaction(database, 'IMMEDIATE', work),
  };
}

/** Kysely's own cannot take the write lock at its start. */
export async function inTransaction<Answer>(
  database: Database,
  kind: 'DEFERRED' | 'IMMEDIATE',
  work: () => Promise<Answer>,
): Promise<Answer> {
  database.exec(`BEGIN ${kind}`);
  try {
    const answer = await work();
    database.exec('COMMIT');
    return answer;
  } finally {
    if (database.inTransaction) database.exec('ROLLBACK');
  }
}

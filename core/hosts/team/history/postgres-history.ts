import { hash } from 'node:crypto';
import { Kysely, PostgresDialect, type PostgresPool } from 'kysely';
import { storable } from '../../../results/history/packing.ts';
import { SqlHistory } from '../../../results/history/sql-history.ts';
import type { Run, Schema, Tables } from '../../../results/history/tables.ts';
import { type Database, json, lock, type Sql } from '../database.ts';

type WithOrgs = { runs: Run & { org: string; trashed_at: number | null } };

/** An org's tables. To write, `sql` must be a transaction. */
export function tablesOf(sql: Sql, org: string): Tables {
  const connection = {
    query: (text: string, values: unknown[]) => sql.db.executeSql(text, values.map(storable)),
    release() {},
  };
  const pool = { connect: async () => connection } as unknown as PostgresPool;
  const db = new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) }).withSchema('reins');
  const shared = db as unknown as Kysely<WithOrgs>;
  return {
    db,
    owner: { org },
    runs: shared.selectFrom('runs').selectAll().where('org', '=', org).as('runs'),
    insertRun: (run) =>
      db
        .insertInto('runs')
        .values({ ...{ org }, ...run })
        .returning('id')
        .executeTakeFirstOrThrow(),
    // Short enough for an index, however long its parts are.
    identify: (key) => ({
      identity: hash('sha256', JSON.stringify(Object.values(key)), 'base64url').slice(0, 22),
    }),
    json,
    relative: (directory) => directory,
    resolve: (directory) => directory,
    exclusively: (work) => lock(sql, `history ${org}`).then(work),
  };
}

/** The history of one org. */
export class PostgresHistory extends SqlHistory {
  readonly #database: Database;
  readonly #org: string;

  constructor(database: Database, org: string) {
    super();
    this.#database = database;
    this.#org = org;
  }

  /** The database is the server's. */
  async close(): Promise<void> {}

  protected use<Answer>(
    access: 'read' | 'write',
    work: (tables: Tables) => Promise<Answer>,
  ): Promise<Answer> {
    const ask = (sql: Sql): Promise<Answer> => work(tablesOf(sql, this.#org));
    return access === 'read' ? ask(this.#database.sql) : this.#database.transaction(ask);
  }
}

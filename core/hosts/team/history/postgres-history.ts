import type { Kysely } from 'kysely';
import { SqlHistory } from '../../../results/history/sql-history.ts';
import type { Run, Tables } from '../../../results/history/tables.ts';
import { type Database, json, lock } from '../database.ts';
import type { Sql } from '../sql.ts';
import { identityOf } from './identity.ts';
import { kyselyOn } from './kysely.ts';

/** One project of one org. */
export interface Home {
  org: string;
  project: string;
}

type WithHomes = { runs: Run & Home & { trashed_at: number | null } };

/** A project's tables. To write, `sql` must be a transaction. */
export function tablesOf(sql: Sql, { org, project }: Home): Tables {
  const [owner, db] = [{ org, project }, kyselyOn(sql)];
  const shared = db as unknown as Kysely<WithHomes>;
  return {
    db,
    owner,
    runs: shared
      .selectFrom('runs')
      .selectAll()
      .where((eb) => eb.and(owner))
      .as('runs'),
    insertRun: (run) =>
      db
        .insertInto('runs')
        .values({ ...owner, ...run })
        .returning('id')
        .executeTakeFirstOrThrow(),
    identify: (key) => ({ identity: identityOf(key) }),
    json,
    relative: (directory) => directory,
    resolve: (directory) => directory,
    exclusively: (work) => lock(sql, `history ${org}/${project}`).then(work),
  };
}

/** The history of one project. */
export class PostgresHistory extends SqlHistory {
  readonly #database: Database;
  readonly home: Home;

  constructor(database: Database, home: Home) {
    super();
    this.#database = database;
    this.home = home;
  }

  /** The database is the server's. */
  async close(): Promise<void> {}

  protected use<Answer>(
    access: 'read' | 'write',
    work: (tables: Tables) => Promise<Answer>,
  ): Promise<Answer> {
    const ask = (sql: Sql): Promise<Answer> => work(tablesOf(sql, this.home));
    return access === 'read' ? ask(this.#database.sql) : this.#database.transaction(ask);
  }
}

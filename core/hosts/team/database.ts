import pg from 'pg';
import { messageOf, UserError } from '../../base/errors.ts';
import { storable } from '../../results/history/packing.ts';
import { MIGRATIONS } from './migrations.ts';
import type { Sql } from './sql.ts';

const CONNECTIONS = 16;
const CONNECT_LIMIT_MS = 10_000;

export function json(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => storable(item));
}

function sqlOn(client: Pick<pg.Pool, 'query'>): Sql {
  const sql = async <Row>(text: string, ...values: unknown[]): Promise<Row[]> =>
    (await client.query(text, values.map(storable))).rows as Row[];
  return Object.assign(sql, {
    db: { executeSql: (text: string, values?: unknown[]) => client.query(text, values) },
  });
}

export class Database {
  readonly sql: Sql;
  readonly #pool: pg.Pool;

  private constructor(url: string) {
    const { INT8, NUMERIC } = pg.types.builtins;
    const types = {
      getTypeParser: (id: typeof INT8): unknown =>
        id === INT8 || id === NUMERIC ? Number : pg.types.getTypeParser(id),
    };
    this.#pool = new pg.Pool({
      connectionString: url,
      max: CONNECTIONS,
      connectionTimeoutMillis: CONNECT_LIMIT_MS,
      types,
    });
    // A connection that breaks is dropped, and the query on it fails by itself.
    this.#pool
      .on('error', () => undefined)
      .on('connect', (client) => client.on('error', () => undefined));
    this.sql = sqlOn(this.#pool);
  }

  static async open(url: string): Promise<Database> {
    const database = new Database(url);
    await database
      .whileAlone(() => database.transaction(migrate))
      .catch(async (error: unknown) => {
        await database.close();
        const reason = messageOf(error) || (error as { code?: string }).code;
        throw error instanceof UserError
          ? error
          : new UserError(`The database cannot be used: ${reason}.`, 'check --database');
      });
    return database;
  }

  async transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const client = await this.#pool.connect();
    try {
      await client.query('BEGIN');
      const result = await work(sqlOn(client));
      await client.query('COMMIT');
      client.release();
      return result;
    } catch (error) {
      // Ending the connection rolls back, whatever state it is in.
      client.release(true);
      throw error;
    }
  }

  /** For work on the schema, which two servers may start on at once. */
  whileAlone<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.transaction((sql) => lock(sql, 'schema').then(work));
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}

/** Until the transaction ends, no other server gets past the same name. */
export async function lock(sql: Sql, name: string): Promise<void> {
  await sql('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', name);
}

async function migrate(sql: Sql): Promise<void> {
  await sql('CREATE SCHEMA IF NOT EXISTS reins');
  await sql('CREATE TABLE IF NOT EXISTS reins.migrations (number int PRIMARY KEY)');
  const { length: applied } = await sql('SELECT FROM reins.migrations');
  if (applied > MIGRATIONS.length)
    throw new UserError('The database was written by a newer Reins.', 'upgrade Reins');
  for (const [number, statements] of [...MIGRATIONS.entries()].slice(applied)) {
    await (typeof statements === 'string' ? sql.db.executeSql(statements) : statements(sql));
    await sql('INSERT INTO reins.migrations VALUES ($1)', number);
  }
}

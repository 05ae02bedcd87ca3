import { Kysely, PostgresDialect, type PostgresPool } from 'kysely';
import { storable } from '../../../results/history/packing.ts';
import type { Schema } from '../../../results/history/tables.ts';
import type { Sql } from '../sql.ts';

/** The tables of all projects. */
export function kyselyOn(sql: Sql): Kysely<Schema> {
  const connection = {
    query: (text: string, values: unknown[]) => sql.db.executeSql(text, values.map(storable)),
    release() {},
  };
  const pool = { connect: async () => connection } as unknown as PostgresPool;
  return new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) }).withSchema('reins');
}

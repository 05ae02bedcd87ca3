// Writes many rows in few statements, as each is a round trip to PostgreSQL.
import { sql } from 'kysely';
import type { Schema, Tables } from './tables.ts';

/** SQLite takes 32,766 values in a statement. */
const ROWS_AT_ONCE = 1000;

type Values = Record<string, unknown>;

export async function inBatches<Item, Row>(
  items: Item[],
  run: (batch: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (let at = 0; at < items.length; at += ROWS_AT_ONCE)
    rows.push(...(await run(items.slice(at, at + ROWS_AT_ONCE))));
  return rows;
}

/**
 * Rows of one key become one, with each other and with the stored row: `counters` add up, and the
 * other values are those of the row that started last, or else of the last one.
 */
export async function upsert<Table extends keyof Schema>(
  { db }: Tables,
  table: Table,
  rows: [key: object, values: { [Column in keyof Schema[Table]]?: unknown }][],
  counters: (keyof Schema[Table] & string)[] = [],
): Promise<void> {
  if (!rows[0]) return;
  const [key, values] = rows[0];
  // PostgreSQL lets a statement change a row only once.
  const merged = new Map<string, Values>();
  for (const [key, values] of rows as [object, Values][]) {
    const old = merged.get(JSON.stringify(key));
    const row = { ...key, ...(Number(old?.started_at) > Number(values.started_at) ? old : values) };
    for (const name of counters) row[name] = Number(old?.[name] ?? 0) + Number(values[name]);
    merged.set(JSON.stringify(key), row);
  }
  const both = (name: string) => [sql.ref(`${table}.${name}`), sql.ref(`excluded.${name}`)];
  const isOlder = 'started_at' in values ? sql.join(both('started_at'), sql` > `) : sql`false`;
  const changes = Object.keys(values).map((name) => {
    const [stored, given] = both(name);
    return (counters as string[]).includes(name)
      ? [name, sql`${stored} + ${given}`]
      : [name, sql`CASE WHEN ${isOlder} THEN ${stored} ELSE ${given} END`];
  });
  await inBatches([...merged.values()], (batch) =>
    db
      .insertInto(table)
      .values(batch as never)
      .onConflict((conflict) =>
        conflict
          .columns(Object.keys(key) as never)
          .doUpdateSet(Object.fromEntries(changes) as never),
      )
      .execute(),
  );
}

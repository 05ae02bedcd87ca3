export interface Sql {
  <Row = Record<string, unknown>>(text: string, ...values: unknown[]): Promise<Row[]>;
  /** The same connection, as pg-boss takes it. */
  db: { executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> };
}

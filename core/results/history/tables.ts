import type { AliasedExpression, Generated, Kysely, Selectable } from 'kysely';

type Text<Name extends string> = Record<Name, string>;
/** A flag is written as 0 or 1, which both databases take. PostgreSQL gives it back as a boolean. */
type Numbers<Name extends string> = Record<Name, number>;
type Packed = { packed: Buffer };

/** The columns that SQLite and PostgreSQL have in common. Their migrations say what each table is for. */
export interface Schema {
  runs: Text<'uuid' | 'run_id' | 'directory' | 'kind' | 'backend' | 'source_name' | 'summary'> &
    Numbers<'ok' | 'started_at' | 'without_result'> & { id: Generated<number> };
  attempts: Text<'sid' | 'key'> &
    Numbers<'run' | 'position' | 'started_at' | 'has_run' | 'is_last'> &
    Packed;
  series: Text<'target' | 'key' | 'scenario_hash' | 'engine' | 'scenario' | 'file'> &
    Numbers<'runs' | 'passed' | 'seconds' | 'last_run_at'> &
    Record<'newest_passing' | 'newest_failing', string | null> & { id: Generated<number> };
  results: Text<'sid'> & Numbers<'series' | 'started_at' | 'run' | 'passed' | 'seconds'>;
  failures: Text<'subject' | 'name' | 'reason' | 'sid'> &
    Numbers<'series' | 'count' | 'started_at'>;
  days: Text<'day'> & Numbers<'passed' | 'failed' | 'seconds'>;
  last_verdicts: Text<'target' | 'key'> & Numbers<'started_at' | 'passed'>;
  fingerprints: Numbers<'started_at' | 'run'> & Packed & { picture: string | null };
  checks: Text<'target' | 'key' | 'json'>;
}

export type Run = Selectable<Schema['runs']> & Packed & { target: string };

/** One history's tables, and all in which the two databases keep them differently. */
export interface Tables {
  db: Kysely<Schema>;
  /** The columns that mark a row as this history's, where several share a table. */
  owner: { org?: string; project?: string };
  /** Of this history alone. */
  runs: AliasedExpression<Run & { trashed_at: number | null }, 'runs'>;
  insertRun(run: Omit<Run, 'id'>): Promise<{ id: number }>;
  /** The columns by which a unique index knows a key that may be long. */
  identify: (key: object) => object;
  json: (value: unknown) => string;
  /** A run's folder as it is stored, and back. */
  relative: (directory: string) => string;
  resolve: (directory: string) => string;
  /** All of the work or nothing, with no other writer meanwhile. */
  exclusively(work: () => Promise<void>): Promise<void>;
}

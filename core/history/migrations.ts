import type { Database } from 'better-sqlite3';
import { UserError } from '../element/errors.ts';

/** The database's `user_version` counts how many of these it has had. Add to the end; change none. */
const MIGRATIONS = [
  `CREATE TABLE runs (
    uuid TEXT PRIMARY KEY,
    directory TEXT NOT NULL,
    kind TEXT NOT NULL,
    started_at REAL NOT NULL,
    summary TEXT NOT NULL,
    manifest TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_time ON runs (started_at);

  CREATE TABLE verdicts (
    run_uuid TEXT NOT NULL REFERENCES runs (uuid) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    scenario_hash TEXT,
    status TEXT NOT NULL,
    duration_s REAL,
    PRIMARY KEY (run_uuid, position)
  ) STRICT;
  CREATE INDEX verdicts_by_scenario ON verdicts (target, key);`,
];

export function migrate(database: Database): void {
  // The Studio and a CLI may both get here first, so the version is read under the write lock.
  const upgrade = database.transaction(() => {
    const applied = database.pragma('user_version', { simple: true }) as number;
    if (applied > MIGRATIONS.length) {
      throw new UserError('The history was written by a newer Reins.', 'upgrade Reins');
    }
    for (const statements of MIGRATIONS.slice(applied)) database.exec(statements);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  upgrade.immediate();
}

import type { Database } from 'better-sqlite3';
import { UserError } from '../../base/errors.ts';

/** The database's `user_version` counts how many of these it has had. Add to the end; change none. */
const MIGRATIONS = [
  `CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    run_id TEXT NOT NULL,
    directory TEXT NOT NULL,
    kind TEXT NOT NULL,
    backend TEXT NOT NULL,
    source_name TEXT NOT NULL,
    ok INTEGER NOT NULL,
    started_at REAL NOT NULL,
    without_result INTEGER NOT NULL,
    summary TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_time ON runs (started_at);
  CREATE INDEX runs_by_source ON runs (kind, source_name, started_at);

  -- Apart from the runs, so that listing those reads few pages. Their scenarios are the attempts.
  CREATE TABLE manifests (
    run INTEGER PRIMARY KEY REFERENCES runs,
    packed BLOB NOT NULL
  ) STRICT;

  -- One by one, so that reading a scenario costs the same in a run of any size.
  CREATE TABLE attempts (
    run INTEGER NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    sid TEXT NOT NULL,
    key TEXT NOT NULL,
    started_at REAL NOT NULL,
    has_run INTEGER NOT NULL,
    is_last INTEGER NOT NULL,
    packed BLOB NOT NULL
  ) STRICT;
  CREATE INDEX attempts_by_sid ON attempts (run, sid);
  CREATE INDEX attempts_by_time ON attempts (run, has_run, started_at, position, key);

  CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    scenario_hash TEXT NOT NULL,
    engine TEXT NOT NULL,
    scenario TEXT NOT NULL,
    file TEXT NOT NULL,
    runs INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    seconds REAL NOT NULL,
    last_run_at REAL NOT NULL,
    newest_passing TEXT,
    newest_failing TEXT,
    UNIQUE (target, key, scenario_hash, engine)
  ) STRICT;

  -- A shard and the run that it was merged into hold the same result, which this key counts once.
  CREATE TABLE results (
    series INTEGER NOT NULL REFERENCES series,
    started_at REAL NOT NULL,
    sid TEXT NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    passed INTEGER NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (series, started_at, sid)
  ) STRICT, WITHOUT ROWID;

  -- How often a scenario, step, kind of assertion or selector has failed for one reason, and when last.
  CREATE TABLE failures (
    subject TEXT NOT NULL,
    name TEXT NOT NULL,
    series INTEGER NOT NULL REFERENCES series,
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    started_at REAL NOT NULL,
    sid TEXT NOT NULL,
    PRIMARY KEY (subject, name, series, reason)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE days (
    day TEXT PRIMARY KEY,
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    seconds REAL NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE last_verdicts (
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    started_at REAL NOT NULL,
    passed INTEGER NOT NULL,
    PRIMARY KEY (target, key)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE fingerprints (
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    selector TEXT NOT NULL,
    occurrence INTEGER NOT NULL,
    started_at REAL NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    picture TEXT,
    packed BLOB NOT NULL,
    PRIMARY KEY (target, key, selector, occurrence)
  ) STRICT;

  CREATE TABLE checks (
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (target, key)
  ) STRICT;

  -- Set once the run folders have been read, so that a build that was cut short goes on.
  CREATE TABLE state (is_built INTEGER NOT NULL) STRICT;
  INSERT INTO state VALUES (0);`,
];

export function migrate(database: Database): void {
  const version = (): number => database.pragma('user_version', { simple: true }) as number;
  // A reader must not need the write lock.
  if (version() === MIGRATIONS.length) return;
  // The Studio and a CLI may both get here first, so the version is read again under that lock.
  const upgrade = database.transaction(() => {
    const applied = version();
    if (applied > MIGRATIONS.length) {
      throw new UserError('The history was written by a newer Reins.', 'upgrade Reins');
    }
    for (const statements of MIGRATIONS.slice(applied)) database.exec(statements);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  upgrade.immediate();
}

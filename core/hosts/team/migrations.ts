import { uncountUnreachable } from '../../results/history/uncount-unreachable.ts';
import { kyselyOn } from './history/kysely.ts';
import type { Sql } from './sql.ts';
import { splitByProject } from './history/split-by-project.ts';

/** Add to the end; change none. Times are epoch seconds. Names sort by their bytes, as in SQLite. */
export const MIGRATIONS: (string | ((sql: Sql) => Promise<void>))[] = [
  `SET LOCAL search_path = reins;
  CREATE DOMAIN word AS text COLLATE "C";
  CREATE FUNCTION epoch() RETURNS float8 LANGUAGE sql AS 'SELECT extract(epoch FROM clock_timestamp())';

  CREATE TABLE orgs (name word PRIMARY KEY, rules jsonb NOT NULL, is_retired bool NOT NULL DEFAULT false);
  CREATE TABLE sessions (hash text PRIMARY KEY, login text NOT NULL, is_admin bool NOT NULL, roles jsonb NOT NULL, expires_at float8 NOT NULL, parent text REFERENCES sessions ON DELETE CASCADE);
  CREATE TABLE members (org word, login word, role text NOT NULL, seen_at float8 NOT NULL, PRIMARY KEY (org, login));
  CREATE TABLE secrets (org word, name word, sealed bytea NOT NULL, PRIMARY KEY (org, name));
  CREATE TABLE audit (id bigserial PRIMARY KEY, org word NOT NULL, at float8 NOT NULL, login text NOT NULL, action text NOT NULL, subject text NOT NULL);
  CREATE INDEX ON audit (org, id);
  CREATE TABLE blobs (org word, hash text, PRIMARY KEY (org, hash));
  CREATE TABLE projects (org word, name word, files jsonb NOT NULL, git jsonb, PRIMARY KEY (org, name));
  CREATE TABLE workers (id word PRIMARY KEY, capabilities text[] NOT NULL, seen_at float8 NOT NULL);

  -- Each has a queue of pg-boss, named by its id. Large values stand apart, as each result rewrites the row.
  CREATE TABLE submissions (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), org word NOT NULL, uuid text NOT NULL, project word NOT NULL, login text NOT NULL,
    target text NOT NULL, started_at float8 NOT NULL, needs text[] NOT NULL DEFAULT '{}', has_locks bool NOT NULL DEFAULT false,
    total int NOT NULL, finished int NOT NULL DEFAULT 0, is_cancelled bool NOT NULL DEFAULT false, is_done bool NOT NULL DEFAULT false,
    UNIQUE (org, uuid)
  );
  CREATE INDEX ON submissions (started_at) WHERE NOT is_done;
  CREATE INDEX ON submissions (org, started_at);
  CREATE TABLE briefings (submission uuid PRIMARY KEY REFERENCES submissions ON DELETE CASCADE, blank jsonb NOT NULL, brief jsonb NOT NULL);
  -- 'turn' counts the results of its run in the order in which they were committed.
  CREATE TABLE jobs (
    id uuid PRIMARY KEY, submission uuid NOT NULL REFERENCES submissions ON DELETE CASCADE, position int NOT NULL, stub jsonb NOT NULL,
    worker text, attempt int, log text NOT NULL DEFAULT '', turn int, ok bool, is_failed bool NOT NULL DEFAULT false, result bytea, evidence text
  );
  CREATE INDEX ON jobs (submission, turn);

  CREATE TABLE runs (
    id bigserial PRIMARY KEY, org word NOT NULL, uuid text NOT NULL, run_id text NOT NULL, directory text NOT NULL, target word NOT NULL,
    kind text NOT NULL, backend word NOT NULL, source_name text NOT NULL, ok bool NOT NULL, started_at float8 NOT NULL,
    without_result int NOT NULL, summary json NOT NULL, packed bytea, trashed_at float8,
    UNIQUE (org, uuid)
  );
  CREATE INDEX ON runs (org, started_at, id);
  CREATE INDEX ON runs (trashed_at) WHERE trashed_at IS NOT NULL AND packed IS NOT NULL;
  CREATE TABLE attempts (
    run bigint NOT NULL, position int NOT NULL, sid text NOT NULL, key word NOT NULL, started_at float8 NOT NULL,
    has_run bool NOT NULL, is_last bool NOT NULL, packed bytea NOT NULL
  );
  CREATE INDEX ON attempts (run, sid);
  CREATE TABLE series (
    id serial PRIMARY KEY, org word NOT NULL, identity text NOT NULL, target word NOT NULL, key word NOT NULL, scenario_hash text NOT NULL,
    engine word NOT NULL, scenario text NOT NULL, file text NOT NULL, runs int NOT NULL DEFAULT 0, passed int NOT NULL DEFAULT 0,
    seconds float8 NOT NULL DEFAULT 0, last_run_at float8 NOT NULL DEFAULT 0, newest_passing jsonb, newest_failing jsonb,
    UNIQUE (org, identity)
  );
  CREATE TABLE results (
    series int NOT NULL, started_at float8 NOT NULL, sid word NOT NULL, run bigint NOT NULL, passed bool NOT NULL, seconds float8 NOT NULL,
    PRIMARY KEY (series, started_at, sid)
  );
  CREATE TABLE failures (
    org word NOT NULL, subject text NOT NULL, identity text NOT NULL, name word NOT NULL, series int NOT NULL, reason text NOT NULL,
    count int NOT NULL, started_at float8 NOT NULL, sid word NOT NULL,
    PRIMARY KEY (org, subject, series, identity)
  );
  CREATE TABLE days (org word, day word, passed int NOT NULL, failed int NOT NULL, seconds float8 NOT NULL, PRIMARY KEY (org, day));
  CREATE TABLE last_verdicts (org word, target word, key word, started_at float8 NOT NULL, passed bool NOT NULL, PRIMARY KEY (org, target, key));
  CREATE TABLE fingerprints (
    org word, identity text, started_at float8 NOT NULL, run bigint NOT NULL, picture text, packed bytea NOT NULL, PRIMARY KEY (org, identity)
  );
  CREATE TABLE checks (org word, target word, key word, json text NOT NULL, PRIMARY KEY (org, target, key));
  RESET search_path`,
  splitByProject,
  `SET LOCAL search_path = reins;
  -- A secret of no project is shared by all of its org.
  ALTER TABLE secrets ADD project word NOT NULL DEFAULT '', DROP CONSTRAINT secrets_pkey, ADD PRIMARY KEY (org, project, name);
  -- What GitHub said at the sign-in, by which the roles follow an org's lists.
  ALTER TABLE sessions ADD identity jsonb;

  -- A job that was cancelled has no verdict.
  UPDATE jobs SET ok = NULL FROM submissions WHERE submissions.id = submission AND is_cancelled AND is_failed AND worker IS NULL;
  ALTER TABLE jobs ADD status text;
  ALTER TABLE submissions ADD passed int NOT NULL DEFAULT 0, ADD failed int NOT NULL DEFAULT 0, ADD excused int NOT NULL DEFAULT 0;
  UPDATE submissions SET (passed, failed) = (SELECT count(*) FILTER (WHERE ok), count(*) FILTER (WHERE NOT ok) FROM jobs WHERE submission = submissions.id);

  -- Where a project's files come from, so that another folder of its name is not taken for it.
  CREATE TABLE repositories (org word, project word, repository text NOT NULL, PRIMARY KEY (org, project));

  -- By file, what the pages have changed since the last bind. The audit log knows which, but not from what.
  ALTER TABLE projects ADD changes jsonb NOT NULL DEFAULT '{}';
  UPDATE projects SET changes = coalesce((
    SELECT jsonb_object_agg(file, jsonb_build_object('id', gen_random_uuid(), 'base', NULL)) FROM (
      SELECT DISTINCT coalesce(series.file, substr(subject, length(projects.name) + 2)) AS file
      FROM audit LEFT JOIN series ON (series.org, series.project, series.key) = (audit.org, projects.name, subject) AND action LIKE '%quarantine%'
      WHERE audit.org = projects.org AND (series.id IS NOT NULL OR action IN ('edited', 'approved') AND starts_with(subject, projects.name || '/'))
        AND audit.id > (SELECT coalesce(max(id), 0) FROM audit WHERE (org, action, subject) = (projects.org, 'bound', projects.name))
    ) AS changed WHERE files ? file), '{}') WHERE git IS NULL;
  RESET search_path`,
  (sql: Sql): Promise<void> => uncountUnreachable(kyselyOn(sql)),
];

// The projects of an org, and which of them a call is about.
import { type ProjectName, UNKNOWN_PROJECT } from '../page-calls.ts';
import type { Stores } from '../stores.ts';
import { noSuchRun, SharedRuns } from './shared-runs.ts';

export class Histories {
  readonly #stores: Stores;
  readonly #org: string;
  readonly #wanted: string | undefined;

  constructor(stores: Stores, org: string, wanted: string | undefined) {
    [this.#stores, this.#org, this.#wanted] = [stores, org, wanted];
  }

  /** Those that are bound, or have runs or secrets. The one that ran last comes first. */
  names(): Promise<ProjectName[]> {
    return this.#stores.sql(
      `SELECT name, projects.name IS NOT NULL AS "isBound", git IS NOT NULL AS "isFromGit", repository,
         ARRAY(SELECT key FROM jsonb_each(changes) WHERE NOT value ? 'isTaken') AS changed
       FROM (SELECT name, max(at) AS at FROM (
         SELECT name, 0 AS at FROM reins.projects WHERE org = $1
         UNION ALL SELECT project, max(started_at) FROM reins.runs WHERE org = $1 GROUP BY 1
         UNION ALL SELECT project, 0 FROM reins.secrets WHERE org = $1 AND project <> ''
       ) AS named GROUP BY name) AS known
       LEFT JOIN (SELECT name, git, changes FROM reins.projects WHERE org = $1) AS projects USING (name)
       LEFT JOIN reins.repositories ON (org, project) = ($1, name)
       ORDER BY name = '${UNKNOWN_PROJECT}', at DESC, name`,
      this.#org,
    );
  }

  /** Only a bind replaces the one that a project has. */
  async noteRepository(
    { project, repository }: { project: string; repository?: string },
    replaces = false,
  ): Promise<void> {
    if (repository === undefined) return;
    await this.#stores.sql(
      'INSERT INTO reins.repositories VALUES ($1, $2, $3) ON CONFLICT (org, project) DO UPDATE SET repository = $3 WHERE $4',
      ...[this.#org, project, repository, replaces],
    );
  }

  /** The one that the caller names, or else the one that ran last. */
  async chosen(): Promise<SharedRuns> {
    return this.#of(this.#wanted ?? (await this.names())[0]?.name ?? '');
  }

  ofRun(uuid: string): Promise<SharedRuns> {
    return this.#ownerOf('runs WHERE (org, uuid) = ($1, $2)', uuid);
  }

  ofSeries(id: number): Promise<SharedRuns> {
    return this.#ownerOf('series WHERE (org, id) = ($1, $2)', id);
  }

  async #ownerOf(rows: string, key: string | number): Promise<SharedRuns> {
    const [row] = await this.#stores.sql<{ project: string }>(
      `SELECT project FROM reins.${rows}`,
      this.#org,
      key,
    );
    return this.#of(row?.project ?? noSuchRun());
  }

  #of(project: string): SharedRuns {
    return new SharedRuns(this.#stores, { org: this.#org, project });
  }
}

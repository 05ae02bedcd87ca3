// A project's finished runs, with their evidence in storage.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ORPCError } from '@orpc/server';
import { MANIFEST_NAME } from '../../../engine/evidence/run-folder.ts';
import { unzipStream } from '../../../services/storage/transfer.ts';
import { evidencePrefix } from '../jobs/conclusion.ts';
import { auditRun, type Stores } from '../stores.ts';
import { type Home, PostgresHistory } from './postgres-history.ts';

export const PUSHED = 'pushed';

export function noSuchRun(): never {
  throw new ORPCError('NOT_FOUND', { message: 'This org has no such run, or it is in the trash.' });
}

/** A zip of a whole run has one folder at its top. */
export async function runFolderIn(folder: string): Promise<string> {
  const names = await readdir(folder);
  return names.includes(MANIFEST_NAME) ? folder : path.join(folder, names[0] ?? '');
}

export class SharedRuns extends PostgresHistory {
  readonly #stores: Stores;
  readonly #org: string;

  constructor(stores: Stores, home: Home) {
    super(stores.database, home);
    this.#stores = stores;
    this.#org = home.org;
    const stored = this.attempt;
    this.attempt = async (uuid, sid) => {
      const attempt = await stored(uuid, sid);
      return attempt && { ...attempt, directory: await this.folderWith(uuid, `${sid}/`) };
    };
  }

  /** A local folder that holds the run's file of that name, if the run has it. */
  async folderWith(uuid: string, name: string): Promise<string> {
    const { sql, cache, storage } = this.#stores;
    if ((await this.directoryOf(uuid)) === undefined) noSuchRun();
    // A scenario's folder starts with its position, after that of its browser if there are several.
    const position = Number(/^(?:[^\d/][^/]*\/)?(\d{1,6})-/.exec(name)?.[1] ?? -1);
    const [part] = await sql<{ evidence: string | null }>(
      'SELECT evidence FROM reins.jobs JOIN reins.submissions ON submissions.id = submission WHERE (org, uuid) = ($1, $2) AND position IN ($3, -1)',
      ...[this.#org, uuid, position],
    );
    const key = part?.evidence;
    const folder = await cache.folderFor(key ?? '', async (into) =>
      key ? unzipStream(await storage.get(key), into, 'run') : undefined,
    );
    return key?.endsWith(`/${PUSHED}.zip`) ? runFolderIn(folder) : folder;
  }

  trash(): Promise<{ uuid: string; runId: string; sourceName: string; trashedAt: number }[]> {
    return this.#stores.sql(
      'SELECT uuid, run_id AS "runId", source_name AS "sourceName", trashed_at AS "trashedAt" FROM reins.runs WHERE (org, project) = ($1, $2) AND trashed_at IS NOT NULL AND packed IS NOT NULL ORDER BY 4 DESC',
      this.#org,
      this.home.project,
    );
  }

  async setTrashed(uuid: string, isTrashed: boolean): Promise<void> {
    const changed = await this.#stores.sql(
      'UPDATE reins.runs SET trashed_at = CASE WHEN $3 THEN reins.epoch() END WHERE (org, uuid) = ($1, $2) AND packed IS NOT NULL RETURNING 1',
      ...[this.#org, uuid, isTrashed],
    );
    if (changed.length === 0) noSuchRun();
  }

  /** As after a local `reins clean`, its verdicts go on counting. */
  async purge(uuid: string): Promise<void> {
    await this.#stores.database.transaction(async (sql) => {
      const [run] = await sql<{ id: number }>(
        `UPDATE reins.runs SET packed = NULL, summary = '{}' WHERE (org, uuid) = ($1, $2) AND trashed_at IS NOT NULL AND packed IS NOT NULL RETURNING id`,
        ...[this.#org, uuid],
      );
      if (!run) throw new ORPCError('NOT_FOUND', { message: 'That run is not in the trash.' });
      await sql('DELETE FROM reins.attempts WHERE run = $1', run.id);
      await sql('DELETE FROM reins.fingerprints WHERE org = $1 AND run = $2', this.#org, run.id);
      for (const { id } of await sql<{ id: string }>(
        'DELETE FROM reins.submissions WHERE (org, uuid) = ($1, $2) RETURNING id',
        this.#org,
        uuid,
      ))
        await this.#stores.storage.remove(evidencePrefix(this.#org, id));
    });
  }
}

export async function purgeExpired(stores: Stores, retentionDays: number): Promise<void> {
  if (retentionDays === 0) return;
  const expired = await stores.sql<Home & { uuid: string }>(
    'SELECT org, project, uuid FROM reins.runs WHERE trashed_at < reins.epoch() - $1::float8 * 86400 AND packed IS NOT NULL',
    retentionDays,
  );
  for (const { org, project, uuid } of expired) {
    await new SharedRuns(stores, { org, project }).purge(uuid);
    await auditRun(stores, org, 'retention', 'purged', uuid);
  }
}

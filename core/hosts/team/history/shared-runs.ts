// An org's finished runs, with their evidence in storage.
import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ORPCError } from '@orpc/server';
import { UserError } from '../../../base/errors.ts';
import { MANIFEST_NAME, readManifest } from '../../../engine/evidence/run-folder.ts';
import { unzip } from '../../../base/unzip.ts';
import { addRun } from '../../../results/history/add-run.ts';
import type { Pushed } from '../page-calls.ts';
import { copyToEvidenceStore, evidenceKey, evidencePrefix } from '../jobs/conclusion.ts';
import { inFolder } from '../projects/guest.ts';
import { archiveKey, readUpload } from '../projects/projects.ts';
import { saveStream, unzipStream } from '../../../services/storage/transfer.ts';
import { auditRun, type Stores } from '../stores.ts';
import { PostgresHistory, tablesOf } from './postgres-history.ts';

const PUSHED = 'pushed';

export function noSuchRun(): never {
  throw new ORPCError('NOT_FOUND', { message: 'This org has no such run, or it is in the trash.' });
}

/** A zip of a whole run has one folder at its top. */
async function runFolderIn(folder: string): Promise<string> {
  const names = await readdir(folder);
  return names.includes(MANIFEST_NAME) ? folder : path.join(folder, names[0] ?? '');
}

export class SharedRuns extends PostgresHistory {
  readonly #stores: Stores;
  readonly #org: string;

  constructor(stores: Stores, org: string) {
    super(stores.database, org);
    this.#stores = stores;
    this.#org = org;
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

  async projectOf(uuid: string): Promise<string> {
    const [run] = await this.#stores.sql<{ project: string }>(
      'SELECT project FROM reins.submissions WHERE (org, uuid) = ($1, $2)',
      this.#org,
      uuid,
    );
    return run?.project ?? noSuchRun();
  }

  /** Pushing a run again changes nothing. */
  push(archive: string, project: string, login: string): Promise<Pushed> {
    const [{ database, storage, cache }, org] = [this.#stores, this.#org];
    const [upload, id] = [archiveKey(org, archive), randomUUID()];
    const work = async (scratch: string): Promise<Pushed> => {
      const [zip, folder] = [path.join(scratch, 'run.zip'), path.join(scratch, 'run')];
      await saveStream(await readUpload(this.#stores, upload), zip, 'The archive');
      await unzip(zip, folder, 'run', 'the archive');
      const directory = await runFolderIn(folder);
      const manifest = await readManifest(directory);
      const { uuid, target, started_at } = manifest;
      if (!/^[\da-f-]{36}$/.test(uuid)) throw new UserError("The manifest's uuid is none.");
      const key = evidenceKey(org, id, PUSHED);
      await storage.put(key, zip);
      const isNew = await database.transaction(async (sql) => {
        const added = await sql(
          `INSERT INTO reins.submissions (id, org, uuid, project, login, target, started_at, total, is_done) VALUES ($1, $2, $3, $4, $5, $6, $7, 0, true) ON CONFLICT DO NOTHING RETURNING 1`,
          ...[id, org, uuid, project, login, target, started_at],
        );
        if (added.length === 0) return false;
        await sql(
          "INSERT INTO reins.jobs (id, submission, position, stub, turn, evidence) VALUES ($1, $1, -1, '{}', 0, $2)",
          id,
          key,
        );
        await addRun(tablesOf(sql, org), manifest, directory);
        await sql("UPDATE reins.runs SET directory = '' WHERE (org, uuid) = ($1, $2)", org, uuid);
        return true;
      });
      await (isNew
        ? copyToEvidenceStore(this.#stores, org, manifest, [key])
        : storage.remove(evidencePrefix(org, id)));
      return { uuid, isNew };
    };
    return cache
      .withScratch((scratch) => inFolder(scratch, () => work(scratch)))
      .finally(() => storage.remove(upload));
  }

  trash(): Promise<{ uuid: string; runId: string; sourceName: string; trashedAt: number }[]> {
    return this.#stores.sql(
      'SELECT uuid, run_id AS "runId", source_name AS "sourceName", trashed_at AS "trashedAt" FROM reins.runs WHERE org = $1 AND trashed_at IS NOT NULL AND packed IS NOT NULL ORDER BY 4 DESC',
      this.#org,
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
  const expired = await stores.sql<{ org: string; uuid: string }>(
    'SELECT org, uuid FROM reins.runs WHERE trashed_at < reins.epoch() - $1::float8 * 86400 AND packed IS NOT NULL',
    retentionDays,
  );
  for (const { org, uuid } of expired) {
    await new SharedRuns(stores, org).purge(uuid);
    await auditRun(stores, org, 'retention', 'purged', uuid);
  }
}

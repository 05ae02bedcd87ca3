// Takes in a run that was made elsewhere.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { unzip } from '../../../base/unzip.ts';
import { readManifest } from '../../../engine/evidence/run-folder.ts';
import { addRun } from '../../../results/history/add-run.ts';
import { saveStream } from '../../../services/storage/transfer.ts';
import { copyToEvidenceStore, evidenceKey, evidencePrefix } from '../jobs/conclusion.ts';
import { inFolder } from '../projects/guest.ts';
import { archiveKey, readUpload } from '../projects/projects.ts';
import type { Stores } from '../stores.ts';
import { type Home, tablesOf } from './postgres-history.ts';
import { PUSHED, runFolderIn } from './shared-runs.ts';

/** Pushing a run again changes nothing. */
export function pushRun(
  stores: Stores,
  home: Home,
  archive: string,
  login: string,
): Promise<{ uuid: string; isNew: boolean }> {
  const [{ database, storage, cache }, { org, project }] = [stores, home];
  const [upload, id] = [archiveKey(org, archive), randomUUID()];
  const work = async (scratch: string): ReturnType<typeof pushRun> => {
    const [zip, folder] = [path.join(scratch, 'run.zip'), path.join(scratch, 'run')];
    await saveStream(await readUpload(stores, upload), zip, 'The archive');
    await unzip(zip, folder, 'run', 'the archive');
    const directory = await runFolderIn(folder);
    const manifest = await readManifest(directory);
    const { uuid, target, started_at } = manifest;
    if (!/^[\da-f-]{36}$/.test(uuid)) throw new UserError("The manifest's uuid is none.");
    const key = evidenceKey(org, id, PUSHED);
    await storage.put(key, zip);
    const isNew = await database.transaction(async (sql) => {
      const added = await sql(
        `INSERT INTO reins.submissions (id, org, uuid, project, login, target, started_at, total, is_done) SELECT $1, $2::text, $3, $4, $5, $6, $7, 0, true
           WHERE NOT EXISTS (SELECT FROM reins.runs WHERE (org, uuid) = ($2::text, $3)) ON CONFLICT DO NOTHING RETURNING 1`,
        ...[id, org, uuid, project, login, target, started_at],
      );
      if (added.length === 0) return false;
      await sql(
        "INSERT INTO reins.jobs (id, submission, position, stub, turn, evidence) VALUES ($1, $1, -1, '{}', 0, $2)",
        id,
        key,
      );
      await addRun(tablesOf(sql, home), manifest, directory);
      await sql("UPDATE reins.runs SET directory = '' WHERE (org, uuid) = ($1, $2)", org, uuid);
      return true;
    });
    await (isNew
      ? copyToEvidenceStore(stores, org, manifest, [key])
      : storage.remove(evidencePrefix(org, id)));
    return { uuid, isNew };
  };
  return cache
    .withScratch((scratch) => inFolder(scratch, () => work(scratch)))
    .finally(() => storage.remove(upload));
}

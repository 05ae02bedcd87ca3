import { mkdtempSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

const IDLE_MS = 10 * 60_000;

/** Local copies of what lies in storage. One that nobody has asked for in a while goes. */
export class FolderCache {
  readonly #root = mkdtempSync(path.join(tmpdir(), 'reins-cache-'));
  readonly #entries = new Map<string, { folder: Promise<string>; expiry: NodeJS.Timeout }>();

  folderFor(key: string, fill: (folder: string) => Promise<void>): Promise<string> {
    const known = this.#entries.get(key);
    if (known) return known.expiry.refresh() && known.folder;
    const made = mkdtemp(path.join(this.#root, 'copy-'));
    const drop = (): void => {
      clearTimeout(entry.expiry);
      this.#entries.delete(key);
      void made
        .then((folder) => rm(folder, { recursive: true, force: true }))
        .catch(() => undefined);
    };
    const entry = {
      folder: made.then((folder) => fill(folder).then(() => folder)),
      expiry: setTimeout(drop, IDLE_MS).unref(),
    };
    entry.folder.catch(drop);
    this.#entries.set(key, entry);
    return entry.folder;
  }

  async withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = await mkdtemp(path.join(this.#root, 'scratch-'));
    return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
  }

  close(): Promise<void> {
    return rm(this.#root, { recursive: true, force: true });
  }
}

import pLimit from 'p-limit';
import type { RunListener } from '../../engine/evidence/events.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { emptyDatabase, HistoryFile, type Storage } from './history-file.ts';
import type { History, Notify } from './history.ts';
import { SqlHistory } from './sql-history.ts';
import type { Tables } from './tables.ts';
import { noteUnindexed } from './unindexed.ts';

/**
 * No call may see a history that is half built. It is one for the process, as SQLite waits for a
 * lock by blocking, which would also stop the transaction that holds it.
 */
const inTurn = pLimit(1);

/** A project's history. */
export class SqliteHistory extends SqlHistory {
  readonly #root: string;
  readonly #storage: Storage;

  constructor(root: string, notify: Notify, storage: Storage = new HistoryFile(root, notify)) {
    super();
    this.#root = root;
    this.#storage = storage;
  }

  /** A history of only these run folders, in memory. */
  static async ofFolders(directories: string[], notify: Notify): Promise<SqliteHistory> {
    const [root, database] = [process.cwd(), emptyDatabase()];
    await (await import('./add-folders.ts')).addFolders(database, root, directories, notify);
    return new SqliteHistory(root, notify, {
      use: async (_access, work) => work(database),
      close: () => database.close(),
    });
  }

  override add(manifest: Manifest, directory: string): Promise<void> {
    return super.add(manifest, directory).catch(async (error: unknown) => {
      await noteUnindexed(this.#root, directory).catch(() => undefined);
      throw error;
    });
  }

  close(): Promise<void> {
    return inTurn(() => this.#storage.close());
  }

  protected use<Answer>(
    access: 'read' | 'write',
    work: (tables: Tables) => Promise<Answer>,
  ): Promise<Answer> {
    return inTurn(() =>
      this.#storage.use(access, async (database) => {
        const { inTransaction, tablesIn } = await import('./sqlite-tables.ts');
        const ask = (): Promise<Answer> => work(tablesIn(database, this.#root));
        // Another process's write must not fall between two statements of a query.
        return access === 'read' ? inTransaction(database, 'DEFERRED', ask) : ask();
      }),
    );
  }
}

export function historyWriter(history: History, directory: string): RunListener {
  return (event) =>
    event.type === 'runFinished' ? history.add(event.manifest, directory) : undefined;
}

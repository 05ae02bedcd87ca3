import { existsSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, UserError } from '../../base/errors.ts';
import { renameWhenFreeSync } from '../../base/rename.ts';
import type { Notify } from './history.ts';
import { migrate } from './migrations.ts';
import { DamagedValue } from './packing.ts';
import { hasUnindexed, indexLateRuns } from './unindexed.ts';

type Work<Answer> = (database: Database) => Answer | Promise<Answer>;

/** Of `is_built`. At 1, attempts that found no app count as results. The tables are the same. */
const STAGES = { unbuilt: 0, current: 2 };

/** Where a history's tables are. It is given one piece of work at a time. */
export interface Storage {
  use<Answer>(access: 'read' | 'write', work: Work<Answer>): Promise<Answer>;
  close(): void;
}

export function emptyDatabase(): Database {
  const database = new Sqlite(':memory:');
  migrate(database);
  return database;
}

/** A project's `.reins/history.db`. One that is missing or damaged is built from the run folders. */
export class HistoryFile implements Storage {
  readonly #root: string;
  readonly #file: string;
  readonly #notify: Notify;
  readonly #checked = new Set<string>();
  #database: Database | undefined;
  /** Of the file that was opened. Another process may have set that one aside since. */
  #identity: bigint | undefined;

  constructor(root: string, notify: Notify) {
    this.#root = root;
    this.#file = path.join(root, '.reins', 'history.db');
    this.#notify = notify;
  }

  async use<Answer>(access: 'read' | 'write', work: Work<Answer>): Promise<Answer> {
    try {
      if (access === 'read' && (await this.#hasNothing())) return await inEmptyDatabase(work);
      return await this.#healing(async (database) => {
        // Only an answer can be wrong for the lack of a run.
        if (access === 'read') await this.#catchUp(database);
        return work(database);
      });
    } catch (error) {
      this.close();
      if (error instanceof UserError) throw error;
      throw new UserError(`Cannot ${access} the history at ${this.#file}: ${messageOf(error)}.`);
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
    this.#checked.clear();
  }

  async #healing<Answer>(work: Work<Answer>): Promise<Answer> {
    try {
      return await work(await this.#open());
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.close();
      const kept = this.#isReplaced() ? undefined : this.#setAside();
      const database = await this.#open();
      if (kept) {
        const runs = database.prepare<[], number>('SELECT count(*) FROM runs').pluck().get();
        this.#notify(
          `The history was damaged (${messageOf(error)}). It is kept as .reins/${kept}, and a new one was built from ${runs} run folder${runs === 1 ? '' : 's'}.`,
        );
      }
      return work(database);
    }
  }

  /** A lock passes, so it fails the call. A file that can never be written still answers. */
  async #catchUp(database: Database): Promise<void> {
    await indexLateRuns(database, this.#root, this.#checked).catch((error: unknown) => {
      unlessReadOnly(error);
      this.#notify('The history is read-only, so it lacks the newest runs.');
    });
  }

  async #open(): Promise<Database> {
    if (this.#database && !this.#isReplaced()) return this.#database;
    this.close();
    mkdirSync(path.dirname(this.#file), { recursive: true });
    const database = (this.#database = new Sqlite(this.#file));
    this.#identity = this.#currentIdentity();
    database.pragma('journal_mode = WAL');
    migrate(database);
    const stage = database.prepare('SELECT is_built FROM state').pluck().get();
    if (stage === STAGES.unbuilt) {
      const { addFolders } = await import('./add-folders.ts');
      await addFolders(database, this.#root, (await this.#runFolders()).reverse(), this.#notify);
    }
    if (stage !== STAGES.current) await finishBuilding(database, this.#root).catch(unlessReadOnly);
    return database;
  }

  /** Gives the new name. The log goes first, as it must never meet a new database. */
  #setAside(): string {
    const stamp = new Date().toISOString().replace(/\D/g, '');
    const kept = path.join(path.dirname(this.#file), `history-damaged-${stamp}.db`);
    for (const suffix of ['-wal', '-shm', ''])
      if (existsSync(this.#file + suffix)) renameWhenFreeSync(this.#file + suffix, kept + suffix);
    return path.basename(kept);
  }

  /** Reading such a project writes nothing to its folder. */
  async #hasNothing(): Promise<boolean> {
    if (existsSync(this.#file) || hasUnindexed(this.#root)) return false;
    return (await this.#runFolders()).length === 0;
  }

  async #runFolders(): Promise<string[]> {
    const { listRuns } = await import('../../engine/evidence/run-folder.ts');
    return listRuns(path.join(this.#root, 'runs'));
  }

  #isReplaced(): boolean {
    return this.#currentIdentity() !== this.#identity;
  }

  #currentIdentity(): bigint | undefined {
    return statSync(this.#file, { bigint: true, throwIfNoEntry: false })?.ino;
  }
}

async function finishBuilding(database: Database, root: string): Promise<void> {
  const [{ tablesIn }, { uncountUnreachable }] = await Promise.all([
    import('./sqlite-tables.ts'),
    import('./uncount-unreachable.ts'),
  ]);
  const tables = tablesIn(database, root);
  await tables.exclusively(async () => {
    await uncountUnreachable(tables.db);
    database.exec(`UPDATE state SET is_built = ${STAGES.current}`);
  });
}

function unlessReadOnly(error: unknown): void {
  if (!(error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_READONLY')))
    throw error;
}

async function inEmptyDatabase<Answer>(work: Work<Answer>): Promise<Answer> {
  const database = emptyDatabase();
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

function isDamage(error: unknown): boolean {
  if (!(error instanceof Sqlite.SqliteError)) return error instanceof DamagedValue;
  // SQLite has no code of its own for a header that names no format it knows.
  return /^SQLITE_(CORRUPT|NOTADB)/.test(error.code) || error.message === 'unsupported file format';
}

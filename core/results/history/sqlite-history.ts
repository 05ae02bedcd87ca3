import path from 'node:path';
import type { Database } from 'better-sqlite3';
import type { Fingerprint } from '../../language/element/fingerprint.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';
import { emptyDatabase, HistoryFile, type Storage, type Work } from './history-file.ts';
import type {
  Day,
  Failures,
  FingerprintKey,
  History,
  Notify,
  Result,
  RunSummary,
  SelectorFailures,
  Series,
  SeriesFilter,
  StoredAttempt,
  StoredFingerprint,
  Totals,
} from './history.ts';
import { unpack } from './packing.ts';
import {
  selectFailingSelectors,
  selectMostFailing,
  selectResults,
  selectSeries,
  selectTotals,
} from './queries.ts';
import { selectAttempt, selectRanBefore, selectRun } from './stored-attempts.ts';
import { noteUnindexed } from './unindexed.ts';

/** A project's history. The code that adds runs is loaded on demand, so that reading starts fast. */
export class SqliteHistory implements History {
  readonly #root: string;
  readonly #storage: Storage;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(root: string, notify: Notify, storage: Storage = new HistoryFile(root, notify)) {
    this.#root = root;
    this.#storage = storage;
  }

  /** A history of only these run folders, in memory. */
  static async ofFolders(directories: string[], notify: Notify): Promise<SqliteHistory> {
    const [root, database] = [process.cwd(), emptyDatabase()];
    await (await import('./add-run.ts')).addFolders(database, root, directories, notify);
    return new SqliteHistory(root, notify, {
      use: async (_access, work) => work(database),
      close: () => database.close(),
    });
  }

  add(manifest: Manifest, directory: string): Promise<void> {
    return this.#write(async (database) =>
      (await import('./add-run.ts')).addRun(database, this.#root, manifest, directory),
    ).catch(async (error: unknown) => {
      await noteUnindexed(this.#root, directory).catch(() => undefined);
      throw error;
    });
  }

  list(limit: number): Promise<RunSummary[]> {
    return this.#read((database) =>
      database
        .prepare<[number], { directory: string; summary: string }>(
          'SELECT directory, summary FROM runs ORDER BY started_at DESC, id DESC LIMIT ?',
        )
        .all(limit)
        .map(({ directory, summary }) => ({
          ...(unpack(summary) as RunSummary),
          directory: path.resolve(this.#root, directory),
        })),
    );
  }

  get(uuid: string): ReturnType<History['get']> {
    return this.#read((database) => this.#located(selectRun(database, uuid)));
  }

  directoryOf(uuid: string): Promise<string | undefined> {
    return this.#read(
      (database) =>
        this.#located(
          database
            .prepare<[string], { directory: string }>('SELECT directory FROM runs WHERE uuid = ?')
            .get(uuid),
        )?.directory,
    );
  }

  attempt(uuid: string, sid: string): Promise<StoredAttempt | undefined> {
    return this.#read((database) => this.#located(selectAttempt(database, uuid, sid)));
  }

  ranBefore(uuid: string, sid: string): Promise<string[]> {
    return this.#read((database) => selectRanBefore(database, uuid, sid));
  }

  lastVerdict(sourceName: string): Promise<boolean | undefined> {
    return this.#read((database) => {
      const row = database
        .prepare<[string], { ok: number }>(
          `SELECT ok FROM runs WHERE kind = 'run' AND source_name = ?
           ORDER BY started_at DESC, id DESC LIMIT 1`,
        )
        .get(sourceName);
      return row && row.ok === 1;
    });
  }

  lastFailed(target: string): Promise<string[]> {
    return this.#read((database) =>
      database
        .prepare<[string], string>('SELECT key FROM last_verdicts WHERE target = ? AND NOT passed')
        .pluck()
        .all(target),
    );
  }

  series(window: number, only: SeriesFilter = {}): Promise<Series[]> {
    return this.#read((database) => selectSeries(database, window, only));
  }

  results(seriesId: number, limit: number): Promise<Result[]> {
    return this.#read((database) => selectResults(database, seriesId, limit));
  }

  failingSelectors(limit: number): Promise<SelectorFailures[]> {
    return this.#read((database) => selectFailingSelectors(database, limit));
  }

  mostFailing(...[subject, limit]: Parameters<History['mostFailing']>): Promise<Failures[]> {
    return this.#read((database) => selectMostFailing(database, subject, limit));
  }

  days(): Promise<Day[]> {
    return this.#read((database) =>
      database.prepare<[], Day>('SELECT * FROM days ORDER BY day').all(),
    );
  }

  totals(): Promise<Totals> {
    return this.#read(selectTotals);
  }

  fingerprint(wanted: FingerprintKey): Promise<StoredFingerprint | undefined> {
    return this.#read((database) => {
      const row = database
        .prepare<[FingerprintKey], { uuid: string; picture: string | null; packed: Buffer }>(
          `SELECT uuid, picture, packed FROM fingerprints JOIN runs ON id = run
           WHERE (target, key, selector, occurrence) = (:target, :key, :selector, :occurrence)`,
        )
        .get({ ...wanted });
      return (
        row && {
          fingerprint: unpack(row.packed) as Fingerprint,
          runUuid: row.uuid,
          picture: row.picture,
        }
      );
    });
  }

  saveCheck(target: string, key: string, check: Masked): Promise<void> {
    return this.#write((database) => {
      database.prepare('INSERT OR REPLACE INTO checks VALUES (?, ?, ?)').run(target, key, check);
    });
  }

  lastCheck(target: string, key: string): Promise<string | undefined> {
    return this.#read((database) =>
      database
        .prepare<[string, string], string>('SELECT json FROM checks WHERE target = ? AND key = ?')
        .pluck()
        .get(target, key),
    );
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#storage.close());
  }

  #located<Found extends { directory: string }>(found: Found | undefined): Found | undefined {
    return found && { ...found, directory: path.resolve(this.#root, found.directory) };
  }

  /** In one transaction, so that another process's write cannot fall between two statements. */
  #read<Answer>(query: (database: Database) => Answer): Promise<Answer> {
    return this.#inTurn(() =>
      this.#storage.use('read', (database) => database.transaction(query)(database)),
    );
  }

  #write(work: Work<void>): Promise<void> {
    return this.#inTurn(() => this.#storage.use('write', work));
  }

  /** No call may see a history that is half built. */
  #inTurn<Answer>(work: () => Answer | Promise<Answer>): Promise<Answer> {
    const answer = this.#queue.then(work);
    this.#queue = answer.catch(() => undefined);
    return answer;
  }
}

export function historyWriter(history: History, directory: string): RunListener {
  return (event) =>
    event.type === 'runFinished' ? history.add(event.manifest, directory) : undefined;
}

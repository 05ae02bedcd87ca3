import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { displayPath, portablePath } from '../config/files.ts';
import { messageOf, UserError } from '../element/errors.ts';
import type { RunListener } from '../evidence/events.ts';
import { countByStatus, failureOf, type Manifest } from '../evidence/manifest.ts';
import type { History, RunSummary } from './history.ts';
import { migrate } from './migrations.ts';

/** A project's history, in `.reins/history.db`. The file is made by the first run that is added. */
export class SqliteHistory implements History {
  readonly #root: string;
  readonly #file: string;
  #database: Database | undefined;

  constructor(projectRoot: string) {
    this.#root = projectRoot;
    this.#file = path.join(projectRoot, '.reins', 'history.db');
  }

  async add(manifest: Manifest, directory: string): Promise<void> {
    const database = this.#open();
    const { uuid, kind, started_at, target, scenarios } = manifest;
    const addRun = database.prepare(
      'INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET directory = excluded.directory',
    );
    const addVerdict = database.prepare(
      'INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
    );
    const addAll = database.transaction(() => {
      // Stored from the project's folder, so that a project can be moved.
      const folder = portablePath(this.#root, directory);
      addRun.run(
        uuid,
        folder,
        kind,
        started_at,
        JSON.stringify(summarise(manifest)),
        JSON.stringify(manifest),
      );
      scenarios.forEach(({ key, scenarioHash, status, duration_s }, position) =>
        addVerdict.run(uuid, position, target, key, scenarioHash, status, duration_s),
      );
    });
    addAll.immediate();
  }

  async list(limit: number): Promise<RunSummary[]> {
    if (!existsSync(this.#file)) return [];
    return this.#open()
      .prepare<[number], { directory: string; summary: string }>(
        'SELECT directory, summary FROM runs ORDER BY started_at DESC LIMIT ?',
      )
      .all(limit)
      .map(({ directory, summary }) => ({
        ...(JSON.parse(summary) as RunSummary),
        directory: path.resolve(this.#root, directory),
      }));
  }

  async get(uuid: string): ReturnType<History['get']> {
    if (!existsSync(this.#file)) return undefined;
    const row = this.#open()
      .prepare<[string], { directory: string; manifest: string }>(
        'SELECT directory, manifest FROM runs WHERE uuid = ?',
      )
      .get(uuid);
    return (
      row && {
        manifest: JSON.parse(row.manifest) as Manifest,
        directory: path.resolve(this.#root, row.directory),
      }
    );
  }

  async lastVerdict(sourceName: string): Promise<boolean | undefined> {
    if (!existsSync(this.#file)) return undefined;
    const row = this.#open()
      .prepare<[string], { ok: number }>(
        `SELECT summary ->> 'ok' AS ok FROM runs
         WHERE kind = 'run' AND summary ->> 'sourceName' = ?
         ORDER BY started_at DESC, rowid DESC LIMIT 1`,
      )
      .get(sourceName);
    return row && row.ok === 1;
  }

  async lastFailed(target: string): Promise<string[]> {
    if (!existsSync(this.#file)) return [];
    return this.#open()
      .prepare<[string], string>(
        `SELECT DISTINCT key FROM (
           SELECT key, status, rank() OVER (PARTITION BY key ORDER BY started_at DESC) AS age
           FROM verdicts JOIN runs ON uuid = run_uuid
           WHERE target = ? AND kind = 'run' AND status != 'skipped'
         ) WHERE age = 1 AND status != 'passed'`,
      )
      .pluck()
      .all(target);
  }

  async close(): Promise<void> {
    this.#database?.close();
    this.#database = undefined;
  }

  #open(): Database {
    if (this.#database) return this.#database;
    let database: Database | undefined;
    try {
      mkdirSync(path.dirname(this.#file), { recursive: true });
      database = new Sqlite(this.#file);
      database.pragma('journal_mode = WAL');
      migrate(database);
      return (this.#database = database);
    } catch (error) {
      database?.close();
      if (error instanceof UserError) throw error;
      throw new UserError(
        `Cannot open the history at ${displayPath(this.#file)}: ${messageOf(error)}.`,
        'move that file away to start a new one; `reins open <run folder>` adds a run again',
      );
    }
  }
}

export function historyWriter(history: History, directory: string): RunListener {
  return (event) =>
    event.type === 'runFinished' ? history.add(event.manifest, directory) : undefined;
}

function summarise(manifest: Manifest): Omit<RunSummary, 'directory'> {
  const { uuid, runId, target, kind, ok, sourceName, scenarios } = manifest;
  const failed = scenarios.find((scenario) => !scenario.ok);
  const failure =
    failed && failureOf(failed.failure ? failed : (failed.earlier_attempts?.at(-1) ?? failed));
  return {
    uuid,
    runId,
    target,
    kind,
    ok,
    sourceName,
    startedAt: manifest.started_at,
    durationSeconds: manifest.duration_s,
    ...countByStatus(manifest),
    scenario: (failed ?? scenarios[0])?.scenario ?? '',
    failure: failure ? `Line ${failure.line}: ${failure.reason.split('\n')[0]}` : null,
  };
}

import type { Manifest } from '../../engine/evidence/manifest.ts';
import type { History } from './history.ts';
import type { Queries } from './queries.ts';
import type { Tables } from './tables.ts';

/** A history in any database. Kysely and the SQL are loaded by the first call, so that commands start fast. */
export abstract class SqlHistory implements History {
  list = this.#query('list');
  withScenario = this.#query('withScenario');
  get = this.#query('get');
  directoryOf = this.#query('directoryOf');
  attempt = this.#query('attempt');
  ranBefore = this.#query('ranBefore');
  lastVerdict = this.#query('lastVerdict');
  lastFailed = this.#query('lastFailed');
  lastRunAt = this.#query('lastRunAt');
  series = this.#query('series');
  results = this.#query('results');
  failingSelectors = this.#query('failingSelectors');
  mostFailing = this.#query('mostFailing');
  days = this.#query('days');
  totals = this.#query('totals');
  fingerprint = this.#query('fingerprint');
  lastCheck = this.#query('lastCheck');
  saveCheck = this.#query('saveCheck', 'write');

  add(manifest: Manifest, directory: string): Promise<void> {
    return this.use('write', async (tables) =>
      (await import('./add-run.ts')).addRun(tables, manifest, directory),
    );
  }

  abstract close(): Promise<void>;

  protected abstract use<Answer>(
    access: 'read' | 'write',
    work: (tables: Tables) => Promise<Answer>,
  ): Promise<Answer>;

  #query<Name extends keyof Queries>(name: Name, access: 'read' | 'write' = 'read'): Queries[Name] {
    const ask = (...args: never[]): Promise<unknown> =>
      this.use(access, async (tables) => {
        const queries = (await import('./queries.ts')).queriesOn(tables);
        return (queries[name] as typeof ask)(...args);
      });
    return ask as Queries[Name];
  }
}

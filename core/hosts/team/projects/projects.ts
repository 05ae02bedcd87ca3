import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ORPCError } from '@orpc/server';
import { confined, portablePath, readUserFile } from '../../../base/files.ts';
import { configIn } from '../../../project/project.ts';
import { findScenarioFiles } from '../../../project/scenario-files.ts';
import { UserError } from '../../../base/errors.ts';
import { listRunFiles } from '../../../engine/evidence/run-folder.ts';
import type { Files, GitSource, ProjectRow, ServerChange } from '../page-calls.ts';
import { json } from '../database.ts';
import type { Stores } from '../stores.ts';
import { unzipStream } from '../../../services/storage/transfer.ts';
import {
  checkFiles,
  describeFiles,
  refuseLinkedScenarios,
  hashOfFiles,
  writeFiles,
} from './files.ts';
import { type BindChoices, type Changes, rebind } from './changes.ts';
import { checkOut, fetchedBranch } from '../../../base/git.ts';
import { guestProject, inFolder } from './guest.ts';

export interface Bound {
  name: string;
  files: Files;
  git: GitSource | null;
  changes: Changes;
}

type Source = { files: Files } | { archive: string } | { git: GitSource };

export const blobKey = (org: string, digest: string): string => `${org}/blobs/${digest}`;
export const archiveKey = (org: string, id: string): string => `${org}/incoming/${id}`;

export type FlowReader = (file: string) => Promise<{ text: string; hash: string }>;

/** The projects that one org has bound. */
export class Projects {
  readonly #stores: Stores;
  readonly #org: string;

  constructor(stores: Stores, org: string) {
    this.#stores = stores;
    this.#org = org;
  }

  async missing(hashes: string[]): Promise<string[]> {
    const known = await this.#stores.sql<{ hash: string }>(
      'SELECT hash FROM reins.blobs WHERE org = $1 AND hash = ANY($2)',
      this.#org,
      hashes,
    );
    return [...new Set(hashes).difference(new Set(known.map((row) => row.hash)))];
  }

  /** A local copy, which proves that every file has arrived. */
  folderOf(files: Files): Promise<string> {
    const { cache, storage } = this.#stores;
    return cache.folderFor(`${this.#org} ${hashOfFiles(checkFiles(files))}`, async (folder) => {
      await writeFiles(files, folder, (digest) =>
        storage
          .get(blobKey(this.#org, digest))
          .catch(() =>
            Promise.reject(
              new UserError(`The file ${digest} is not in storage.`, 'send the project again'),
            ),
          ),
      );
      await this.#noteStored(files);
    });
  }

  async find(name: string): Promise<Bound | undefined> {
    return (
      await this.#stores.sql<Bound>(
        'SELECT name, files, git, changes FROM reins.projects WHERE (org, name) = ($1, $2)',
        this.#org,
        name,
      )
    )[0];
  }

  async require(name: string): Promise<Bound> {
    const bound = await this.find(name);
    if (bound) return bound;
    throw new ORPCError('NOT_FOUND', {
      message: `The server has no files of the project ${name} in ${this.#org}.`,
      data: { remedy: 'have an admin run `reins bind`' },
    });
  }

  async list(): Promise<ProjectRow[]> {
    const bound = await this.#stores.sql<Bound>(
      'SELECT name, files, git, changes FROM reins.projects WHERE org = $1 ORDER BY name',
      this.#org,
    );
    return Promise.all(
      bound.map(async ({ name, files, git }) => ({
        name,
        git,
        ...(await this.#contents(files)),
      })),
    );
  }

  async bind(
    name: string,
    from: Source,
    choices: BindChoices = {},
  ): Promise<Bound & Record<'dropped' | 'kept' | 'removed', string[]>> {
    const [{ database, storage, cache }, org] = [this.#stores, this.#org];
    const { files, git } =
      'files' in from
        ? { ...from, git: null }
        : await cache.withScratch((scratch) => this.#takeIn(from, scratch));
    await this.#contents(files);
    const read = async (digest: string): Promise<Buffer> =>
      buffer(await storage.get(blobKey(org, digest)));
    return database.transaction(async (sql) => {
      // An edit that comes meanwhile waits for this row.
      const [held = { files, changes: {} }] = await sql<Bound>(
        'SELECT files, changes FROM reins.projects WHERE (org, name) = ($1, $2) FOR UPDATE',
        org,
        name,
      );
      const next = await rebind(held, files, { ...choices, mayKeep: !git, read });
      await sql(
        'INSERT INTO reins.projects VALUES ($1, $2, $3, $4, $5) ON CONFLICT (org, name) DO UPDATE SET files = $3, git = $4, changes = $5',
        ...[org, name, json(next.files), git && json(git), json(next.changes)],
      );
      const kept = Object.keys(next.changes).filter((file) => next.files[file] !== files[file]);
      const removed = Object.keys(held.files).filter((file) => !Object.hasOwn(next.files, file));
      return { name, git, ...next, kept, removed };
    });
  }

  async changesOf(name: string): Promise<ServerChange[]> {
    const { files, changes } = await this.require(name);
    const linkTo = (digest = ''): Promise<string> =>
      this.#stores.storage.link(blobKey(this.#org, digest), 'read');
    return Promise.all(
      Object.entries(changes).map(async ([file, { id, base, made, isTaken = false }]) => ({
        file,
        id,
        isTaken,
        link: await linkTo(made ?? files[file]?.hash),
        base: base === null ? null : { hash: base, link: await linkTo(base) },
      })),
    );
  }

  async unbind(name: string): Promise<void> {
    await this.require(name);
    await this.#stores.sql(
      'DELETE FROM reins.projects WHERE (org, name) = ($1, $2)',
      this.#org,
      name,
    );
  }

  async readFlow(name: string, file: string): ReturnType<FlowReader> {
    return (await this.flowReader(name))(file);
  }

  /** Loads the project once, for many of its files. */
  async flowReader(name: string): Promise<FlowReader> {
    const { files } = await this.require(name);
    const [{ flows }, folder] = [await this.#contents(files), await this.folderOf(files)];
    return async (file) => {
      const entry = flows.includes(file) ? files[file] : undefined;
      if (!entry)
        throw new ORPCError('NOT_FOUND', { message: `${name} has no scenario file ${file}.` });
      return { text: await readUserFile(path.join(folder, file)), hash: entry.hash };
    };
  }

  /** `over` is the hash of what it replaces. Gives the new one. */
  async write(
    name: string,
    file: string,
    content: Buffer,
    over: string | undefined,
  ): Promise<string> {
    const { sql, storage } = this.#stores;
    const { git } = await this.require(name);
    if (git)
      throw new UserError(
        `${name} comes from Git, so its files change there.`,
        `commit the change to ${git.url}`,
      );
    const entry = { hash: hash('sha256', content), size: content.length };
    await storage.put(blobKey(this.#org, entry.hash), content);
    const changed = await sql(
      `UPDATE reins.projects SET files = files || $3,
         changes = changes || jsonb_build_object($4::text, CASE WHEN NOT changes -> $4 ? 'isTaken' THEN changes -> $4 ELSE jsonb_build_object('base', $5::text) END || $6)
       WHERE (org, name) = ($1, $2) AND files -> $4 ->> 'hash' IS NOT DISTINCT FROM $5 RETURNING 1`,
      ...[
        this.#org,
        name,
        json(checkFiles({ [file]: entry })),
        file,
        over,
        json({ id: randomUUID() }),
      ],
    );
    if (changed.length > 0) return entry.hash;
    throw new ORPCError('CONFLICT', {
      message: `Someone else has changed ${file} meanwhile.`,
      data: { remedy: 'copy your text, and open the file again' },
    });
  }

  async #contents(files: Files): Promise<Pick<ProjectRow, 'targets' | 'flows'>> {
    const folder = await this.folderOf(files);
    return inFolder(folder, async () => {
      const { targets } = await guestProject(folder);
      const found = await findScenarioFiles(
        targets.map((one) => one.scenariosDirectory).filter((one) => existsSync(one)),
      );
      // Only an admin may change what the config is made of.
      const flows = found.filter(
        (file) => !targets.some(({ configFiles }) => configFiles.includes(file)),
      );
      return {
        targets: targets.map(({ name }) => name),
        flows: flows.map((file) => portablePath(folder, file)),
      };
    });
  }

  async #takeIn(
    from: Exclude<Source, { files: Files }>,
    scratch: string,
  ): Promise<Pick<Bound, 'files' | 'git'>> {
    const { storage } = this.#stores;
    let [folder, git] = [scratch, null as GitSource | null];
    if ('git' in from) {
      const commit = await checkOut(from.git, scratch);
      git = { ...from.git, commit, branch: await fetchedBranch(from.git, scratch) };
      folder = await inFolder(scratch, async () =>
        confined(scratch, path.resolve(scratch, from.git.folder ?? ''), 'the checkout'),
      );
      if (!existsSync(folder))
        throw new UserError(`The repository has no folder ${from.git.folder}.`);
      const { targets } = await inFolder(folder, () => guestProject(folder));
      await refuseLinkedScenarios(
        folder,
        targets.map((one) => one.scenariosDirectory),
      );
    } else {
      const key = archiveKey(this.#org, from.archive);
      await unzipStream(await readUpload(this.#stores, key), scratch, 'bundle').finally(() =>
        storage.remove(key),
      );
      // People zip a folder as often as its content.
      const [only, another] = (await readdir(scratch, { withFileTypes: true })).filter(
        ({ name }) => name !== '__MACOSX',
      );
      if (only?.isDirectory() && !another && !configIn(scratch))
        folder = path.join(scratch, only.name);
    }
    const files = await describeFiles(folder, await listRunFiles(folder));
    const missing = new Set(await this.missing(Object.values(files).map((file) => file.hash)));
    for (const [name, file] of Object.entries(files))
      if (missing.delete(file.hash))
        await storage.put(blobKey(this.#org, file.hash), path.join(folder, name));
    await this.#noteStored(files);
    return { files, git };
  }

  async #noteStored(files: Files): Promise<void> {
    const hashes = Object.values(files).map((file) => file.hash);
    await this.#stores.sql(
      'INSERT INTO reins.blobs SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING',
      this.#org,
      hashes.sort(),
    );
  }
}

export function readUpload({ storage }: Stores, key: string): ReturnType<Stores['storage']['get']> {
  return storage
    .get(key)
    .catch(() =>
      Promise.reject(
        new ORPCError('NOT_FOUND', { message: 'That archive has not been uploaded.' }),
      ),
    );
}

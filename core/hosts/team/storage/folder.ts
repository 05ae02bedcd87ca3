import { createHmac, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import type { Context } from 'hono';
import { isSameSecret } from '../../../base/tokens.ts';
import { renameWhenFree } from '../../../base/rename.ts';
import { LINK_SECONDS, requireInside, type Storage } from '../../../services/storage/storage.ts';
import { saveStream } from '../../../services/storage/transfer.ts';

export const STORE_ROUTE = '/store';

/** For a trial. The server itself answers its links. */
export class FolderStorage implements Storage {
  readonly #folder: string;
  readonly #key: string;

  /** `key` signs the links. */
  constructor(folder: string, key: string) {
    this.#folder = folder;
    this.#key = key;
  }

  put(key: string, content: Uint8Array | string): Promise<void> {
    return this.#write(
      key,
      typeof content === 'string' ? createReadStream(content) : Readable.from([content]),
    );
  }

  async get(key: string): Promise<Readable> {
    return (await open(this.#fileOf(key))).createReadStream();
  }

  remove(prefix: string): Promise<void> {
    return rm(this.#fileOf(prefix.replace(/\/$/, '')), { recursive: true, force: true });
  }

  async link(key: string, access: 'read' | 'write'): Promise<string> {
    const until = String(Date.now() + LINK_SECONDS[access] * 1000);
    return `${STORE_ROUTE}?${new URLSearchParams({ key, until, signature: this.#sign(access, key, until) }).toString()}`;
  }

  async answer(c: Context): Promise<Response> {
    const { key = '', until = '', signature = '' } = c.req.query();
    const access = c.req.method === 'PUT' ? 'write' : 'read';
    if (!isSameSecret(signature, this.#sign(access, key, until)) || Number(until) < Date.now())
      return c.body(null, 403);
    if (access === 'write')
      return this.#write(key, Readable.from(c.req.raw.body ?? [])).then(() => c.body(null));
    const content = await this.get(key).catch(() => undefined);
    if (!content) return c.body(null, 404);
    // What was uploaded must never be shown as a page of this origin.
    c.header('content-type', 'application/octet-stream');
    return c.body(Readable.toWeb(content) as ReadableStream);
  }

  async #write(key: string, content: Readable): Promise<void> {
    const file = this.#fileOf(key);
    const partial = `${file}.${randomUUID()}.tmp`;
    await mkdir(path.dirname(file), { recursive: true });
    await saveStream(content, partial, key)
      .then(() => renameWhenFree(partial, file))
      .finally(() => rm(partial, { force: true }));
  }

  #fileOf(key: string): string {
    return path.join(this.#folder, requireInside(key, 'The key'));
  }

  #sign(...parts: string[]): string {
    return createHmac('sha256', this.#key).update(JSON.stringify(parts)).digest('base64url');
  }
}

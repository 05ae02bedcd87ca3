import type { Readable } from 'node:stream';
import { UserError } from '../../base/errors.ts';

export const LINK_SECONDS = { read: 15 * 60, write: 60 * 60 };

/** Where files are kept, by keys with forward slashes. */
export interface Storage {
  /** `content` is the bytes, or the path of a file. */
  put(key: string, content: Uint8Array | string): Promise<void>;
  get(key: string): Promise<Readable>;
  /** Every key that starts so. */
  remove(prefix: string): Promise<void>;
  /** An address that needs no credential, for a while. It may be relative to the server's. */
  link(key: string, access: keyof typeof LINK_SECONDS): Promise<string>;
}

/** Throws if the path could lead out of where it starts, on any system. */
export function requireInside(path: string, what: string): string {
  if (path.split('/').some((part) => /^\.{0,2}$|[\\:\p{Cc}]/u.test(part)))
    throw new UserError(
      `${what} ${JSON.stringify(path)} must be a relative path with no "..", ":" or backslash in it.`,
    );
  return path;
}

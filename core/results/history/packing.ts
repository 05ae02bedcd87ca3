import { gunzipSync, gzipSync } from 'node:zlib';

/** SQLite has no checksums, so it hands over a value from a damaged page without complaint. */
export class DamagedValue extends Error {}

export function pack(value: unknown): Buffer {
  const text = JSON.stringify(value);
  // Most values are small, and zlib would set 16 kB aside for each.
  return gzipSync(text, { chunkSize: 64 + (text.length >> 1) });
}

/** Reads JSON that was stored as text, or packed. */
export function unpack(stored: Buffer | string): unknown {
  try {
    return JSON.parse(typeof stored === 'string' ? stored : gunzipSync(stored).toString());
  } catch {
    throw new DamagedValue('a stored value cannot be read');
  }
}

/** PostgreSQL's text holds no NUL and no half of a pair. */
export function storable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(storable);
  return typeof value === 'string' ? value.toWellFormed().replaceAll('\0', '\ufffd') : value;
}

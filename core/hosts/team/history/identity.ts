import { hash } from 'node:crypto';

/** Short enough for an index, however long the key's parts are. */
export function identityOf(key: object): string {
  return hash('sha256', JSON.stringify(Object.values(key)), 'base64url').slice(0, 22);
}

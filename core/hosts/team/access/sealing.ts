import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { UserError } from '../../../base/errors.ts';

const [NONCE_BYTES, TAG_BYTES] = [12, 16];

function cipherKey(key: string | undefined): Buffer {
  if (key) return hash('sha256', key, 'buffer');
  throw new UserError(
    'The server has no key for secrets.',
    'start it with REINS_SECRET_KEY set to a long random text',
  );
}

/** It opens only under the same label, so a row cannot be moved to another org or project. */
export function seal(value: string, label: string, key: string | undefined): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', cipherKey(key), nonce).setAAD(Buffer.from(label));
  return Buffer.concat([nonce, cipher.update(value), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(sealed: Buffer, label: string, key: string | undefined): string {
  const decipher = createDecipheriv('aes-256-gcm', cipherKey(key), sealed.subarray(0, NONCE_BYTES));
  decipher.setAAD(Buffer.from(label)).setAuthTag(sealed.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([
      decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  } catch {
    throw new UserError(
      `The secret ${label} was stored under another REINS_SECRET_KEY.`,
      'set it again',
    );
  }
}

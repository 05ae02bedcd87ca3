import { safeStorage } from 'electron';
import { z } from 'zod';
import type { Keychain } from '../core/services/studio/secrets.ts';
import { readUserData, writeUserData } from '../core/services/studio/user-data.ts';

const FILE = 'keychain.json';

/** Values encrypted with a key that the system's keychain holds. Undefined where there is no keychain. */
export function systemKeychain(): Keychain | undefined {
  // Without a keyring, Linux would encrypt with a key that everyone knows. On macOS, merely asking
  // whether there is a keychain raises a prompt.
  const isUsable =
    process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text';
  if (!isUsable) return undefined;
  const entries = readUserData(FILE, z.record(z.string(), z.string())) ?? {};
  return {
    get(key) {
      try {
        return entries[key] && safeStorage.decryptString(Buffer.from(entries[key], 'base64'));
      } catch {
        // The keychain is locked or was reset, so the Studio asks for the value again.
        return undefined;
      }
    },
    set(key, value) {
      entries[key] = safeStorage.encryptString(value).toString('base64');
      writeUserData(FILE, entries);
    },
  };
}

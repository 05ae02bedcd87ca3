import { hash } from 'node:crypto';

/** Of the parsed golden, so that a checkout's line ends do not count. */
export function goldenHash(golden: unknown): string {
  return hash('sha256', JSON.stringify(golden)).slice(0, 16);
}

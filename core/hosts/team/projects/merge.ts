import { isUtf8 } from 'node:buffer';
import { diff3Merge } from 'node-diff3';

/** Both sides' changes, line by line. Undefined where they touch the same lines, or one is no text. */
export function merged(mine: Buffer, base: Buffer, theirs: Buffer): Buffer | undefined {
  if (![mine, base, theirs].every((one) => isUtf8(one))) return undefined;
  const linesOf = (content: Buffer): string[] => content.toString().split(/(?<=\n)/);
  const parts = diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs));
  if (parts.some(({ conflict }) => conflict)) return undefined;
  return Buffer.from(parts.flatMap(({ ok = [] }) => ok).join(''));
}

import { withCommas } from '../../../base/limits.ts';
import type { Masked } from './masked.ts';

const IN_TOKEN = /[\w.~+/=%-]/;

/** It is cut between words, as half of a token that is learned later could not be found. */
export function cutText(text: Masked, limit: number): Masked {
  if (text.length <= limit) return text;
  let end = limit;
  while (end > 0 && IN_TOKEN.test(text.charAt(end))) end--;
  const kept = text.slice(0, end).toWellFormed();
  // A slice would keep the whole text in memory.
  return structuredClone(
    `${kept}\n[cut: ${withCommas(text.length - end)} more characters]`,
  ) as Masked;
}

/** The greatest length to which texts of these lengths can be cut, so that they fit the budget. */
export function fairLength(lengths: number[], budget: number): number {
  const rising = lengths.toSorted((a, b) => a - b);
  for (const [at, length] of rising.entries()) {
    const share = Math.floor(budget / (rising.length - at));
    if (length > share) return share;
    budget -= length;
  }
  return Infinity;
}

import { type Conceal, quote } from '../../element/describe.ts';
import { compileRegex } from '../../element/patterns.ts';
import { count, exactlyOne, regex, text } from '../schema/fields.ts';

const SHOWN_LENGTH = 300;

export interface Comparison {
  equals?: string;
  contains?: string;
  matches?: string;
}

export const comparisonShape = {
  equals: text.optional(),
  contains: text.min(1, 'must not be empty, as every text contains nothing').optional(),
  matches: regex.optional(),
};

export const oneOperator = exactlyOne('equals', 'contains', 'matches');

/** `tidy` is applied to both sides. */
export function compareText(
  subject: string,
  raw: string,
  { equals, contains, matches }: Comparison,
  conceal: Conceal,
  tidy: (text: string) => string = String,
): string | undefined {
  const seen = tidy(raw);
  const show = (shown: string): string => quote(shown, conceal, SHOWN_LENGTH);
  const objection = (wanted: string): string =>
    `Expected ${subject} to ${wanted}, but it is ${show(tidy(conceal(raw)))}`;
  if (equals !== undefined && seen !== tidy(equals)) return objection(`equal ${show(equals)}`);
  if (contains !== undefined && !seen.includes(tidy(contains))) {
    return objection(`contain ${show(contains)}`);
  }
  if (matches !== undefined && !compileRegex(matches).test(seen)) {
    return objection(`match /${matches}/`);
  }
  return undefined;
}

export const boundShape = {
  equals: count.optional(),
  atLeast: count.optional(),
  atMost: count.optional(),
};

export const oneBound = exactlyOne('equals', 'atLeast', 'atMost');

export function hasUpperBound({ equals, atMost }: { equals?: number; atMost?: number }): boolean {
  return equals !== undefined || atMost !== undefined;
}

/** Whether it holds of an empty text, as a check that no error shows does. */
export function holdsOfNothing(comparison: Comparison): boolean {
  return compareText('', '', comparison, String) === undefined;
}

export function compareCount(
  seen: number,
  { equals, atLeast, atMost }: { equals?: number; atLeast?: number; atMost?: number },
): string | undefined {
  if (seen >= (equals ?? atLeast ?? 0) && seen <= (equals ?? atMost ?? Infinity)) return undefined;
  const bound = atLeast !== undefined ? 'at least ' : atMost !== undefined ? 'at most ' : '';
  const wanted = equals ?? atLeast ?? atMost;
  return `Expected ${bound}${wanted} ${wanted === 1 ? 'match' : 'matches'}, but found ${seen}`;
}

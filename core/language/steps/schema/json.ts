import { z } from 'zod';
import { isMap, mapOf, parsedBy, parseInto } from './fields.ts';

interface SourceAwareJson {
  parse(
    text: string,
    revive: (key: string, value: unknown, context: { source?: string }) => unknown,
  ): unknown;
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
}

const json = JSON as unknown as SourceAwareJson;

/** Keeps each number as it was written, so a long id loses no digit. Undefined if it is not JSON. */
export function parseExactJson(text: string | null): unknown {
  try {
    return json.parse(text ?? '', (_key, value, { source }) =>
      typeof value === 'number' && source ? json.rawJSON(source) : value,
    );
  } catch {
    return undefined;
  }
}

/** As `parseExactJson`, but only a number that would lose a digit stays as it was written. */
export function parseSafeJson(text: string | null): unknown {
  try {
    return json.parse(text ?? '', (_key, value, { source = '' }) =>
      /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? json.rawJSON(source) : value,
    );
  } catch {
    return undefined;
  }
}

/** Undefined when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return isMap(value) && !json.isRawJSON(value);
}

/** A string as it is, and anything else as compact JSON. */
export function jsonText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The value at a path such as `items[0].id` or `['items', 0, 'id']`, or undefined. */
export function valueAt(root: unknown, path: string | (string | number)[]): unknown {
  const parts = typeof path === 'string' ? (path.match(/[^.[\]]+/g) ?? []) : path.map(String);
  return parts.reduce<unknown>((value, part) => {
    if (Array.isArray(value)) return /^\d+$/.test(part) ? value[Number(part)] : undefined;
    return isJsonObject(value) && Object.hasOwn(value, part) ? value[part] : undefined;
  }, root);
}

/** By map or list, its entries that were written without quotes, as JSON spells a number or a truth value. */
export const UNQUOTED = new WeakMap<object, Map<string, string>>();

function withTypes(value: unknown, read: (typed: string) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const typed = (item: unknown, key: string): unknown => {
    const unquoted = UNQUOTED.get(value)?.get(key);
    return unquoted === undefined ? withTypes(item, read) : read(unquoted);
  };
  return Array.isArray(value)
    ? value.map((item, at) => typed(item, String(at)))
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typed(item, key)]));
}

/** A version such as `1.10` stays the text that was typed. */
function unlessRespelled(typed: string): unknown {
  return JSON.stringify(parseJson(typed)) === typed ? parseJson(typed) : typed;
}

/** A body, or what one is compared with, where `19.90` is a number. */
export const jsonValue = parsedBy(z.unknown(), (value, context) =>
  withTypes(value, (typed) => {
    if (json.isRawJSON(parseSafeJson(typed)))
      context.addIssue({
        code: 'custom',
        message: `would lose digits of ${typed}: put it in quotes, or write the text as \`body\``,
      });
    return parseJson(typed);
  }),
);

/** A map that is sent on as JSON, where `1` and `"1"` differ. */
export const jsonObject = parsedBy(mapOf(z.unknown()), (value, context) =>
  parseInto(context, mapOf(z.unknown()), withTypes(value, unlessRespelled)),
);

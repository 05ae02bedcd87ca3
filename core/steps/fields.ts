// Schema parts for hand-written files. Scalars arrive as the text that was typed, so each field
// decides what it means: `00005` stays a string, and `"5"` can be a number.
import { z } from 'zod';
import { messageOf } from '../element/errors.ts';
import { likeness } from '../element/nearest.ts';
import { compileGlob, compileRegex } from '../element/patterns.ts';
import { isWholeToken, tokensIn } from './tokens.ts';

export type Path = (string | number)[];

const NUMERAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const FLAGS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function camelCase(key: string): string {
  return key.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase());
}

function wrongKind(wanted: string, seen: unknown): string {
  if (seen === undefined || seen === null) return `is missing: it takes ${wanted}`;
  const found = Array.isArray(seen) ? 'a list' : isMap(seen) ? 'a map' : 'text';
  return found === 'text' ? `must be ${wanted}` : `must be ${wanted}, not ${found}`;
}

export function unknownName(kind: string, name: string, valid: readonly string[]): string {
  const nearest = valid
    .map((candidate) => ({ candidate, score: likeness(camelCase(name), candidate) }))
    .sort((a, b) => b.score - a.score)[0];
  const swapped = valid.find((key) => [...key].sort().join() === [...name].sort().join());
  const meant = swapped ?? (nearest && nearest.score >= 0.5 ? nearest.candidate : undefined);
  const hint = meant ? `Did you mean "${meant}"?` : `Use one of: ${valid.join(', ')}.`;
  return `Unknown ${kind} ${JSON.stringify(name)}. ${valid.length > 0 ? hint : 'None is taken here.'}`;
}

export function unsupportedName(kind: string, name: string): string {
  return `This version of Reins does not support the ${kind} "${name}".`;
}

export const text = z.string({ error: ({ input }) => wrongKind('text', input) });
export const filledText = text.min(1, 'must not be empty');

/** Text that has to compile. With a token in it, that can be known only once the token is bound. */
function pattern(kind: string, compile: (source: string) => RegExp): z.ZodString {
  return filledText.superRefine((source, context) => {
    try {
      if (tokensIn(source).length === 0) compile(source);
    } catch (error) {
      const reason = messageOf(error).split(': ').at(-1);
      context.addIssue({ code: 'custom', message: `is not a valid ${kind}: ${reason}` });
    }
  });
}

export const regex = pattern('regular expression', compileRegex);
export const glob = pattern('glob', compileGlob);

/**
 * A scalar that `read` converts. A whole token passes as it is, against its type: a step is bound
 * and parsed again before anything uses its values.
 */
function scalar<Value>(rule: z.ZodType<Value>, read: (typed: string) => unknown): z.ZodType<Value> {
  return z
    .unknown()
    .transform((value, context) => {
      if (isWholeToken(value)) return value as Value;
      return parseInto(context, rule, typeof value === 'string' ? read(value.trim()) : value);
    })
    .meta({ type: rule.type });
}

export function number(limit: (base: z.ZodNumber) => z.ZodNumber = (n) => n): z.ZodType<number> {
  const base = z.number({ error: ({ input }) => wrongKind('a number', input) });
  return scalar(limit(base), (typed) => (NUMERAL.test(typed) ? Number(typed) : typed));
}

export const integer = number((n) => n.int('must be a whole number'));
export const count = number((n) => n.int('must be a whole number').min(0, 'must be 0 or more'));
export const positiveCount = number((n) =>
  n.int('must be a whole number').min(1, 'must be 1 or more'),
);

const DAY = 86_400;
export const seconds = scalar(
  z
    .number({ error: ({ input }) => wrongKind('a number of seconds, such as 5 or 0.5', input) })
    .min(0, 'must be 0 or more')
    .max(DAY, `must be at most ${DAY} seconds`),
  (typed) => (NUMERAL.test(typed) ? Number(typed) : typed),
);

export const flag = scalar(
  z.boolean({ error: ({ input }) => wrongKind('true or false', input) }),
  (typed) => FLAGS.get(typed.toLowerCase()) ?? typed,
);

/** One of a few words, in any letter case. */
export function oneOf<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const spelled = (value: unknown): unknown =>
    words.find((word) => typeof value === 'string' && word.toLowerCase() === value.toLowerCase());
  return z.preprocess(
    (value) => spelled(value) ?? value,
    z.enum(words, { error: ({ input }) => wrongKind(`one of ${words.join(', ')}`, input) }),
  );
}

export function list<Item>(item: z.ZodType<Item>): z.ZodArray<z.ZodType<Item>> {
  return z.array(item, { error: ({ input }) => wrongKind('a list', input) });
}

export function mapOf<Item>(item: z.ZodType<Item>): z.ZodType<Record<string, Item>> {
  return z.record(z.string(), item, { error: ({ input }) => wrongKind('a map', input) });
}

/** A value with two forms. Only the form that it has is tried, which keeps errors specific. */
export function either<First, Second>(
  isFirst: (value: unknown) => boolean,
  first: z.ZodType<First>,
  second: z.ZodType<Second>,
): z.ZodType<First | Second> {
  return z
    .unknown()
    .transform((value, context) =>
      parseInto<First | Second>(context, isFirst(value) ? first : second, value),
    );
}

export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item | Item[]> {
  return either(Array.isArray, list(item).min(1, 'must not be empty'), item);
}

export interface FieldsOptions {
  /** Shown when the value is not a map. */
  example?: string;
  /** Keys that belong to the format, but not to this version. */
  unsupported?: readonly string[];
}

/** A map with known keys, which also load in snake_case. A null counts as absent. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  { example, unsupported = [] }: FieldsOptions = {},
): z.ZodPreprocess<z.ZodObject<Shape, z.core.$strict>> {
  const valid = Object.keys(shape);
  const explain = (key: string): string => {
    if (unsupported.includes(camelCase(key))) return unsupportedName('key', key);
    if (valid.includes(camelCase(key))) return `"${key}" repeats "${camelCase(key)}".`;
    return unknownName('key', key, valid);
  };
  const normalise = (value: unknown): unknown => {
    if (!isMap(value)) return value;
    const known = (key: string): string =>
      valid.includes(camelCase(key)) && !(camelCase(key) in value) ? camelCase(key) : key;
    const entries = Object.entries(value).map(([key, item]) => [known(key), item] as const);
    return Object.fromEntries(
      entries.filter(([key, item]) => item != null || !valid.includes(key)),
    );
  };
  const strict = z.strictObject(shape, {
    // One line for each key, which the loader places at that key.
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map(explain).join('\n')
        : wrongKind(example ? `a map such as ${example}` : 'a map', issue.input),
  });
  return z.preprocess(normalise, strict);
}

/** For `superRefine`: exactly one of these keys must be given. */
export function exactlyOne(
  ...keys: string[]
): (value: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (value, context) => {
    if (keys.filter((key) => value[key] !== undefined).length === 1) return;
    context.addIssue({ code: 'custom', message: `takes exactly one of ${keys.join(', ')}` });
  };
}

/** Parses with another schema from inside a transform, passing its issues on. */
export function parseInto<Value>(
  context: z.RefinementCtx,
  schema: z.ZodType<Value>,
  value: unknown,
  at: Path = [],
): Value {
  const result = schema.safeParse(value);
  for (const issue of result.error?.issues ?? []) {
    context.issues.push({
      ...issue,
      input: value,
      path: [...at, ...issue.path],
    } as z.core.$ZodRawIssue);
  }
  return result.data as Value;
}

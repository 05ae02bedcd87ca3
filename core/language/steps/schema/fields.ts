// Schema parts for hand-written files. Scalars arrive as the text that was typed, so each field
// decides what it means: `00005` stays a string, and `"5"` can be a number.
import { z } from 'zod';
import { messageOf } from '../../../base/errors.ts';
import { likeness } from '../../element/nearest.ts';
import { compileGlob, compileRegex } from '../../element/patterns.ts';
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

export const ALIASES = new Map([
  ['before', 'setup'],
  ['after', 'cleanup'],
  ['subject', 'app'],
  ['engine', 'kind'],
  ['alertHandling', 'systemAlertHandling'],
  ['dismissAlerts', 'systemAlertHandling'],
]);

/** The valid key that was written in snake_case or by another of its names, if any was. */
export function keyMeantBy(key: string, valid: readonly string[]): string {
  const name = camelCase(key);
  const alias = ALIASES.get(name);
  return alias && !valid.includes(name) && valid.includes(alias) ? alias : name;
}

export function wrongKind(wanted: string, seen: unknown): string {
  if (seen === undefined || seen === null) return `is missing: it takes ${wanted}`;
  const found = Array.isArray(seen) ? 'a list' : isMap(seen) ? 'a map' : 'text';
  return found === 'text' ? `must be ${wanted}` : `must be ${wanted}, not ${found}`;
}

/** What other tools call the same things. */
const FOREIGN_NAMES = new Map(
  Object.entries({
    tap: 'click tapon',
    doubleTap: 'dblclick doubleclick',
    rightTap: 'rightclick',
    navigate: 'goto open visit',
    fill: 'inputtext',
    setChecked: 'check uncheck',
    assert: 'expect',
    wait: 'waitfor',
    id: 'testid data-testid',
    label: 'name placeholder',
  }).flatMap(([own, others]) => others.split(' ').map((other) => [other, own] as const)),
);

export function unknownName(kind: string, name: string, valid: readonly string[]): string {
  const nearest = valid
    .map((candidate) => ({ candidate, score: likeness(camelCase(name), candidate) }))
    .sort((a, b) => b.score - a.score)[0];
  const swapped = valid.find((key) => [...key].sort().join() === [...name].sort().join());
  const translated = valid.find((key) => key === FOREIGN_NAMES.get(camelCase(name).toLowerCase()));
  const meant =
    translated ?? swapped ?? (nearest && nearest.score >= 0.5 ? nearest.candidate : undefined);
  const hint = meant ? `Did you mean "${meant}"?` : `Use one of: ${valid.join(', ')}.`;
  return `Unknown ${kind} ${JSON.stringify(name)}. ${valid.length > 0 ? hint : 'None is taken here.'}`;
}

export function reservedName(kind: string, name: string): string {
  return `The ${kind} "${name}" is reserved, and Reins does not support it.`;
}

export const text = z.string({ error: ({ input }) => wrongKind('text', input) });
export const filledText = text.min(1, 'must not be empty');

const OTHER_SCHEME = /^\s*(?!https?:)[a-z][a-z\d+.-]*:/i;

export const webAddress = filledText.refine(
  (address) => !OTHER_SCHEME.test(address),
  'must start with http:// or https://, or be relative to the app, such as /cart',
);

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

function acceptedByIntl(check: (value: string) => unknown, wanted: string): z.ZodType<string> {
  return filledText.refine((value) => {
    try {
      return isWholeToken(value) || Boolean(check(value));
    } catch {
      return false;
    }
  }, `must be ${wanted}`);
}

export const locale = acceptedByIntl((tag) => new Intl.Locale(tag), 'a locale such as en-GB');
export const timeZone = acceptedByIntl(
  (name) => new Intl.DateTimeFormat('en', { timeZone: name }),
  'a time zone such as Europe/Paris',
);

export const regex = pattern('regular expression', compileRegex);
export const glob = pattern('glob', compileGlob);

/**
 * A schema that `parse` alone decides. `outline` only says what it takes, for the JSON Schema: it
 * stands behind a choice that accepts everything.
 */
export function parsedBy<Value>(
  outline: z.ZodType,
  parse: (value: unknown, context: z.RefinementCtx) => Value,
): z.ZodType<Value> {
  return z.union([z.unknown(), outline]).transform(parse);
}

/**
 * A scalar that `read` converts. A whole token passes as it is, against its type: a step is bound
 * and parsed again before anything uses its values.
 */
function scalar<Value>(rule: z.ZodType<Value>, read: (typed: string) => unknown): z.ZodType<Value> {
  return parsedBy(z.union([rule, z.string()]), (value, context) => {
    if (isWholeToken(value)) return value as Value;
    return parseInto(context, rule, typeof value === 'string' ? read(value.trim()) : value);
  });
}

export function number(limit: (base: z.ZodNumber) => z.ZodNumber = (n) => n): z.ZodType<number> {
  const base = z.number({ error: ({ input }) => wrongKind('a number', input) });
  return scalar(limit(base), (typed) => (NUMERAL.test(typed) ? Number(typed) : typed));
}

export const positive = number((n) => n.gt(0, 'must be more than 0'));
export const fraction = number((n) =>
  n.min(0, 'must be from 0 to 1').max(1, 'must be from 0 to 1'),
);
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
  const rule = z.enum(words, {
    error: ({ input }) => wrongKind(`one of ${words.join(', ')}`, input),
  });
  return parsedBy(rule, (value, context) =>
    isWholeToken(value) ? (value as Word) : parseInto(context, rule, spelled(value) ?? value),
  );
}

export const pair = z.tuple([number(), number()], { error: 'must be [x, y]' });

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
  return parsedBy(z.union([first, second]), (value, context) =>
    parseInto<First | Second>(context, isFirst(value) ? first : second, value),
  );
}

export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item | Item[]> {
  return either(Array.isArray, list(item).min(1, 'must not be empty'), item);
}

export interface FieldsOptions {
  /** Shown when the value is not a map. */
  example?: string;
  /** Keys that the format keeps for later. */
  reserved?: readonly string[];
}

/** A map with known keys, which also load in snake_case. A null counts as absent. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  { example, reserved = [] }: FieldsOptions = {},
): z.ZodPreprocess<z.ZodObject<Shape, z.core.$strict>> {
  const valid = Object.keys(shape);
  const meant = (key: string): string => keyMeantBy(key, valid);
  const explain = (key: string, map: unknown): string => {
    if (/^\w+:\S/.test(key)) return `Put a space after the colon in ${JSON.stringify(key)}.`;
    if (reserved.includes(camelCase(key))) return reservedName('key', key);
    if (valid.includes(meant(key))) return `"${key}" repeats "${meant(key)}".`;
    // Between braces, what follows a comma in plain text is read as a key with no value.
    if (isMap(map) && map[key] === null) {
      return `Unknown key ${JSON.stringify(key)}. If it is the end of some text, put quotes around that text.`;
    }
    return unknownName('key', key, valid);
  };
  const normalise = (value: unknown): unknown => {
    if (!isMap(value)) return value;
    const taken = new Set(Object.keys(value));
    const entries = Object.entries(value).map(([key, item]) => {
      const name = valid.includes(meant(key)) && !taken.has(meant(key)) ? meant(key) : key;
      taken.add(name);
      return [name, item] as const;
    });
    return Object.fromEntries(
      entries.filter(([key, item]) => item != null || !valid.includes(key)),
    );
  };
  const strict = z.strictObject(shape, {
    // One line for each key, which the loader places at that key.
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => explain(key, issue.input)).join('\n')
        : wrongKind(example ? `a map such as ${example}` : 'a map', issue.input),
  });
  return z.preprocess(normalise, strict);
}

export const nothing = fields({}, { example: '{}' });

/** For `superRefine`: at least one of these keys must be given. */
export function someOf(
  ...keys: string[]
): (value: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (value, context) => {
    if (keys.some((key) => value[key] !== undefined)) return;
    context.addIssue({ code: 'custom', message: `needs one of ${keys.join(', ')}` });
  };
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

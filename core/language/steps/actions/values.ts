// Steps that only compute a variable.
import type { z } from 'zod';
import { quote } from '../../element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { defineStep } from '../definition.ts';
import {
  exactlyOne,
  fields,
  filledText,
  integer,
  list,
  nothing,
  number,
  oneOf,
  text,
  timeZone,
} from '../schema/fields.ts';
import { jsonText, parseExactJson, valueAt } from '../schema/json.ts';
import { shiftedTime, strftime } from '../schema/strftime.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const CHARSETS = {
  alnum: LETTERS + DIGITS,
  alpha: LETTERS,
  numeric: DIGITS,
  hex: `${DIGITS}abcdef`,
};

export const into = fields({ var: filledText }, { example: '{ var: code }' });

export const parseJson = defineStep({
  description:
    'Reads variables out of JSON text by paths such as `items[0].id`. What is not a string is stored as compact JSON.',
  example: '{ from: "${vars.order}", extract: [{ var: id, path: "items[0].id" }] }',
  isScreenless: true,
  schema: fields({
    from: text,
    extract: list(fields({ var: filledText, path: filledText }))
      .min(1, 'must not be empty')
      .refine((all) => new Set(all.map((one) => one.var)).size === all.length, 'names a var twice'),
  }),
  subject: ({ extract }) => extract.map((one) => one.var).join(', '),
  sets: ({ extract }) => extract.map((one) => one.var),
  async run({ from, extract }, context) {
    const shown = quote(from, context.screen.conceal, 300);
    const json = parseExactJson(from);
    if (json === undefined) throw new UserError(`${shown} is not JSON.`);
    const missing = extract.find(({ path }) => valueAt(json, path) === undefined);
    if (missing) throw new UserError(`There is no ${missing.path} in ${shown}.`);
    for (const one of extract) context.setVar(one.var, jsonText(valueAt(json, one.path)));
  },
});

export const totp = defineStep({
  description:
    'Stores the six-digit code that an authenticator app would show now for a base32 `secret`.',
  example: '{ secret: "${secrets.TOTP_SEED}", into: { var: code } }',
  isScreenless: true,
  schema: fields({ secret: filledText, into }),
  subject: (args) => args.into.var,
  sets: (args) => [args.into.var],
  credentials: ({ secret }) => [secret],
  async run(args, context) {
    const seed = args.secret.replace(/\s/g, '').replace(/=+$/, '').toUpperCase();
    if (!/^[A-Z2-7]+$/.test(seed)) {
      throw new UserError('The secret is not base32.', 'the key that is shown beside the QR code');
    }
    // It loads Node's cryptography, which would slow the start of every command.
    const { Secret, TOTP } = await import('otpauth');
    context.setVar(args.into.var, TOTP.generate({ secret: Secret.fromBase32(seed) }));
  },
});

const isOrdered = ({ min, max }: { min: number; max: number }): boolean => !(min > max);
const ORDER = '`min` must not be more than `max`.';

const random = fields({
  string: fields({
    length: number((n) =>
      n
        .int('must be a whole number')
        .min(1, 'must be 1 or more')
        .max(100_000, 'must be at most 100000'),
    ),
    charset: oneOf(['alnum', 'alpha', 'numeric', 'hex']).optional(),
  }).optional(),
  int: fields({ min: integer, max: integer }).refine(isOrdered, ORDER).optional(),
  float: fields({
    min: number(),
    max: number(),
    precision: number((n) =>
      n.int('must be a whole number').min(0, 'must be 0 or more').max(100, 'must be at most 100'),
    ).optional(),
  })
    .refine(isOrdered, ORDER)
    .optional(),
  uuid: nothing.optional(),
}).superRefine(exactlyOne('string', 'int', 'float', 'uuid'));

const datetime = fields({
  format: text.regex(/\S/, 'must not be blank').optional(),
  timezone: timeZone.optional(),
  offsetSeconds: integer.optional(),
  offsetMinutes: integer.optional(),
  offsetHours: integer.optional(),
  offsetDays: integer.optional(),
});

function randomValue({ string, int, float }: z.output<typeof random>): string {
  const below = (limit: number): number => Math.floor(Math.random() * limit);
  if (string) {
    const characters = CHARSETS[string.charset ?? 'alnum'];
    return Array.from({ length: string.length }, () => characters[below(characters.length)]).join(
      '',
    );
  }
  if (int) return String(int.min + below(int.max - int.min + 1));
  if (!float) return crypto.randomUUID();
  const value = float.min + Math.random() * (float.max - float.min);
  return float.precision === undefined ? String(value) : value.toFixed(float.precision);
}

function timeValue({ format, timezone = 'UTC', ...offsets }: z.output<typeof datetime>): string {
  const { offsetSeconds = 0, offsetMinutes = 0, offsetHours = 0, offsetDays = 0 } = offsets;
  const seconds = ((offsetDays * 24 + offsetHours) * 60 + offsetMinutes) * 60 + offsetSeconds;
  const time = shiftedTime(Date.now(), timezone, seconds);
  return format ? strftime(format, time) : strftime('%FT%T%z', time).replace(/\d\d$/, ':$&');
}

export const generate = defineStep({
  description:
    'Stores a `random` value (`string: { length, charset }`, `int: { min, max }`, `float: { min, max, precision }`, `uuid: {}`) or a `datetime` (a strftime `format`, a `timezone`, and `offsetSeconds`, `offsetMinutes`, `offsetHours`, `offsetDays`).',
  example: '{ random: { string: { length: 8 } }, into: { var: suffix } }',
  isScreenless: true,
  schema: fields({ random: random.optional(), datetime: datetime.optional(), into }).superRefine(
    exactlyOne('random', 'datetime'),
  ),
  subject: (args) => args.into.var,
  sets: (args) => [args.into.var],
  async run(args, context) {
    const value = args.random ? randomValue(args.random) : timeValue(args.datetime ?? {});
    context.setVar(args.into.var, value);
    context.report.generated = value;
  },
});

// Texts and numbers that may fit a schema, the most natural first.
import { sample } from 'openapi-sampler';
import RandExp from 'randexp';
import { compileRegex } from '../../../language/element/patterns.ts';
import type { Schema } from './shape.ts';

const LONGEST = 100_000;
const PATTERN_TRIES = 60;
const MOST_WORK = 2_000_000;
const USUAL_LENGTH = 8;
/** Those that the sampler lacks, or gets wrong. */
const FORMATS = new Map([
  ['byte', 'c2FtcGxl'],
  ['base64', 'c2FtcGxl'],
  ['duration', 'P1D'],
  ['time', '14:15:22Z'],
  ['url', 'http://example.com'],
  ['int32', '1'],
  ['int64', '1'],
]);

function* matchesOf(pattern: string, least: number): Generator<string> {
  const { source, flags } = compileRegex(pattern);
  const plain = source
    .replace(
      /\\p\{(\w+)\}/g,
      (_all, kind: string) => ({ N: '\\d', Z: ' ' })[kind[0] ?? ''] ?? '\\w',
    )
    .replace(/\(\?<\w+>/g, '(');
  let [seed, work] = [1, 0];
  try {
    const maker = new RandExp(plain, flags.includes('i') ? 'i' : '');
    for (let attempt = 0; attempt < PATTERN_TRIES; attempt++) {
      // The first tries repeat each part as often as they may, which reaches a `minLength`.
      const isGreedy = attempt < 3;
      maker.max = isGreedy ? Math.max(least - attempt, 3 - attempt) : (attempt % 12) + least;
      maker.randInt = (from, to) => {
        seed = (seed * 48271) % 2147483647;
        const drawn = isGreedy && least > 1 ? to : from + (seed % Math.min(to - from + 1, 200));
        // It may be a count of repeats, which the library would carry out however large.
        if ((work += drawn + 1) > MOST_WORK) throw new RangeError('The text would be too long.');
        return drawn;
      };
      yield maker.gen();
    }
  } catch {
    // The field is then refused by its path, like any other for which no value is found.
  }
}

export function* textsFor({
  format = '',
  pattern,
  minLength,
  maxLength,
}: Schema): Generator<string> {
  const [least, most] = [Number(minLength ?? 0), Number(maxLength ?? Infinity)];
  if (least > LONGEST) return;
  const usual = FORMATS.get(format) ?? (sample({ type: 'string', format }) as string);
  yield usual;
  yield usual.padStart(least, 'a').slice(0, most);
  if (typeof pattern !== 'string') return;
  // Text that a pattern barely allows, such as spaces or nothing, is often refused all the same.
  const matches = [...matchesOf(pattern, least)]
    .map((text) => text.padEnd(least, 'a'))
    .sort((a, b) => Math.abs(a.length - USUAL_LENGTH) - Math.abs(b.length - USUAL_LENGTH));
  yield* matches.filter((text) => /^[\w.@:-]+$/.test(text));
  yield* matches;
}

export function numbersFor(schema: Schema): number[] {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf } = schema;
  const bounds = [minimum, exclusiveMinimum, maximum, exclusiveMaximum].filter(
    (one) => typeof one === 'number',
  );
  const step = typeof multipleOf === 'number' ? multipleOf : 1;
  const near = [1, ...bounds].flatMap((bound) =>
    [0, 1, -1].map((by) => Number(((Math.ceil(bound / step) + by) * step).toPrecision(15))),
  );
  const [low = 0, high = 0] = bounds;
  return [...near, (low + high) / 2];
}

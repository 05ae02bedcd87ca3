// Whether two texts of two runs say the same, once what differs by itself is set aside.
import { escapeRegex } from '../../language/element/patterns.ts';
import { AGO } from '../../language/element/ranking/volatility.ts';

const DURATION = /\b\d+([.,]\d+)? ?(ms|µs)\b|\b\d+[.,]\d+ ?(s|seconds)\b/g;
const CLOCK = /^(\d\d?):(\d\d)/;
const FIGURE = /\d\d?:\d\d(:\d\d([.,]\d+)?)?|-?\d+\.\d+|[\p{L}\d_]*\d[\p{L}\d_]*/gu;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** A shorter value would be found in other words. */
const SHORTEST_VARIABLE = 4;

/** Without the times that pass while one looks, and without the values that the run made unique. */
export function steady(text: string, variables: Iterable<string> = []): string {
  for (const value of variables)
    if (value.length >= SHORTEST_VARIABLE)
      text = text.replace(new RegExp(`(%20|[ +._-])?${escapeRegex(value)}`, 'gi'), '');
  return text
    .replace(AGO, 'a moment ago')
    .replace(DURATION, 'a moment')
    .replace(UUID, '…')
    .replace(/(\d{4}-\d\d-\d\d)T/g, '$1 ');
}

export function tellsTime(text: string): boolean {
  return steady(text) !== text || /a moment|\d:\d\d/.test(text);
}

/** Equal for texts that differ only in their figures. */
export function skeletonOf(text: string): string {
  return text.replace(FIGURE, '#');
}

/** The figures in which two texts with one skeleton differ. */
export function differingFigures(then: string, now: string): [then: string, now: string][] {
  const others = now.match(FIGURE) ?? [];
  return (then.match(FIGURE) ?? []).flatMap((figure, at) =>
    figure === others[at] ? [] : [[figure, others[at] ?? '']],
  );
}

/** A stamp, a random fraction, a hash, or letters and digits that alternate as no word does. */
const MADE_UP =
  /^(\d{9,}|0\.\d{9,}|(?=.*[a-f])[\da-f]{6,}|(?=.{6}).*\d\p{L}+\d.*|(?=.*\p{L}).{16,})$/u;

function areMadeUp(then: string, now: string): boolean {
  const count = [then, now].filter((figure) => MADE_UP.test(figure)).length;
  return count === 2 || (count === 1 && then.length === now.length);
}

export class Likeness {
  /** The ids that the app gave to one thing in the two runs. */
  readonly #aliases = new Set<string>();

  learn(then: string, now: string): void {
    if (skeletonOf(then) !== skeletonOf(now)) return;
    for (const pair of differingFigures(then, now)) this.#aliases.add(pair.join(' '));
  }

  /** `minutes` lie between the two readings. */
  areAlike(then: string, now: string, minutes: number): boolean {
    if (then === now) return true;
    if (skeletonOf(then) !== skeletonOf(now)) return false;
    return differingFigures(then, now).every(
      ([a, b]) =>
        this.#aliases.has(`${a} ${b}`) ||
        areMadeUp(a, b) ||
        areClockReadings(a, b, minutes) ||
        areCloseFractions(a, b),
    );
  }
}

function areClockReadings(then: string, now: string, minutes: number): boolean {
  const [a, b] = [then, now].map((figure) => {
    const [, hour, minute] = CLOCK.exec(figure) ?? [];
    return Number(hour) * 60 + Number(minute);
  }) as [number, number];
  return (b - a + 1440) % 720 <= minutes + 1;
}

/** A place on a map or a drawing is only as exact as the pixel that was pressed. */
function areCloseFractions(then: string, now: string): boolean {
  const areExact = [then, now].some((figure) => /\.\d{4}/.test(figure));
  return areExact && Math.abs(Number(then) - Number(now)) <= Math.abs(Number(then)) / 200;
}

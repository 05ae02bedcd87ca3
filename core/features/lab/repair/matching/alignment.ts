// Lines up two screens in document order, as a diff does, but weighs every way of doing so. The
// order tells twins apart, and finds an element that has kept nothing but its place.
import type { Look, Looks } from './looks.ts';
import { wordsIn } from './similarity.ts';

/** How many elements on each side of the target take part. */
const REACH = 80;
/** The odds that an element is gone, and that the next one has moved anywhere. */
const [GONE, MOVED] = [0.3, 0.02];
/** The odds of a gap of new elements, and by how much each further one lowers them: short gaps, then long ones. */
const GAPS = [
  [0.7, 0.35],
  [0.03, 0.95],
] as const;

/** A value for each element of the new screen. */
type Row = Float64Array;

interface Sweep {
  /** How well the elements so far lead up to each one. */
  leads: Row;
  /** The odds that each was the last to be paired. */
  ends: Row;
}

export class Alignment {
  readonly #now: Looks;
  readonly #olds: Look[];
  readonly #words: Row[];
  readonly #marks: Row[];
  readonly #forward: Sweep[];
  readonly #backward: Sweep[];
  readonly #chances: Row[];

  constructor(target: Look, before: Looks, now: Looks) {
    const at = before.placeOf(target);
    this.#now = now;
    this.#olds = before.all.slice(Math.max(0, at - REACH), at + REACH + 1);
    this.#words = overlaps(this.#olds, now.all, ({ names }) => names);
    this.#marks = overlaps(this.#olds, now.all, (look) => [
      ...look.ids,
      ...look.attributes.map((mark) => mark.replace(/^\w+=/, '')),
      ...look.classes,
    ]);
    const odds = this.#olds.map((old, row) =>
      oddsOf(old, now.all, this.#words[row]!, this.#marks[row]!),
    );
    this.#forward = sweep(odds, 1);
    this.#backward = sweep(odds.toReversed(), -1).reverse();
    this.#chances = odds.map((own, row) => {
      const [ahead, behind] = [this.#forward[row]!, this.#backward[row]!];
      const chances = new Float64Array(own.length);
      let total = 0;
      for (let at = 0; at < own.length; at++) {
        chances[at] = ahead.leads[at]! * own[at]! * behind.leads[at]!;
        total += chances[at]! + GONE * ahead.leads[at]! * behind.ends[at]!;
      }
      return scaled(chances, total);
    });
  }

  /** That `old` has become `current`, from 0 to 1. */
  chance(old: Look, current: Look): number {
    return this.#cell(this.#chances, old, current);
  }

  /** That any element has become `current`. */
  chanceOfOrigin(current: Look): number {
    const at = this.#now.placeOf(current);
    return this.#chances.reduce((sum, row) => sum + row[at]!, 0);
  }

  /** From 0 to 1, with rare words counting most. */
  shared(old: Look, current: Look): { words: number; marks: number } {
    return {
      words: this.#cell(this.#words, old, current),
      marks: this.#cell(this.#marks, old, current),
    };
  }

  /** How well what stood before `old`, and what stood after it, lead to `current`. The best place has 1. */
  context(old: Look, current: Look): number[] {
    return [this.#forward, this.#backward].map((sweeps) => {
      const { leads } = sweeps[this.#olds.indexOf(old)]!;
      return leads[this.#now.placeOf(current)]! / leads.reduce((a, b) => Math.max(a, b));
    });
  }

  #cell(rows: Row[], old: Look, current: Look): number {
    return rows[this.#olds.indexOf(old)]?.[this.#now.placeOf(current)] ?? 0;
  }
}

/** That `old` is each of `all`, by what they are alone. */
function oddsOf(old: Look, all: Look[], words: Row, marks: Row): Row {
  const odds = new Float64Array(all.length);
  const { role, accepts, attributes } = old.element;
  const ratio = (a: number, b: number): number => (Math.min(a, b) + 8) / (Math.max(a, b) + 8);
  for (let at = 0; at < all.length; at++) {
    const { element, label, frame, step } = all[at]!;
    const shape = step === old.step ? 0.5 : 0;
    const kind =
      (element.attributes.tag === attributes.tag ? 1 : 0) +
      (element.role === role ? 0.5 : 0) -
      (element.accepts === accepts ? 0 : 2);
    const isNamed = label !== '' && old.label !== '';
    const name = !isNamed
      ? 0.5 * Number(label === old.label) - 0.3
      : label === old.label
        ? 3
        : 3.5 * words[at]! - 1.2;
    const size = ratio(old.frame[2], frame[2]) * ratio(old.frame[3], frame[3]);
    odds[at] = Math.exp(kind + name + 2 * marks[at]! + 1.5 * size + shape - 2.3);
  }
  return odds;
}

/** The cosine of each pair's words. */
function overlaps(olds: Look[], all: Look[], textsOf: (look: Look) => string[]): Row[] {
  const wordsOf = (look: Look): string[] => [...new Set(wordsIn(textsOf(look).join(' ')))];
  const bags = all.map(wordsOf);
  const holders = new Map<string, number[]>();
  for (const [at, bag] of bags.entries())
    for (const word of bag) (holders.get(word) ?? holders.set(word, []).get(word))?.push(at);
  const weightOf = (word: string): number => 1 / Math.sqrt(holders.get(word)?.length ?? 2);
  const lengthOf = (bag: string[]): number =>
    Math.sqrt(bag.reduce((sum, word) => sum + weightOf(word), 0));
  const lengths = bags.map(lengthOf);
  return olds.map(wordsOf).map((bag) => {
    const [row, length] = [new Float64Array(all.length), lengthOf(bag)];
    for (const word of bag) {
      const weight = weightOf(word) / length;
      for (const at of holders.get(word) ?? []) row[at]! += weight / lengths[at]!;
    }
    return row;
  });
}

/** For each old element in turn, what those before it say of its place. */
function sweep(odds: Row[], step: 1 | -1): Sweep[] {
  const count = odds[0]?.length ?? 0;
  const [[short, shortFading], [long, longFading]] = GAPS;
  let ends: Row = new Float64Array(count).fill(1 / count);
  return odds.map((own) => {
    const [leads, next] = [new Float64Array(count), new Float64Array(count)];
    let [near, far, total] = [0, 0, 0];
    for (let at = step === 1 ? 0 : count - 1; at >= 0 && at < count; at += step) {
      leads[at] = short * near + long * far + MOVED / count;
      near = near * shortFading + ends[at]!;
      far = far * longFading + ends[at]!;
      total += next[at] = leads[at]! * own[at]! + GONE * ends[at]!;
    }
    const found = { leads, ends };
    ends = scaled(next, total);
    return found;
  });
}

function scaled(row: Row, total: number): Row {
  for (let at = 0; at < row.length; at++) row[at]! /= total;
  return row;
}

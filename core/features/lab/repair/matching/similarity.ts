// How alike an element of one screen is to an element of another, over many attributes at once.
import { likeness } from '../../../../language/element/nearest.ts';
import { looksGenerated } from '../../../../language/element/ranking/volatility.ts';
import { Landmarks } from './landmarks.ts';
import type { Look, Looks, Weights } from './looks.ts';

/** A feature that neither element has is left out, and the rest share its weight. */
const WEIGHTS = {
  kind: 2,
  label: 3,
  id: 2.5,
  attributes: 2,
  classes: 1,
  neighbours: 3,
  ancestry: 0.7,
  size: 0.5,
  place: 0.7,
};

const FEATURES = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];

const LANDMARKS_SAMPLED = 12;
/** How alike a feature stays when a page is only touched up. */
const USUALLY_KEPT = 0.8;
const HALVING_PIXELS = 60;
/** An id that is new on the screen may be any old one, renamed. */
const RENAMED_ID = 0.3;

export type Features = Record<keyof typeof WEIGHTS, number | undefined>;

export class Similarity {
  readonly before: Looks;
  readonly now: Looks;
  readonly landmarks: Landmarks;
  readonly #known: Features[];
  readonly #weights = { ...WEIGHTS };
  readonly #parts = new Map<string, ReturnType<typeof partsIn>>();
  readonly #rarities = [new Map<string[], Weights>(), new Map<string[], Weights>()] as const;
  readonly #scores = new Map<Look, Map<Look, number>>();

  constructor(target: Look, before: Looks, now: Looks) {
    this.before = before;
    this.now = now;
    this.landmarks = new Landmarks(before, now);
    this.#known = this.landmarks
      .near(target, LANDMARKS_SAMPLED)
      .map((pair) => this.features(...pair));
    // What a redesign changed even for the landmarks says less about the target.
    for (const name of ['neighbours', 'ancestry', 'place', 'size', 'classes'] as const)
      this.#weights[name] *= Math.min(1, this.usual(name) / USUALLY_KEPT);
  }

  /** How alike this feature has stayed for the landmarks near the target. */
  usual(name: keyof Features): number {
    const values = [1, ...this.#known.flatMap((features) => features[name] ?? [])];
    return values.reduce((sum, value) => sum + value) / values.length;
  }

  /** From 0 to 1. */
  readonly score = (old: Look, current: Look): number => {
    const known = this.#scores.get(old) ?? new Map<Look, number>();
    const score = known.get(current) ?? weighed(this.features(old, current), this.#weights);
    this.#scores.set(old, known.set(current, score));
    return score;
  };

  /** Leaves out the surroundings, which cost the most to compare. */
  roughScore(old: Look, current: Look): number {
    return weighed(this.#ownFeatures(old, current), this.#weights);
  }

  features(old: Look, current: Look): Features {
    const { before, now } = this;
    return {
      ...this.#ownFeatures(old, current),
      neighbours: cosine(before.neighboursOf(old), now.neighboursOf(current)),
      ancestry: cosine(before.ancestryOf(old), now.ancestryOf(current)),
      place: 1 / (1 + this.landmarks.distance(old, current) / HALVING_PIXELS),
    };
  }

  #ownFeatures(old: Look, current: Look): Omit<Features, 'neighbours' | 'ancestry' | 'place'> {
    const [[, , width, height], [, , across, down]] = [old.frame, current.frame];
    const ratio = (a: number, b: number): number => (Math.min(a, b) + 8) / (Math.max(a, b) + 8);
    return {
      kind: kindLikeness(old, current),
      label: this.#nameLikeness(old, current),
      id: this.#idLikeness(old.ids, current.ids),
      attributes: this.#overlap(
        old.attributes,
        current.attributes,
        old.attributes.length > 0 && current.attributes.length > 0,
      ),
      classes: this.#overlap(old.classes, current.classes, false),
      size: ratio(width, across) * ratio(height, down),
    };
  }

  #nameLikeness(old: Look, current: Look): number | undefined {
    if (old.label === current.label && old.label !== '') return 1;
    // A label that another element had is no rewording of this one's.
    const wasTaken = current.label !== '' && this.before.countOf(current.label) > 0;
    // A name that an element has gained says nothing.
    if (old.names.length === 0 && !wasTaken) return undefined;
    const likenesses = old.names.flatMap((a) =>
      current.names.map((b) => Math.min(0.9, this.#wordLikeness(a, b))),
    );
    return Math.max(0, ...likenesses) * (wasTaken ? 0.5 : 1);
  }

  #wordLikeness(a: string, b: string): number {
    return wordLikeness(a, b, (text) => {
      const parts = this.#parts.get(text) ?? partsIn(text);
      this.#parts.set(text, parts);
      return parts;
    });
  }

  #idLikeness(old: string[], current: string[]): number | undefined {
    // One that was added or dropped says nothing.
    if (old.length === 0 || current.length === 0) return undefined;
    const likenessOf = (a: string, b: string): number => {
      // A generated id may pass to another element.
      if (a === b) return looksGenerated(a) ? 0.8 : 1;
      // One that the old screen had is no new spelling of another.
      return this.before.countOf(b) > 0 ? 0 : Math.max(RENAMED_ID, this.#wordLikeness(a, b) ** 2);
    };
    return Math.max(...old.flatMap((a) => current.map((b) => likenessOf(a, b))));
  }

  /** A mark that few elements have says more. One that the other screen lacks may only have been renamed. */
  #overlap(old: string[], current: string[], countsRenamed: boolean): number | undefined {
    if (old.length + current.length === 0) return undefined;
    const known = this.#rarities[countsRenamed ? 1 : 0];
    const rarities = (marks: string[], own: Looks, other: Looks): Weights => {
      const weights =
        known.get(marks) ??
        new Map(
          marks
            .filter((mark) => countsRenamed || other.countOf(mark) > 0)
            .map((mark) => [mark, own.countOf(mark) ** -0.25]),
        );
      known.set(marks, weights);
      return weights;
    };
    return cosine(rarities(old, this.before, this.now), rarities(current, this.now, this.before));
  }
}

function weighed(features: Partial<Features>, weights: typeof WEIGHTS): number {
  let [sum, total] = [0, 0];
  for (const name of FEATURES) {
    const [value, weight] = [features[name], weights[name]];
    if (value !== undefined) [sum, total] = [sum + weight * value, total + weight];
  }
  return sum / total;
}

function cosine(a: Weights, b: Weights): number | undefined {
  if (a.size === 0 && b.size === 0) return undefined;
  let [dot, left, right] = [0, 0, 0];
  a.forEach((weight, key) => {
    dot += weight * (b.get(key) ?? 0);
    left += weight ** 2;
  });
  b.forEach((weight) => (right += weight ** 2));
  return dot && dot / Math.sqrt(left * right);
}

const PRESSED = ['button', 'link', 'menuitem', 'tab', 'option', 'treeitem'];

function kindLikeness({ element: a }: Look, { element: b }: Look): number {
  if (a.accepts !== b.accepts) return a.accepts && b.accepts ? 0.2 : 0;
  const [isSameTag, isSameType] = ['tag', 'type'].map(
    (name) => a.attributes[name] === b.attributes[name],
  );
  if (a.role === b.role) return isSameTag && isSameType ? 1 : 0.8;
  const arePressed = [a, b].every(
    ({ role, attributes }) => PRESSED.includes(role ?? '') || attributes.tag === 'a',
  );
  if (arePressed || isSameTag) return 0.6;
  return a.control === b.control ? 0.3 : 0.2;
}

export function wordsIn(text: string): string[] {
  return (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(/\p{L}+|\d+/gu) ?? []
  );
}

/** Runs of three letters, by which "E-mail" is like "Your email". */
function triplesIn(text: string): string[] {
  const letters = wordsIn(text).join('');
  return Array.from({ length: letters.length - 2 }, (_, at) => letters.slice(at, at + 3));
}

function partsIn(text: string): Record<'words' | 'triples', Set<string>> {
  return { words: new Set(wordsIn(text)), triples: new Set(triplesIn(text)) };
}

/** Unrelated texts share some letters, so weak likeness in spelling counts for nothing. */
export function wordLikeness(a: string, b: string, partsOf = partsIn): number {
  if (a === b) return 1;
  // Figures that look alike are other figures.
  if (!/\p{L}/u.test(a + b))
    return 0.9 * Number(wordsIn(a).length > 0 && wordsIn(a).join() === wordsIn(b).join());
  const shared = (kind: 'words' | 'triples'): number => {
    const [left, right] = [partsOf(a)[kind], partsOf(b)[kind]];
    return left.intersection(right).size / (Math.sqrt(left.size * right.size) || 1);
  };
  return 0.9 * Math.max(shared('words'), shared('triples'), (likeness(a, b) - 0.35) / 0.65, 0);
}

// The target and its look-alikes are paired with the new screen's elements together, so that an
// element which another one explains better is never taken for the target.
import type { UiElement } from '../../../../language/element/element.ts';
import { SURROUNDINGS } from '../../../../language/element/fingerprint.ts';
import type { ElementTree } from '../../../../language/element/tree.ts';
import type { Look } from './looks.ts';
import type { Similarity } from './similarity.ts';

const SHORTLIST = 25;
const CONTENDERS = 7;
/** In a tie an element goes to a look-alike, and not to the target. */
const HANDICAP = 0.02;
/** Under this score a look-alike is gone, and has no claim. */
const WEAKEST_CLAIM = 0.5;

export interface Pairing {
  look: Look;
  /** The element of the old screen that explains it better than the target does. */
  was: Look | undefined;
  /** How much worse the next best reading is than that this is the target. */
  lead: number;
  /** The score of the closest other element of the old screen. */
  rival: number;
}

/** The elements that are closest to the target, closest first, with those of `also`. */
export function pairUp(target: Look, similarity: Similarity, also: Look[]): Pairing[] {
  const { before, now, score } = similarity;
  const closest = closestTo(
    now.all,
    (look) => similarity.roughScore(target, look),
    (look) => score(target, look),
    CONTENDERS,
  );
  const contenders = [...new Set([...closest, ...also])];
  const others = before.all.filter((look) => !isNested(before.tree, target.element, look.element));
  const claims = contenders.flatMap((current) =>
    closestTo(
      others,
      (old) => similarity.roughScore(old, current),
      (old) => score(old, current),
      CONTENDERS,
    ).map((old) => ({ old, current })),
  );

  // Closest pairs first. The target takes part, or a look-alike that is gone would take its element.
  const partners = new Map<Look, Look>();
  const worth = ({ old, current }: (typeof claims)[number]): number =>
    score(old, current) - (old === target ? HANDICAP : 0);
  for (const { old, current } of [
    ...claims,
    ...contenders.map((current) => ({ old: target, current })),
  ].sort((a, b) => worth(b) - worth(a))) {
    if (
      partners.has(old) ||
      partners.has(current) ||
      (old !== target && score(old, current) < WEAKEST_CLAIM)
    )
      continue;
    partners.set(old, current).set(current, old);
  }
  const formerSelf = (current: Look): Look | undefined => {
    const old = partners.get(current);
    return old === target ? undefined : old;
  };

  return contenders.map((one) => {
    const own = score(target, one);
    const isUnseen = liesBeyond(one, target, similarity);
    const rivals = claims.filter(({ current }) => current === one).map(({ old }) => old);
    const leads = [
      ...contenders
        .filter((look) => !isNested(now.tree, one.element, look.element))
        .map((look) => {
          const old = formerSelf(look);
          // The two might have to change partners.
          return old
            ? own + score(old, look) - score(target, look) - score(old, one)
            : own - score(target, look);
        }),
      ...rivals
        .filter((old) => isUnseen || (partners.get(old) ?? one) === one)
        .map((old) => own - score(old, one)),
    ];
    return {
      look: one,
      was: formerSelf(one),
      lead: Math.min(1, ...leads),
      rival: Math.max(0, ...rivals.map((old) => score(old, one))),
    };
  });
}

/** The rough score only spares the work. Among equal twins it cannot choose, so all near its top are kept. */
function closestTo(
  looks: Look[],
  roughly: (look: Look) => number,
  exactly: (look: Look) => number,
  count: number,
): Look[] {
  const ranked = (some: Look[], scoreOf: (look: Look) => number): { look: Look; score: number }[] =>
    some.map((look) => ({ look, score: scoreOf(look) })).sort((a, b) => b.score - a.score);
  const rough = ranked(looks, roughly);
  const floor = Math.min(rough[SHORTLIST]?.score ?? 0, (rough[0]?.score ?? 0) - 0.1);
  const shortlist = rough.filter(({ score }) => score >= floor).map(({ look }) => look);
  return ranked(shortlist, exactly)
    .slice(0, count)
    .map(({ look }) => look);
}

/** A fingerprint holds a part of a long screen. What lies outside that part may have been there all along. */
function liesBeyond(look: Look, target: Look, { before, now, landmarks }: Similarity): boolean {
  const [then, here] = [before.placeOf(target), now.placeOf(look)];
  const marks = landmarks.current.map((one) => now.placeOf(one));
  return (
    (then >= SURROUNDINGS && !marks.some((at) => at < here && at > here - SURROUNDINGS)) ||
    (before.all.length - then > SURROUNDINGS &&
      !marks.some((at) => at > here && at < here + SURROUNDINGS))
  );
}

/** A wrapper that holds nothing else is no other element to a tap or a check. */
export function isNested(tree: ElementTree, a: UiElement, b: UiElement): boolean {
  const wraps = (outer: UiElement, inner: UiElement): boolean => {
    const [only, another] = tree.childrenOf(outer);
    return outer === inner || (only !== undefined && !another && !outer.text && wraps(only, inner));
  };
  return wraps(a, b) || wraps(b, a) || areLayers(a, b);
}

/** Such as the canvases of one drawing. Whichever is on top takes the input for all. */
export function areLayers(a: UiElement, b: UiElement): boolean {
  return (
    [a, b].every(({ label, control }) => !label && !control) &&
    a.parent === b.parent &&
    a.attributes.tag === b.attributes.tag &&
    a.frame.join() === b.frame.join()
  );
}

import type { UiElement } from './element.ts';
import { UserError } from '../../base/errors.ts';
import { ownFieldsTest } from './fits.ts';
import { holdsFrame } from './geometry.ts';
import { FIT, isWidget, nameFit } from './names.ts';
import { type Anchors, keepClosest, keepPlaced } from './relations.ts';
import { relationsOf, type Selector } from './selector.ts';
import type { ElementTree } from './tree.ts';

export type Resolution =
  | { outcome: 'found'; element: UiElement }
  | { outcome: 'missing' }
  | { outcome: 'ambiguous'; candidates: UiElement[] };

/** Every match, in document order. */
export function findAll(tree: ElementTree, selector: Selector): UiElement[] {
  const matches = matchIgnoringIndex(tree, selector);
  if (selector.index === undefined) return matches;
  const picked = distinct(matches, selector).at(selector.index);
  return picked ? [picked] : [];
}

/** The one element that the selector names. Several matches are never narrowed by a guess. */
export function resolveOne(tree: ElementTree, selector: Selector): Resolution {
  const candidates = findDistinct(tree, selector);
  const [element] = candidates;
  if (!element) return { outcome: 'missing' };
  return candidates.length > 1
    ? { outcome: 'ambiguous', candidates }
    : { outcome: 'found', element };
}

/** The matches that resolve-one chooses among. */
export function findDistinct(tree: ElementTree, selector: Selector): UiElement[] {
  const matches = findAll(tree, selector);
  const inPlay = matches.filter(({ outOfPlay }) => !outOfPlay);
  const candidates = distinct(inPlay.length > 0 ? inPlay : matches, selector);
  const anchors = candidates.length > 1 ? anchorsIn(tree, selector) : [];
  return anchors.length > 0 ? keepClosest(candidates, anchors) : candidates;
}

/** The matches that `index` counts. Those that are out of play count too, so a dialog shifts no position. */
export function findCounted(tree: ElementTree, selector: Selector): UiElement[] {
  return distinct(findAll(tree, selector), selector);
}

/** Equal for elements that nobody could tell apart, which count as one. */
export function appearanceOf({ identifier, label, value, traits, frame }: UiElement): string {
  return JSON.stringify([identifier, label, value, traits.toSorted(), frame]);
}

function matchIgnoringIndex(tree: ElementTree, selector: Selector): UiElement[] {
  if (selector.css !== undefined && !tree.snapshot.css?.includes(selector.css)) {
    throw new UserError('A css selector needs a live web page, and this tree is not one.');
  }
  let matches = tree.elements.filter(
    ownFieldsTest<UiElement>(selector, (element) => tree.visibleText(element)),
  );
  if (selector.within) matches = keepWithin(tree, matches, findAll(tree, selector.within));
  if (selector.name !== undefined) matches = keepBestNamed(tree, matches, selector.name);
  if (selector.text !== undefined) matches = innermost(tree, matches, () => true);

  // A wrapper's label is only the text of what it wraps, so a pattern would fit them all.
  const wraps = (outer: UiElement, inner: UiElement): boolean =>
    selector.labelMatches !== undefined || (outer.label !== null && outer.label === inner.label);
  const anchors = anchorsIn(tree, selector);
  if (anchors.length > 0) {
    // A wrapper may start above what its text stands below.
    const unwrapped = innermost(
      tree,
      matches,
      (outer, inner) => !outer.control && wraps(outer, inner),
    );
    matches = keepPlaced(unwrapped, anchors);
  }

  // A list may keep options of no size for screen readers, and draw the real ones as plain text.
  const sized = matches.filter(({ outOfPlay }) => outOfPlay !== 'sizeless');
  if (sized.length > 0 && !sized.some(isControl)) matches = matches.filter((one) => !one.control);
  const controls = matches.filter(isControl);
  matches = controls.length > 0 ? controls : innermost(tree, matches, wraps);
  return selector.near ? keepNearest(tree, matches, findAll(tree, selector.near)) : matches;
}

function anchorsIn(tree: ElementTree, selector: Selector): Anchors {
  return relationsOf(selector).map(([relation, other]) => [relation, findAll(tree, other)]);
}

function isControl({ control }: UiElement): boolean {
  return control;
}

/** The closest fits, less the boxes that only repeat the name of what they hold. */
function keepBestNamed(tree: ElementTree, matches: UiElement[], name: string): UiElement[] {
  const fits = matches.map(nameFit(name));
  const best = fits.reduce((most, fit) => Math.max(most, fit), FIT.none);
  return innermost(
    tree,
    matches.filter((_, at) => fits[at] === best),
    (outer, inner) => !isWidget(outer) || isWidget(inner),
  );
}

function keepWithin(tree: ElementTree, matches: UiElement[], scopes: UiElement[]): UiElement[] {
  if (tree.snapshot.withinByFrame) {
    return matches.filter(({ frame }) => scopes.some((scope) => holdsFrame(scope.frame, frame)));
  }
  const isScope = new Set(scopes);
  return matches.filter((match) => [match, ...tree.ancestorsOf(match)].some((e) => isScope.has(e)));
}

function innermost(
  tree: ElementTree,
  matches: UiElement[],
  yieldsTo: (outer: UiElement, inner: UiElement) => boolean,
): UiElement[] {
  const outer = new Set(
    matches.flatMap((match) => tree.ancestorsOf(match).filter((above) => yieldsTo(above, match))),
  );
  return matches.filter((match) => !outer.has(match));
}

function keepNearest(tree: ElementTree, matches: UiElement[], anchors: UiElement[]): UiElement[] {
  const closeness = tree.closenessTo(anchors);
  const best = matches.reduce((most, match) => Math.max(most, closeness.get(match) ?? -1), 0);
  return matches.filter((match) => closeness.get(match) === best);
}

function distinct(matches: UiElement[], selector: Selector): UiElement[] {
  if (matches.length < 2) return matches;
  const firstOfEach = [...Map.groupBy(matches, appearanceOf).values()].flatMap((twins) =>
    twins.slice(0, 1),
  );
  if (selector.traits?.includes('other')) return firstOfEach;
  const typed = firstOfEach.filter((element) => !element.traits.includes('other'));
  return typed.length > 0 ? typed : firstOfEach;
}

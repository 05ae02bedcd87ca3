// What a step wants of a selector decides which other selectors may take its place.
import { resolveOne } from '../../language/element/match.ts';
import type { UiElement } from '../../language/element/element.ts';
import {
  type RankedSelector,
  type RankOptions,
  rankSelectors,
} from '../../language/element/ranking/rank.ts';
import {
  RELATIONS,
  relationsOf,
  cssOf,
  isSameSelector,
  type Selector,
  wordsIn,
} from '../../language/element/selector.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import type { Path } from '../../language/steps/schema/fields.ts';

/** `presence` is a check that something is there, so the selector's words are its expected value. */
export type Purpose = 'action' | 'presence' | 'content' | 'state' | 'set';

const STATE_TRAITS = ['selected', 'notEnabled'];

/** From the selector's path in its step. */
export function purposeOf([action, part, inner]: Path): Purpose {
  if (action === 'extract') return 'content';
  if (action === 'if' || action === 'forEach') return 'set';
  if (action !== 'assert' && action !== 'wait') return 'action';
  if (part === 'for' || inner === 'exists' || inner === 'visible') return 'presence';
  if (inner === 'text' || inner === 'label') return 'content';
  return inner === 'count' || inner === 'gone' || inner === 'visual' ? 'set' : 'state';
}

/** The fields that say what must be true of the element, and not which one it is. */
export function expectationIn(written: Selector, purpose: Purpose): Selector {
  const { name, label, labelMatches, text, value } = written;
  const states = written.traits?.filter((trait) => STATE_TRAITS.includes(trait));
  const fields = {
    ...(purpose === 'presence' && { name, label, labelMatches, text }),
    ...(purpose === 'presence' && Object.fromEntries(relationsOf(written))),
    value,
    traits: states?.length ? states : undefined,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, item]) => item !== undefined));
}

/** The ranking for the element, with whatever the written selector expects of it kept. */
export function substitutesFor(
  tree: ElementTree,
  element: UiElement,
  { written, purpose }: { written: Selector; purpose: Purpose },
  options: RankOptions = {},
): RankedSelector[] {
  const textless =
    purpose === 'content' ? rankSelectors(tree, element, { ...options, ignoreOwnText: true }) : [];
  const ranked =
    textless.length > 0
      ? textless
      : rankSelectors(tree, element, {
          ...options,
          isForInput: purpose === 'action' && written.name !== undefined,
        });
  const expected = expectationIn(written, purpose);
  const hasWords = (wordsIn(expected) ?? expected.labelMatches ?? expected.text) !== undefined;
  return ranked
    .map((one) => {
      const { label, labelMatches, text, ...rest } = one.selector;
      const own = hasWords ? rest : { ...one.selector, label, labelMatches, text };
      const merged = { role: own.role, id: own.id, ...own, ...expected };
      const fields = Object.entries(merged).filter(([, item]) => item !== undefined);
      // A scope reads best after what it narrows.
      const isScope = ([key]: [string, unknown]): number =>
        Number(['within', 'near', ...RELATIONS, 'index'].includes(key));
      return {
        ...one,
        selector: Object.fromEntries(fields.sort((a, b) => isScope(a) - isScope(b))),
      };
    })
    .filter(
      ({ selector }) => Object.keys(expected).length === 0 || findsOnly(tree, selector, element),
    )
    .filter(
      ({ selector }, at, all) =>
        all.findIndex((one) => isSameSelector(one.selector, selector)) === at,
    );
}

/** A `css` selector that the tree has not tried cannot be vouched for. */
export function findsOnly(tree: ElementTree, selector: Selector, element: UiElement): boolean {
  if (!cssOf([selector]).every((css) => tree.snapshot.css?.includes(css))) return false;
  const found = resolveOne(tree, selector);
  return found.outcome === 'found' && found.element.ref === element.ref;
}

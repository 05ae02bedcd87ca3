import { kindOf } from '../describe.ts';
import type { UiElement } from '../element.ts';
import { orderlessKey, type Selector } from '../selector.ts';
import type { ElementTree } from '../tree.ts';
import { type Grade, gradeSelector } from './grade.ts';
import { riskOf } from './risk.ts';
import { type RankOptions, type Way, waysToName } from './ways.ts';

export type { RankOptions };

export interface RankedSelector {
  selector: Selector;
  grade: Grade;
  reason: string;
}

const CONTAINERS_KEPT = 2;

/**
 * The selectors that resolve to this element alone, best first. Those with `css` are judged on
 * stored attributes, so a live page has the last word on them.
 */
export function rankSelectors(
  tree: ElementTree,
  element: UiElement,
  options: RankOptions = {},
): RankedSelector[] {
  const ways = waysToName(tree, element, options).sort((a, b) => riskOf(a.signs) - riskOf(b.signs));
  const kinds = Map.groupBy(ways, kindOfWay);
  const isKept = (way: Way): boolean =>
    (kinds.get(kindOfWay(way))?.indexOf(way) ?? 0) < (way.selector.within ? CONTAINERS_KEPT : 1);
  return ways
    .filter(isKept)
    .map(({ selector, reason }) => ({ selector, grade: gradeSelector(selector).grade, reason }));
}

/** Equal for ways that differ only in their container, or in their caption, and for positions. */
function kindOfWay({ selector: { within, near, index, ...own } }: Way): string {
  if (index !== undefined) return own.css ? 'position by css' : 'position';
  return orderlessKey([own, Boolean(within), Boolean(near)]);
}

/** A test id for the app's developers to add. */
export function suggestIdentifier(tree: ElementTree, element: UiElement): string {
  const scope = tree.ancestorsOf(element).find(({ identifier }) => identifier)?.identifier;
  const { name, tag } = element.attributes;
  const classes = tag && element.attributes.class;
  const words = (element.label ?? name ?? classes ?? '').toLowerCase().match(/\p{L}+/gu) ?? [];
  return [scope, words.slice(0, 3).join('-') || kindOf(element)].filter(Boolean).join('.');
}

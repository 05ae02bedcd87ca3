import type { Driver } from '../driver/driver.ts';
import type { UiElement } from '../element/element.ts';
import { resolveOne } from '../element/match.ts';
import { type RankedSelector, type RankOptions, rankSelectors } from '../element/rank.ts';
import { ElementTree } from '../element/tree.ts';

/** An element, the screen at that moment, and the selectors that were unique on it. */
export interface Located {
  tree: ElementTree;
  element: UiElement;
  selectors: RankedSelector[];
}

export async function locate(app: Driver, ref: string | undefined): Promise<Located | undefined> {
  if (ref === undefined) return undefined;
  const tree = new ElementTree(await app.snapshot({ refs: [ref] }));
  const element = tree.get(ref);
  return element && { tree, element, selectors: await rankLive(app, tree, element) };
}

/** The ranking, less the `css` selectors that also fit a node outside the snapshot. */
export async function rankLive(
  app: Driver,
  tree: ElementTree,
  element: UiElement,
  options?: RankOptions,
): Promise<RankedSelector[]> {
  const ranked = rankSelectors(tree, element, options);
  const styled = ranked.map(({ selector }) => selector).filter(({ css }) => css !== undefined);
  if (styled.length === 0) return ranked;
  const live = new ElementTree(await app.snapshot({ only: styled }));
  return ranked.filter(({ selector }) => {
    const found = styled.includes(selector) ? resolveOne(live, selector) : undefined;
    return !found || (found.outcome === 'found' && found.element.ref === element.ref);
  });
}

/** The element as it is now. */
export async function readElement(
  app: Driver,
  ref: string | undefined,
): Promise<UiElement | undefined> {
  if (ref === undefined) return undefined;
  const { elements } = await app.snapshot({ only: [], refs: [ref] });
  return elements.find((element) => element.ref === ref);
}

export async function focusedElement(app: Driver): Promise<UiElement | undefined> {
  const { elements } = await app.snapshot({ only: [], focused: true });
  // An iframe has the focus too while an element inside it does.
  return elements.findLast(({ focused }) => focused);
}

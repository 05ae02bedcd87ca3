import type { Driver } from '../../engine/driver.ts';
import { tellsAge } from '../../engine/effect/likeness.ts';
import type { Conceal } from '../../language/element/describe.ts';
import type { UiElement } from '../../language/element/element.ts';
import { resolveOne } from '../../language/element/match.ts';
import {
  type RankedSelector,
  type RankOptions,
  rankSelectors,
} from '../../language/element/ranking/rank.ts';
import { cssOf } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';

/** An element, the screen at that moment, and the selectors that were unique on it. */
export interface Located {
  tree: ElementTree;
  element: UiElement;
  selectors: RankedSelector[];
}

/** A number in an attribute is mostly a record's key, which the next run's record will not have. */
function isKeyed({ selector }: RankedSelector): boolean {
  return /\[data-[\w-]+="\d+"\]/.test(selector.css ?? '');
}

/** Even a position outlasts "2 seconds ago". */
function steadiestFirst(ranked: RankedSelector[]): RankedSelector[] {
  const doubtOf = (one: RankedSelector): number => {
    if (tellsAge(JSON.stringify(one.selector))) return 3;
    return one.grade === 'fragile' ? 2 : Number(isKeyed(one));
  };
  return ranked.toSorted((a, b) => doubtOf(a) - doubtOf(b));
}

/** Names the elements of a live app. */
export class Locator {
  readonly #app: Driver;
  readonly #conceal: Conceal;

  constructor(app: Driver, conceal: Conceal) {
    this.#app = app;
    this.#conceal = conceal;
  }

  async locate(ref: string | undefined): Promise<Located | undefined> {
    if (ref === undefined) return undefined;
    const tree = new ElementTree(await this.#app.snapshot({ refs: [ref], detail: true }));
    const element = tree.get(ref);
    return element && { tree, element, selectors: await this.rank(tree, element) };
  }

  /** The ranking, with `css` selectors tried on the nodes outside the snapshot too. */
  async rank(
    tree: ElementTree,
    element: UiElement,
    options?: RankOptions,
  ): Promise<RankedSelector[]> {
    const settings = { ...options, conceal: this.#conceal };
    const ranked = steadiestFirst(rankSelectors(tree, element, settings));
    const sound = await this.#withoutAmbiguous(ranked, element);
    const [best] = sound;
    const isGood = best === ranked[0] || (best && best.grade !== 'fragile');
    if (isGood && !(best && isKeyed(best))) return sound;

    // With its look-alikes in the tree, the ranking can tell it from them by what stands near it.
    const css = cssOf(ranked.map(({ selector }) => selector));
    const wider = new ElementTree(
      await this.#app.snapshot({ css, refs: [element.ref], detail: true }),
    );
    const same = wider.get(element.ref);
    const again =
      same &&
      (await this.#withoutAmbiguous(steadiestFirst(rankSelectors(wider, same, settings)), same));
    return again?.length ? again : sound;
  }

  async #withoutAmbiguous(ranked: RankedSelector[], element: UiElement): Promise<RankedSelector[]> {
    const styled = ranked.map(({ selector }) => selector).filter(({ css }) => css !== undefined);
    if (styled.length === 0) return ranked;
    const live = new ElementTree(await this.#app.snapshot({ only: styled }));
    return ranked.filter(({ selector }) => {
      const found = styled.includes(selector) ? resolveOne(live, selector) : undefined;
      // In a real window the element may have left by now, which says nothing against the selector.
      if (!found || found.outcome === 'missing') return true;
      return found.outcome === 'found' && found.element.ref === element.ref;
    });
  }
}

import type { Driver } from '../../engine/driver.ts';
import type { Conceal } from '../../language/element/describe.ts';
import type { UiElement } from '../../language/element/element.ts';
import { resolveOne } from '../../language/element/match.ts';
import {
  type RankedSelector,
  type RankOptions,
  rankSelectors,
} from '../../language/element/ranking/rank.ts';
import { signsOf } from '../../language/element/ranking/signs.ts';
import { cssOf } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';

/** An element, the screen at that moment, and the selectors that were unique on it. */
export interface Located {
  tree: ElementTree;
  element: UiElement;
  selectors: RankedSelector[];
}

const isKeyed = (one: RankedSelector | undefined): boolean =>
  one !== undefined && signsOf(one.selector).includes('recordKey');
const isSturdy = (one: RankedSelector | undefined): boolean =>
  one !== undefined && one.grade !== 'fragile' && !isKeyed(one);

export const FOR_INPUT: RankOptions = { isForInput: true };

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
    return element && { tree, element, selectors: await this.rank(tree, element, FOR_INPUT) };
  }

  /** The ranking, with `css` selectors tried on the nodes outside the snapshot too. */
  async rank(
    tree: ElementTree,
    element: UiElement,
    options?: RankOptions,
  ): Promise<RankedSelector[]> {
    const settings = { ...options, conceal: this.#conceal };
    const ranked = rankSelectors(tree, element, settings);
    const sound = await this.#withoutAmbiguous(ranked, element);
    const [best] = sound;
    if (best === ranked[0] ? !isKeyed(best) : isSturdy(best)) return sound;

    // With its look-alikes in the tree, the ranking can tell it from them by what stands near it.
    const css = cssOf(ranked.map(({ selector }) => selector));
    const wider = new ElementTree(
      await this.#app.snapshot({ css, refs: [element.ref], detail: true }),
    );
    const same = wider.get(element.ref);
    const again =
      same && (await this.#withoutAmbiguous(rankSelectors(wider, same, settings), same));
    return again?.length ? again : sound;
  }

  async #withoutAmbiguous(ranked: RankedSelector[], element: UiElement): Promise<RankedSelector[]> {
    const styled = ranked.map(({ selector }) => selector).filter((one) => cssOf([one]).length > 0);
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

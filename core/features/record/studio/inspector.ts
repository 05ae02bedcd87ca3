import {
  isEnabled,
  type Point,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import { stackAt } from '../../../language/element/geometry.ts';
import { type IdHealth, idHealth } from '../../../language/element/ranking/id-health.ts';
import { findAll } from '../../../language/element/match.ts';
import {
  type RankedSelector,
  type RankOptions,
  rankSelectors,
  suggestIdentifier,
} from '../../../language/element/ranking/rank.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { Locator } from '../locate.ts';
import { type Offer, offersFor, pageOffers } from '../offers.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { parseSelector } from '../../../language/scenario/editing/typed-selector.ts';
import type { SnapshotQuery } from '../../../language/element/snapshot-query.ts';
import { describeReach } from '../../../language/steps/waiting/screen.ts';
import type { ElementDetails } from './inspection.ts';
import type { StudioParts } from '../../../services/studio/playback.ts';

/** Answers questions about the screen in the mirror, live or frozen. It sends no input. */
export class Inspector {
  readonly #parts: StudioParts;

  constructor(parts: StudioParts) {
    this.#parts = parts;
  }

  async snapshot(): Promise<Snapshot> {
    return (await this.#tree()).snapshot;
  }

  /** What is there, topmost first. A container under it may hold the text of a whole page. */
  async pick(point: Point, most?: number): Promise<UiElement[]> {
    const { frozen } = this.#parts.live;
    if (frozen) return stackAt(frozen.elements, point).slice(0, most);
    const refs = (await this.#parts.live.requireSession().app().pick(point, 'look')).slice(0, most);
    const tree = await this.#tree({ only: [], refs });
    return refs.flatMap((ref) => tree.get(ref) ?? []);
  }

  async details(ref: string): Promise<ElementDetails | null> {
    const tree = await this.#tree({ refs: [ref] });
    const element = tree.get(ref);
    if (!element) return null;
    const [ranked, textless] = await Promise.all([
      this.#rank(tree, element),
      this.#rank(tree, element, { ignoreOwnText: true }),
    ]);
    const selector = ranked[0]?.selector;
    const textlessSelector = textless.find(({ grade }) => grade !== 'fragile')?.selector;
    return {
      element,
      selectors: ranked.map((one) => ({
        ...one,
        selector: this.#secrets.phraseSelector(one.selector),
      })),
      suggestedId: ranked.some(({ grade }) => grade === 'stable')
        ? null
        : suggestIdentifier(tree, element),
      tap: this.#parts.live.frozen ? null : await this.#tapOn(element),
      offers: selector
        ? offersFor({ tree, element, selector, textlessSelector }, this.#secrets)
        : [],
    };
  }

  async find(typed: string): Promise<UiElement[]> {
    const written = parseSelector(typed);
    const { bindings, vars } = this.#parts.live.requireSession();
    const selector = bindings.bind(written, vars);
    return findAll(await this.#tree({ only: [selector] }), selector);
  }

  async health(): Promise<IdHealth> {
    const project = this.#parts.workspace.requireProject();
    return idHealth(
      (await this.#tree()).elements,
      project.requireTarget().idNamespaces,
      project.project.doctor,
    );
  }

  async pageOffers(): Promise<Offer[]> {
    return pageOffers((await this.#tree({ only: [] })).snapshot, this.#secrets);
  }

  get #secrets(): SecretStore {
    return this.#parts.secrets.of(this.#parts.workspace.requireProject());
  }

  async #tree(query?: SnapshotQuery): Promise<ElementTree> {
    const { live } = this.#parts;
    return live.frozen ?? new ElementTree(await live.requireSession().app().snapshot(query));
  }

  async #rank(
    tree: ElementTree,
    element: UiElement,
    options?: RankOptions,
  ): Promise<RankedSelector[]> {
    const { live } = this.#parts;
    const { conceal } = this.#secrets;
    return live.frozen
      ? rankSelectors(tree, element, { ...options, conceal })
      : new Locator(live.requireSession().app(), conceal).rank(tree, element, options);
  }

  async #tapOn(element: UiElement): Promise<ElementDetails['tap']> {
    if (!isEnabled(element)) return { lands: false, explanation: 'It is disabled.' };
    const reach = await this.#parts.live
      .requireSession()
      .app()
      .reach(element.ref, { purpose: 'look' });
    if (reach.state === 'offscreen')
      return { lands: true, explanation: 'It is scrolled into view first.' };
    const lands = reach.state === 'ready' || reach.state === 'transparent';
    return {
      lands,
      explanation: reach.state === 'ready' ? 'Nothing covers it.' : `It ${describeReach(reach)}.`,
    };
  }
}

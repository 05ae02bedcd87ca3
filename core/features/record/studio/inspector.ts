import { implement, type Router } from '@orpc/server';
import type { Driver } from '../../../engine/driver.ts';
import { isEnabled, type UiElement } from '../../../language/element/element.ts';
import { stackAt } from '../../../language/element/geometry.ts';
import { idHealth } from '../../../language/element/ranking/id-health.ts';
import { findAll } from '../../../language/element/match.ts';
import { rankSelectors, suggestIdentifier } from '../../../language/element/ranking/rank.ts';
import { cssOf, type Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { isGoneFrom } from '../absence.ts';
import { countsFor } from '../counts.ts';
import { Locator } from '../locate.ts';
import { offersFor, pageOffers } from '../offers.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { parseSelector } from '../../../language/scenario/editing/typed-selector.ts';
import type { SnapshotQuery } from '../../../language/element/snapshot-query.ts';
import { describeReach } from '../../../language/steps/waiting/screen.ts';
import { recordCalls } from './calls.ts';
import type { ElementDetails } from './inspection.ts';
import type { StudioParts } from '../../../services/studio/means.ts';

/** Answers questions about the screen in the mirror, live or frozen. It sends no input. */
export function inspectorRouter({
  workspace,
  live,
  secrets,
}: StudioParts): Router<typeof recordCalls.inspector, Record<never, never>> {
  const app = (): Driver => live.requireSession().app();
  const phrases = (): SecretStore => secrets.of(workspace.requireProject());
  const read = async (query?: SnapshotQuery): Promise<ElementTree> =>
    live.frozen ?? new ElementTree(await app().snapshot(query));
  const rank: Locator['rank'] = async (tree, element, options) => {
    const { conceal } = phrases();
    return live.frozen
      ? rankSelectors(tree, element, { ...options, conceal })
      : new Locator(app(), conceal).rank(tree, element, options);
  };

  const findEach = async (selectors: Selector[]): Promise<UiElement[][]> => {
    const tree = await read({ only: selectors });
    // A frozen screen cannot try CSS.
    return selectors.map((one) =>
      live.frozen && cssOf([one]).length > 0 ? [] : findAll(tree, one),
    );
  };
  const bound = (typed: string): Selector => {
    const written = parseSelector(typed);
    const { bindings, vars } = live.requireSession();
    return bindings.bind(written, vars);
  };

  const os = implement(recordCalls.inspector);
  return os.router({
    snapshot: os.snapshot.handler(async () => (await read()).snapshot),

    pick: os.pick.handler(async ({ input: { point, most } }) => {
      if (live.frozen) return stackAt(live.frozen.elements, point).slice(0, most);
      // A container under the topmost may hold the text of a whole page.
      const refs = (await app().pick(point, 'look')).slice(0, most);
      const tree = await read({ only: [], refs });
      return refs.flatMap((ref) => tree.get(ref) ?? []);
    }),

    details: os.details.handler(async ({ input: { ref } }) => {
      const tree = await read({ refs: [ref] });
      const element = tree.get(ref);
      if (!element) return null;
      const [ranked, textless, counts] = await Promise.all([
        rank(tree, element),
        rank(tree, element, { ignoreOwnText: true }),
        countsFor(tree, element, {
          rank: (one) => rank(tree, one, { ignoreOwnText: true }),
          findEach,
        }),
      ]);
      const selector = ranked[0]?.selector;
      const textlessSelector = textless.find(({ grade }) => grade !== 'fragile')?.selector;
      const isStable = ranked.some(({ grade }) => grade === 'stable');
      return {
        element,
        selectors: ranked.map((one) => ({
          ...one,
          selector: phrases().phraseSelector(one.selector),
        })),
        suggestedId: isStable ? null : suggestIdentifier(tree, element),
        tap: live.frozen ? null : await tapOn(element, app()),
        offers: selector
          ? offersFor({ tree, element, selector, textlessSelector, counts }, phrases())
          : [],
      };
    }),

    find: os.find.handler(async ({ input }) => {
      const selector = bound(input.selector);
      return findAll(await read({ only: [selector] }), selector);
    }),

    isGone: os.isGone.handler(({ input: { page, selector } }) =>
      isGoneFrom(page, bound(selector), app(), live.requireSession().target.timeout),
    ),

    health: os.health.handler(async () => {
      const project = workspace.requireProject();
      const { snapshot } = await read();
      return idHealth(snapshot, project.requireTarget().idNamespaces, project.project.doctor);
    }),

    pageOffers: os.pageOffers.handler(async () =>
      pageOffers((await read({ only: [] })).snapshot, phrases()),
    ),

    freeze: os.freeze.handler(({ input }) => live.freeze(input.frozen)),
  });
}

async function tapOn(element: UiElement, app: Driver): Promise<ElementDetails['tap']> {
  if (!isEnabled(element)) return { lands: false, explanation: 'It is disabled.' };
  const reach = await app.reach(element.ref, { purpose: 'look' });
  if (reach.state === 'offscreen')
    return { lands: true, explanation: 'It is scrolled into view first.' };
  const lands = reach.state === 'ready' || reach.state === 'transparent';
  return {
    lands,
    explanation: reach.state === 'ready' ? 'Nothing covers it.' : `It ${describeReach(reach)}.`,
  };
}

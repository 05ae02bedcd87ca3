import type { Session } from '../../../engine/session/session.ts';
import { resolveOne } from '../../../language/element/match.ts';
import { cssOf, type Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Entry } from '../journal.ts';

/**
 * The selectors that found a step's element in the recording, and find no one element in the replay.
 * They rest on what differs from run to run, such as a time. One with a token is not judged.
 */
export async function lostSelectors(
  entry: Entry | undefined,
  session: Session,
): Promise<Selector[]> {
  const selectors = (entry?.selectors ?? [])
    .map(({ selector }) => selector)
    .filter((selector) => !JSON.stringify(selector).includes('${'));
  if (selectors.length === 0) return [];
  const tree = new ElementTree(await session.app().snapshot({ css: cssOf(selectors) }));
  return selectors.filter((selector) => resolveOne(tree, selector).outcome !== 'found');
}

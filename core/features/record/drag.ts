import type { Point, UiElement } from '../../language/element/element.ts';
import { centreOf } from '../../language/element/geometry.ts';
import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import type { PointerTarget } from '../../language/steps/schema/selector-schema.ts';
import type { RecordingContext, Subject } from './recording-context.ts';

/** Which half of a row takes a drop can decide the order, so only the very middle goes unsaid. */
const MIDDLE = 2;
const TARGETS_TRIED = 4;

export function offsetIn({ frame: [x, y] }: UiElement, point: Point): [number, number] {
  return [Math.round(point.x - x), Math.round(point.y - y)];
}

/** Where a drag that began on the subject would land. Must be called before the release. */
export async function dropTarget(
  { tree }: Subject,
  point: Point,
  { app, locator, secrets }: RecordingContext,
): Promise<PointerTarget | undefined> {
  const options: { element: UiElement; best: RankedSelector }[] = [];
  for (const ref of (await app.pick(point, 'drop')).slice(0, TARGETS_TRIED)) {
    const known = tree.get(ref);
    const located = known
      ? { element: known, selectors: await locator.rank(tree, known) }
      : await locator.locate(ref);
    const best = located?.selectors[0];
    if (located && best) options.push({ element: located.element, best });
    if (best && best.grade !== 'fragile') break;
  }
  const isPage = ({ attributes }: UiElement): boolean =>
    ['html', 'body'].includes(attributes.tag ?? '');
  const chosen =
    options.find(({ element, best }) => best.grade !== 'fragile' && !isPage(element)) ?? options[0];
  if (!chosen) return undefined;
  const middle = centreOf(chosen.element.frame);
  const isCentral = Math.hypot(point.x - middle.x, point.y - middle.y) <= MIDDLE;
  return {
    ...secrets.phraseSelector(chosen.best.selector),
    ...(!isCentral && { at: offsetIn(chosen.element, point) }),
  };
}

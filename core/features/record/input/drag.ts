// Where a drag ends, and the way that it took.
import type { Point, UiElement } from '../../../language/element/element.ts';
import { holdsPoint } from '../../../language/element/geometry.ts';
import { readElement } from '../../../language/steps/app.ts';
import type { PointerTarget } from '../../../language/steps/schema/selector-schema.ts';
import { FOR_INPUT } from '../locate.ts';
import type { RecordingContext, Subject } from '../recording-context.ts';
import { isCentral, offsetIn, textPlaceIn } from './place.ts';

const TARGETS_TRIED = 4;
/** A hand that means a straight line strays less than this. */
export const STRAIGHT = 6;

/** Where a drag that began on the subject would land. Must be called before the release. */
export async function dropTarget(
  { tree, element: grabbed, selector }: Subject,
  point: Point,
  { app, locator, secrets }: RecordingContext,
): Promise<{ to: PointerTarget; at: [number, number] }> {
  const own = offsetIn({ ...grabbed, detail: undefined }, point);
  const fromGrabbed = { to: { ...selector, at: own }, at: own };
  if (!app.device && holdsPoint(grabbed.frame, point)) {
    const inText = textPlaceIn({ element: grabbed, tree }, await app.pointedAt(point), secrets);
    return { ...fromGrabbed, to: { ...selector, at: inText ?? own } };
  }
  const isPage = ({ attributes }: UiElement): boolean =>
    ['html', 'body'].includes(attributes.tag ?? '');
  let fallback;
  for (const ref of (await app.pick(point, 'drop')).slice(0, TARGETS_TRIED)) {
    const known = tree.get(ref);
    const located = known
      ? {
          element: { ...known, detail: undefined },
          selectors: await locator.rank(tree, known, FOR_INPUT),
        }
      : await locator.locate(ref);
    const best = located?.selectors[0];
    if (!located || !best || isPage(located.element)) continue;
    const { element } = located;
    const at = offsetIn(element, point);
    const sizeOf = (one: UiElement | undefined): string => String(one?.frame.slice(2));
    const isExact =
      isCentral(element, point) &&
      !element.detail?.dragged &&
      (app.device !== undefined || sizeOf(await readElement(app, ref)) === sizeOf(element));
    const found = { to: { ...secrets.phraseSelector(best.selector), ...(!isExact && { at }) }, at };
    if (best.grade !== 'fragile') return found;
    fallback ??= found;
  }
  return (app.device && fallback) || fromGrabbed;
}

/** The points between the ends at which the path strays further than that from a straight line. */
export function bendsIn(path: Point[], tolerance: number): Point[] {
  const [first, last] = [path[0], path.at(-1)];
  if (!first || !last) return [];
  let [furthest, most] = [0, tolerance];
  for (const [at, point] of path.entries()) {
    const distance = distanceToStretch(point, first, last);
    if (distance > most) [furthest, most] = [at, distance];
  }
  if (furthest === 0) return [];
  return [
    ...bendsIn(path.slice(0, furthest + 1), tolerance),
    path[furthest] as Point,
    ...bendsIn(path.slice(furthest), tolerance),
  ];
}

function distanceToStretch(point: Point, from: Point, to: Point): number {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const along =
    ((point.x - from.x) * across + (point.y - from.y) * down) / (across ** 2 + down ** 2 || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(point.x - from.x - across * share, point.y - from.y - down * share);
}

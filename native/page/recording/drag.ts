// What a drag picks up and where it lands. By the drop, the page has often moved things about.
import type { Point } from '../../../core/language/element/element.ts';
import { holdsPoint } from '../../../core/language/element/geometry.ts';
import { frameOf, lineageOf, nodesAt } from '../dom.ts';
import { pickAt } from './pick.ts';
import { grabbed, noteGrab } from './grab.ts';
import { scanDocument } from '../scan.ts';

/** Like a pick. It also notes where everything stands, for the drop. */
export function grabAt(point: Point, idAttribute: string): Element[] {
  const picked = pickAt(point, idAttribute, 'act');
  noteGrab(
    picked[0],
    scanDocument(idAttribute).drawn.map(({ node }) => node),
  );
  return picked;
}

/** What stood at that point when the drag began, innermost first, and never the thing that is dragged. */
export function dropAt(point: Point): Element[] {
  if (!grabbed) return nodesAt(point);
  const { node, places, scrolled } = grabbed;
  const then = { x: point.x + scrollX - scrolled.x, y: point.y + scrollY - scrolled.y };
  const isUnder = new Set(nodesAt(point));
  const area = (one: Element): number => (places.get(one)?.[2] ?? 0) * (places.get(one)?.[3] ?? 0);
  const hasMoved = (one: Element): boolean => frameOf(one).join() !== places.get(one)?.join();
  // A bin may show only during the drag. The copy that follows the pointer has the dragged text.
  const isNewZone = (one: Element): boolean => {
    const text = one.textContent.trim();
    return !places.has(one) && text !== '' && !text.includes(node.textContent.trim());
  };
  const earlier = [...places]
    .filter(
      ([one, frame]) =>
        holdsPoint(frame, then) && one.isConnected && !lineageOf(one).includes(node),
    )
    .map(([one]) => one)
    .filter((one) => isUnder.has(one) || hasMoved(one))
    .reverse()
    .sort((a, b) => area(a) - area(b));
  return [...[...isUnder].filter(isNewZone), ...earlier];
}

// The page as the last press found it.
import type { Frame, Point } from '../../../core/language/element/element.ts';
import { EVERY_CHANGE, frameOf } from '../dom.ts';

export let grabbed: { node: Element; places: Map<Element, Frame>; scrolled: Point } | undefined;
let hasMutated = false;
const observer = new MutationObserver(() => {
  hasMutated = true;
  observer.disconnect();
});

/** Whether the document has changed in any way since the last press. A new one has. */
export function hasReacted(): boolean {
  return !grabbed || hasMutated || observer.takeRecords().length > 0;
}

/** How far the node has come since the last press. */
export function draggedBy(node: Element): Point | undefined {
  const [x, y] = frameOf(node);
  const [left, top] = grabbed?.places.get(node) ?? [x, y];
  return x === left && y === top ? undefined : { x: x - left, y: y - top };
}

export function noteGrab(node: Element | undefined, drawn: Element[]): void {
  const places = new Map(drawn.map((one) => [one, frameOf(one)]));
  grabbed = node && { node, places, scrolled: { x: scrollX, y: scrollY } };
  hasMutated = false;
  observer.observe(document, EVERY_CHANGE);
}

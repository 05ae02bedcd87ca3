// What a person would scroll.
import type { Axis, Frame } from '../../../core/language/element/element.ts';
import { overlapOf } from '../../../core/language/element/geometry.ts';
import { drawnDescendants, frameOf, isShown, lineageOf, nodesAt } from '../dom.ts';
import { clipToScrollers } from '../reach.ts';

/** Less is a rounding, or a line of text that is cut. */
const LEAST_OVERFLOW = 8;

function overflows(node: Element, axis: Axis): boolean {
  const hidden =
    axis === 'x' ? node.scrollWidth - node.clientWidth : node.scrollHeight - node.clientHeight;
  return hidden > LEAST_OVERFLOW;
}

function scrolls(node: Element, axis: Axis, kinds: RegExp): boolean {
  return (
    overflows(node, axis) &&
    !node.matches('html, body') &&
    kinds.test(getComputedStyle(node)[axis === 'x' ? 'overflowX' : 'overflowY'])
  );
}

export function partInSight(node: Element): Frame | undefined {
  const part = isShown(node) && overlapOf(frameOf(node), [0, 0, innerWidth, innerHeight]);
  return part ? clipToScrollers(node, part) : undefined;
}

function largest(nodes: Element[], axis: Axis, kinds: RegExp): Element | undefined {
  const sized = nodes
    .filter((node) => scrolls(node, axis, kinds))
    .map((node) => {
      const [, , width = 0, height = 0] = partInSight(node) ?? [];
      return { node, area: width * height };
    });
  return sized.filter(({ area }) => area > 0).sort((a, b) => b.area - a.area)[0]?.node;
}

/** The largest at or inside the node. A virtual list may hide its overflow, and answer the wheel itself. */
export function scrollerIn(root: Element, axis: Axis): Element | undefined {
  const nodes = [root, ...drawnDescendants(root)];
  return largest(nodes, axis, /auto|scroll/) ?? largest(nodes, axis, /hidden/);
}

export function scrollerAround(node: Element, axis: Axis): Element | undefined {
  return lineageOf(node).find((above) => scrolls(above, axis, /auto|scroll/));
}

/** The one in the middle of the screen. Undefined where the page itself is what scrolls. */
export function mainScroller(axis: Axis): Element | undefined {
  const [middle] = nodesAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const { documentElement: root, body } = document;
  return (
    (middle && scrollerAround(middle, axis)) ??
    (overflows(root, axis) || overflows(body ?? root, axis)
      ? undefined
      : largest(drawnDescendants(root), axis, /auto|scroll/))
  );
}

// A tab or a chip may hold a button of its own, such as Close, which must not get its press.
import type { Point } from '../../core/language/element/element.ts';
import { lineageOf, nodesAt } from './dom.ts';
import { Namer } from './naming.ts';
import { roleOf } from './roles.ts';

const OUTER = /^(button|link|tab|option|menuitem|treeitem)$/;
const INNER = /^(button|link)$/;

/** Those that were aimed at, as they leave no other spot. */
export const acceptedControls = new WeakSet<Element>();
/** Those that came with the pointer. They count as covers. */
export const revealedControls = new WeakSet<Element>();

/** The control inside this one at that point, unless it only repeats its name. */
export function innerControlAt(node: Element, point: Point): Element | undefined {
  if (!OUTER.test(roleOf(node) ?? '')) return undefined;
  const [top] = nodesAt(point);
  const above = top ? lineageOf(top) : [];
  const inner = above
    .slice(0, Math.max(above.indexOf(node), 0))
    .find((one) => INNER.test(roleOf(one) ?? ''));
  if (!inner) return undefined;
  const namer = new Namer();
  return namer.labelOf(node)?.startsWith(namer.labelOf(inner) ?? '') ? undefined : inner;
}

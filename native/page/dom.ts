// The tree as it is drawn: shadow roots stand in for their hosts' children, and slots are filled.
import type { Frame, Point } from '../../core/language/element/element.ts';

export const EVERY_CHANGE: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
};

export function drawnChildren(node: Element): Node[] {
  const children: Node[] = [];
  for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) {
    const isSlot = child instanceof HTMLSlotElement && child.getRootNode() !== document;
    if (isSlot) children.push(...(child as HTMLSlotElement).assignedNodes({ flatten: true }));
    else children.push(child);
  }
  return children;
}

export function drawnDescendants(node: Element, found: Element[] = []): Element[] {
  for (const child of drawnChildren(node)) {
    if (!(child instanceof Element)) continue;
    found.push(child);
    drawnDescendants(child, found);
  }
  return found;
}

export function drawnParent(node: Element): Element | null {
  const parent = node.assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The node itself, then its ancestors. */
export function lineageOf(node: Element): Element[] {
  const lineage: Element[] = [];
  for (let at: Element | null = node; at; at = drawnParent(at)) lineage.push(at);
  return lineage;
}

export function hasNoBox(node: Element): boolean {
  return getComputedStyle(node).display === 'contents';
}

export function isShown(node: Element): boolean {
  if (node.checkVisibility({ visibilityProperty: true })) return true;
  const parent = drawnParent(node);
  const { display, visibility } = getComputedStyle(node);
  return display === 'contents' && visibility === 'visible' && parent !== null && isShown(parent);
}

export function frameOfRect({ x, y, width, height }: DOMRect): Frame {
  return [x, y, width, height];
}

export function frameOf(node: Element): Frame {
  const rect = node.getBoundingClientRect();
  if (rect.width > 0 || rect.height > 0 || !hasNoBox(node)) return frameOfRect(rect);
  const contents = document.createRange();
  contents.selectNodeContents(node);
  return frameOfRect(contents.getBoundingClientRect());
}

/** Topmost first, inside shadow roots too. */
export function nodesAt(point: Point, root: Document | ShadowRoot = document): Element[] {
  return root
    .elementsFromPoint(point.x, point.y)
    .filter((node) => node.getRootNode() === root)
    .flatMap((node) => (node.shadowRoot ? [...nodesAt(point, node.shadowRoot), node] : [node]));
}

export function focusedNode(): Element | null {
  let node = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  return node;
}

/** A frame out of sight is not painted and gets no animation frames, so a timer backs them up. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}

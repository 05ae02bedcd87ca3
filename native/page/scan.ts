import { collapseSpace } from '../../core/element/element.ts';
import { drawnChildren, frameOf, hasNoBox, isShown, lineageOf } from './dom.ts';
import { Namer } from './naming.ts';
import { inputKindOf, isEditableRegion, roleOf } from './roles.ts';

const CONTROLS = 'button, a, input, select, textarea, summary, [role]';
const HIDDEN_FIELDS = 'input:is([type=file], [type=checkbox], [type=radio])';
const OWNS_ITS_TEXT = 'button, a, summary, [role=button], [role=link]';

/** A node that is drawn, whether or not the snapshot lists it. */
export interface Drawn {
  node: Element;
  parent: Drawn | undefined;
  depth: number;
  ownText: string;
  kind: 'control' | 'content' | undefined;
}

export interface Scan {
  drawn: Drawn[];
  namer: Namer;
  /** Roots of what is not displayed. */
  undisplayed: Element[];
}

/** Walks the document once, and decides which of its nodes the snapshot holds. */
export function scanDocument(idAttribute: string, hiddenFields = false): Scan {
  const scan: Scan = { drawn: [], namer: new Namer(), undisplayed: [] };

  const visit = (node: Element, parent: Drawn | undefined, depth: number, owned: boolean): void => {
    const field = node instanceof HTMLLabelElement ? node.control : null;
    if (field)
      scan.namer.labels.set(field, [
        ...(scan.namer.labels.get(field) ?? []),
        node as HTMLLabelElement,
      ]);
    const shown = isShown(node);
    if (hiddenFields && node.matches(HIDDEN_FIELDS) && !hasPlace(node)) {
      return void scan.drawn.push({ node, parent, depth, ownText: '', kind: 'control' });
    }
    // Below `visibility: hidden` a child can show itself again.
    if (!shown && !hiddenFields && !node.checkVisibility() && !hasNoBox(node))
      return void scan.undisplayed.push(node);

    const children = node.matches('select, textarea, iframe') ? [] : drawnChildren(node);
    const texts = children.filter((child) => child instanceof Text);
    const ownText = collapseSpace(texts.map(({ data }) => data).join(''));
    const namesField = field !== null && (hasPlace(field) || isHiddenBox(field));
    const entry: Drawn = { node, parent, depth, ownText, kind: undefined };
    if (shown) {
      const isControl =
        node.hasAttribute(idAttribute) ||
        node.matches(CONTROLS) ||
        isEditableRegion(node) ||
        (field !== null && isHiddenBox(field));
      const isContent =
        !owned && !namesField && (ownText !== '' || roleOf(node) !== null || isPicture(node));
      if ((isControl || isContent) && hasPlace(node))
        entry.kind = isControl ? 'control' : 'content';
      scan.drawn.push(entry);
    } else {
      scan.undisplayed.push(node);
    }
    if (node.shadowRoot || children.some((child) => child.parentNode !== node)) {
      for (const above of lineageOf(node)) scan.namer.composed.add(above);
    }

    const ownsText = owned || namesField || node.matches(OWNS_ITS_TEXT) || isEditableRegion(node);
    for (const child of children) {
      if (child instanceof Element) visit(child, shown ? entry : parent, depth + 1, ownsText);
    }
  };
  // A document that has only just begun has no root yet.
  if (document.firstElementChild) visit(document.firstElementChild, undefined, 0, false);
  return scan;
}

/** A checkbox or radio button that is drawn by its label alone, which then stands for it. */
export function isHiddenBox(field: Element): boolean {
  const kind = inputKindOf(field);
  return (kind === 'toggle' || kind === 'choice') && !hasPlace(field);
}

function isPicture(node: Element): boolean {
  return node.matches('iframe, frame, canvas, video');
}

function hasPlace(node: Element): boolean {
  if (!isShown(node) || node.matches(':is(input, select, textarea)[aria-hidden=true]'))
    return false;
  const [x, y, width, height] = frameOf(node);
  if (width === 0 && height === 0) return false;
  const [right, bottom] = [x + Math.max(width, 1), y + Math.max(height, 1)];
  if (right > 0 && bottom > 0) return true;
  // What was scrolled past is still on the page; what was parked beyond its edge is not.
  const lineage = lineageOf(node).slice(1);
  const scrolled = (side: 'scrollLeft' | 'scrollTop'): number =>
    lineage.reduce((sum, above) => sum + above[side], 0);
  const overflowsLeft = getComputedStyle(node).direction === 'rtl';
  return (
    (overflowsLeft || right + scrolled('scrollLeft') > 0) && bottom + scrolled('scrollTop') > 0
  );
}

import { collapseSpace } from '../../core/language/element/element.ts';
import { drawnChildren, frameOf, hasNoBox, isShown, lineageOf } from './dom.ts';
import { facesOf } from './widgets/face.ts';
import { Namer } from './naming.ts';
import { hasEditContext, inputKindOf, isEditableRegion, roleOf } from './roles.ts';

const CONTROLS = 'button, a, input, select, textarea, summary, [role]';
const HIDDEN_FIELDS = 'input:is([type=file], [type=checkbox], [type=radio])';
const OPAQUE = new Set(['select', 'textarea', 'iframe']);
const OWNS_ITS_TEXT = 'button, a, summary, [role=button], [role=link]';

type Kind = 'control' | 'content' | undefined;

/** A node that is drawn, whether or not the snapshot lists it. A lookup reads the kind of few. */
export class Drawn {
  readonly node: Element;
  readonly parent: Drawn | undefined;
  readonly depth: number;
  readonly #classify: (entry: Drawn) => Kind;
  #kind: Kind | null = null;

  constructor(
    node: Element,
    parent: Drawn | undefined,
    depth: number,
    classify: (entry: Drawn) => Kind,
  ) {
    this.node = node;
    this.parent = parent;
    this.depth = depth;
    this.#classify = classify;
  }

  get ownText(): string {
    const texts = childrenOf(this.node).filter((child) => child instanceof Text);
    return collapseSpace(texts.map(({ data }) => data).join(''));
  }

  get kind(): Kind {
    if (this.#kind === null) this.#kind = this.#classify(this);
    return this.#kind;
  }
}

const childrenOf = (node: Element): Node[] =>
  OPAQUE.has(node.localName) ? [] : drawnChildren(node);
const fieldOf = (node: Element): Element | null =>
  node instanceof HTMLLabelElement ? node.control : null;

function namesField(node: Element): boolean {
  const field = fieldOf(node);
  return field !== null && (hasPlace(field) || isHiddenBox(field));
}

/** Whether its text belongs to a control above it. */
function isOwned(node: Element): boolean {
  return lineageOf(node)
    .slice(1)
    .some((above) => namesField(above) || above.matches(OWNS_ITS_TEXT) || isEditableRegion(above));
}

export interface Scan {
  drawn: Drawn[];
  namer: Namer;
  /** Roots of what is not displayed. */
  undisplayed: Element[];
}

/** Whether a snapshot would hold the node. It walks only the way down to it. */
export function isListed(node: Element, idAttribute: string): boolean {
  const { drawn } = scanDocument(idAttribute, false, new Set(lineageOf(node)));
  return drawn.some((entry) => entry.node === node && entry.kind);
}

/** Walks the document once, and decides which of its nodes the snapshot holds. */
export function scanDocument(
  idAttribute: string,
  hiddenFields = false,
  along?: Set<Element>,
): Scan {
  const scan: Scan = { drawn: [], namer: new Namer(), undisplayed: [] };

  const classify = (entry: Drawn): Kind => {
    const { node } = entry;
    const field = fieldOf(node);
    const isControl =
      node.hasAttribute(idAttribute) ||
      node.matches(CONTROLS) ||
      isEditableRegion(node) ||
      hasEditContext(node) ||
      (field !== null && isHiddenBox(field));
    const counts =
      isControl ||
      ((entry.ownText !== '' || roleOf(node) !== null || isPicture(node)) &&
        !namesField(node) &&
        !isOwned(node));
    if (!counts || !hasPlace(node)) return undefined;
    return isControl ? 'control' : 'content';
  };

  const visit = (node: Element, parent: Drawn | undefined, depth: number): void => {
    const field = fieldOf(node);
    if (field)
      scan.namer.labels.set(field, [
        ...(scan.namer.labels.get(field) ?? []),
        node as HTMLLabelElement,
      ]);
    const shown = isShown(node);
    if (hiddenFields && node.matches(HIDDEN_FIELDS) && !hasPlace(node)) {
      return void scan.drawn.push(new Drawn(node, parent, depth, () => 'control'));
    }
    // Below `visibility: hidden` a child can show itself again.
    if (!shown && !hiddenFields && !node.checkVisibility() && !hasNoBox(node))
      return void scan.undisplayed.push(node);

    const children = childrenOf(node);
    const entry = new Drawn(node, parent, depth, classify);
    if (shown) scan.drawn.push(entry);
    else scan.undisplayed.push(node);
    if (node.shadowRoot || children.some((child) => child.parentNode !== node)) {
      for (const above of lineageOf(node)) scan.namer.composed.add(above);
    }

    for (const child of children) {
      if (child instanceof Element && along?.has(child) !== false)
        visit(child, shown ? entry : parent, depth + 1);
    }
  };
  // A document that has only just begun has no root yet.
  if (document.firstElementChild) visit(document.firstElementChild, undefined, 0);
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
  if (isOnPage(node)) return true;
  // An editor's field follows the caret out of sight, and a select may park its field there.
  const [face] = node.matches('[aria-multiline=true], [role=combobox]') ? facesOf(node) : [];
  return face !== undefined && isOnPage(face);
}

function isOnPage(node: Element): boolean {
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

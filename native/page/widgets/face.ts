// A field that nobody sees takes the input, and the widget around it draws its face.
import { drawnParent, frameOf, isShown, lineageOf } from '../dom.ts';
import { hasEditContext, inputKindOf } from '../roles.ts';

const SPECK = 2;
/** How far a field's own wrappers reach beyond it, for padding and an arrow. */
const MARGIN = { across: 64, down: 24 };
/** Anything taller is a part of the page, unless it is an editor. */
const TALLEST_FACE = 160;
const FIELDS = 'input, select, textarea, [contenteditable]';
const WIDGETS = `${FIELDS}, button, a[href], dialog, [role=button], [role$=dialog], [role=progressbar], [aria-busy=true]`;

function isSpeck(node: Element): boolean {
  const [, , width, height] = frameOf(node);
  return Math.min(width, height) <= SPECK;
}

/** It is tiny, transparent, cut away or put behind the rest. */
export function isUnseen(node: Element): boolean {
  const { opacity, clip, clipPath, zIndex } = getComputedStyle(node);
  const wrapper = drawnParent(node);
  return (
    isSpeck(node) ||
    opacity === '0' ||
    Number(zIndex) < 0 ||
    clip.startsWith('rect') ||
    clipPath.startsWith('inset') ||
    (wrapper !== null && isSpeck(wrapper) && getComputedStyle(wrapper).overflow !== 'visible')
  );
}

/** A terminal or a code editor takes keys through a field that nobody sees. */
export function drawsElsewhere(node: Element | null): boolean {
  if (!node || node === document.body) return false;
  if (node.localName === 'canvas' || hasEditContext(node)) return true;
  return isUnseen(node) || !node.checkVisibility({ opacityProperty: true });
}

/** A code editor keeps its text to itself, and shows its field only a part. A terminal has one line. */
export function isEditor(node: Element): boolean {
  if (inputKindOf(node) !== 'lines' || node.ariaMultiLine === 'false') return false;
  if (node instanceof HTMLTextAreaElement) return isUnseen(node);
  if (hasEditContext(node)) return true;
  return (
    node.matches('[spellcheck=false]') &&
    (node.matches('[autocorrect=off]') || getComputedStyle(node).fontFamily.includes('monospace'))
  );
}

/** The wrappers that a person takes for the field, innermost first. Most fields have none. */
export function facesOf(node: Element): Element[] {
  const kind = inputKindOf(node);
  if (!kind || !(isUnseen(node) || node.role === 'combobox')) return [];
  const [, parent, ...others] = lineageOf(node);
  const hasLabel =
    (kind === 'toggle' || kind === 'choice') && (node as HTMLInputElement).labels?.length;
  if (!parent || !isShown(parent) || hasLabel) return [];
  const wrappers = [parent, ...others].filter((above) => !isSpeck(above));
  const [, , width = 0, height = 0] = wrappers[0] ? frameOf(wrappers[0]) : [];
  const isFace = (above: Element): boolean => {
    const [, , across, down] = frameOf(above);
    if (across > width + MARGIN.across || down > height + MARGIN.down) return false;
    if (above.matches('html, body, form')) return false;
    // An editor may have a search field of its own.
    return kind === 'lines' || (down <= TALLEST_FACE && !holdsRival(above, node));
  };
  const end = wrappers.findIndex((above) => !isFace(above));
  return end < 0 ? wrappers : wrappers.slice(0, end);
}

export function holdsRival(wrapper: Element, field: Element): boolean {
  return wrapper
    .querySelectorAll(FIELDS)
    .values()
    .some((other) => other !== field && other.ariaHidden !== 'true' && isShown(other));
}

/** Whether a press on `top` is one on the field's face, and not on another widget that lies there. */
export function isOnFace(top: Element, field: Element): boolean {
  const face = facesOf(field).at(-1);
  const above = lineageOf(top);
  const depth = face ? above.indexOf(face) : -1;
  return (
    depth >= 0 && !above.slice(0, depth).some((at) => at.matches(WIDGETS) && !at.contains(field))
  );
}

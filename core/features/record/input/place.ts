// Whether the place within an element is part of what a press means.
import type { Driver, Pointed } from '../../../engine/driver.ts';
import {
  isRichText,
  type Point,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import { centreOf, overlapOf } from '../../../language/element/geometry.ts';
import type { TextPlace } from '../../../language/element/place.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import type { Located } from '../locate.ts';

/** Which half of a row takes a drop can decide the order, so only the very middle goes unsaid. */
const MIDDLE = 2;
const LARGEST_ICON = 32;
// prettier-ignore
const WHOLE_ROLES = [
  'button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'option', 'menuitem', 'menuitemcheckbox',
  'menuitemradio', 'combobox', 'treeitem', 'gridcell', 'cell', 'columnheader', 'menu',
];

export function offsetIn({ frame: [x, y], detail }: UiElement, point: Point): [number, number] {
  const { x: across = 0, y: down = 0 } = detail?.dragged ?? {};
  // A page reads whole pixels, so an offset that is rounded up comes back to the same one.
  return [point.x - x + across, point.y - y + down].map(
    (length) => Math.ceil(length - 0.02) + 0,
  ) as [number, number];
}

export function isCentral({ frame }: UiElement, point: Point): boolean {
  const middle = centreOf(frame);
  return Math.hypot(point.x - middle.x, point.y - middle.y) <= MIDDLE;
}

/** It does the same wherever it is pressed. */
export function actsAsOne({ role, accepts, attributes }: UiElement): boolean {
  const tag = attributes.tag ?? '';
  return (
    accepts !== undefined ||
    WHOLE_ROLES.includes(role ?? '') ||
    ['a', 'summary', 'label'].includes(tag)
  );
}

/** There the place of a press sets the caret or the selection, on which the next keys act. */
export function holdsRichText(element: UiElement): boolean {
  return element.editor === true || (isRichText(element) && Boolean(element.value));
}

/** A map, a chart, a track or a backdrop: it has no words of its own, and is more than an icon. */
export function isSurface(element: UiElement, cursor: string | undefined): boolean {
  const { frame, text, innerText, attributes, role } = element;
  if (attributes.tag === 'canvas' || (role === 'slider' && !element.accepts)) return true;
  if (actsAsOne(element) || text !== '' || Math.max(frame[2], frame[3]) <= LARGEST_ICON)
    return false;
  const isCard =
    Boolean(innerText) && cursor === 'pointer' && !['svg', 'g'].includes(attributes.tag ?? '');
  return !isCard;
}

export async function placeMatters(
  { element, tree, selector }: Located & { selector: Selector },
  pointed: Pointed | undefined,
  app: Driver,
): Promise<boolean> {
  const isDrawnText = pointed?.cursor === 'text' && !element.accepts;
  if (holdsRichText(element) || isDrawnText) return true;
  if (!app.device && isSurface(element, pointed?.cursor)) return true;
  // One of a row of icons may be a star, of which each half counts.
  const isCounted = selector.index !== undefined || selector.css?.includes(':nth-') === true;
  if (
    !app.device &&
    isCounted &&
    !element.innerText &&
    !takesText(element) &&
    element.attributes.tag !== 'input'
  )
    return true;
  const isAlone = !tree.elements.some(
    (other) => other.control && other !== element && overlapOf(other.frame, element.frame),
  );
  if (element.accepts || (!element.unlisted && isAlone)) return false;
  // Its middle may be something else, such as a button in a row.
  const reach = await app.reach(element.ref, { purpose: 'look' });
  if (reach.state !== 'ready') return false;
  const [middle] = await app.pick(reach.point);
  if (middle === element.ref) return false;
  return element.unlisted === true || tree.get(middle)?.control === true;
}

/** Where the pointer is among the element's letters. A part of a secret or of a variable's value is not written. */
export function textPlaceIn(
  { element: { ref, frame }, tree }: Pick<Located, 'element' | 'tree'>,
  { inText, around }: Partial<Pointed> = {},
  secrets: SecretStore,
): TextPlace | undefined {
  if (!inText || !around?.includes(ref)) return undefined;
  if (tree.elements.some((one) => secrets.hides(one) && overlapOf(one.frame, frame)))
    return undefined;
  const { place, context } = inText;
  const isPlain = secrets.phrase(context) === asLiteral(context) && !secrets.holdsUnnamed(context);
  return isPlain ? asLiteral(place) : undefined;
}

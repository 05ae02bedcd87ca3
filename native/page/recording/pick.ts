import type { Point } from '../../../core/language/element/element.ts';
import { centreOf, holdsFrame } from '../../../core/language/element/geometry.ts';
import { drawnChildren, frameOf, lineageOf, nodesAt } from '../dom.ts';
import { inputKindOf, isEditableRegion } from '../roles.ts';
import { removerAt } from './remover.ts';
import { hasReacted } from './grab.ts';
import { watchClasses } from './state-classes.ts';
import { isEditor, isOnFace } from '../widgets/face.ts';
import { wasWheelTaken } from './wheel.ts';
import { refOf } from '../refs.ts';
import { isListed } from '../scan.ts';
import { isPortal, type Portal, portalOf } from '../snapshot.ts';
import { textPlaceAt } from '../text-place.ts';

// prettier-ignore
const WIDGET_ROLES = [
  'button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'option', 'menuitem', 'menuitemcheckbox',
  'menuitemradio', 'combobox', 'slider',
];
const WIDGETS = [
  'a, button, input, select, textarea, summary',
  ...WIDGET_ROLES.map((role) => `[role=${role}]`),
].join();
/** It shows nothing but the face that opens it. */
const CLOSED_MENU = ':is([role=menu], [role=combobox])[aria-expanded=false]';
const LANDMARKS = 'main, nav, [role=main], [role=navigation]';
const ROWS = 'li, [role=listitem], [role=treeitem]';
/** How much larger than a bare node its listed ancestor may be, and still be the same thing. */
const SAME_THING_RATIO = 4;
const ICON_AREA = 64 * 64;
const FACE_DEPTH = 3;

/** What a person means by pointing there, then everything else at that point, topmost first. */
export function pickAt(point: Point, idAttribute: string, purpose: 'act' | 'look'): Element[] {
  const answers = new Map<Element, boolean>();
  const listed = (node: Element): boolean => {
    if (!answers.has(node)) answers.set(node, isListed(node, idAttribute));
    return answers.get(node) === true;
  };
  const stack = nodesAt(point);
  const top = (purpose === 'look' && textInSight(stack)) || stack[0];
  if (!top) return [];
  const others = [...stack, ...lineageOf(top)].filter(listed);
  return [
    ...new Set([
      (purpose === 'act' && (removerAt(top) ?? pageBehind(top, listed))) || meantBy(top, listed),
      ...others,
    ]),
  ];
}

/** Text that shows through boxes which paint nothing. They would take a tap, but nobody sees them. */
function textInSight(stack: Element[]): Element | undefined {
  const hasText = (node: Element): boolean =>
    drawnChildren(node).some((child) => child instanceof Text && child.data.trim() !== '');
  const seen = stack.find((node) => {
    const { backgroundColor, backgroundImage } = getComputedStyle(node);
    const isPainted = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none';
    return (
      isPainted || hasText(node) || node.matches(`${WIDGETS}, img, svg, canvas, video, iframe`)
    );
  });
  return seen && hasText(seen) && !seen.contains(stack[0] ?? null) ? seen : undefined;
}

function meantBy(top: Element, listed: (node: Element) => boolean): Element {
  const lineage = lineageOf(top);
  for (const node of lineage) {
    if (node.matches(CLOSED_MENU) && listed(node) && areaOf(node) < ICON_AREA * 4) return node;
    if (node.matches(`:is(${CLOSED_MENU}) a:not([href], [role])`)) continue;
    if (node instanceof HTMLLabelElement && node.control) {
      return listed(node.control) ? node.control : node;
    }
    if (listed(node) && (node.matches(WIDGETS) || isEditableRegion(node))) return node;
  }
  const card = cardAround(top);
  const caption = card && wordsOf(card, listed);
  if (caption) return caption;
  if (listed(top)) return top;
  const face = lineage
    .slice(0, FACE_DEPTH)
    .flatMap((node) => node.querySelector('input[role=combobox]') ?? [])
    .find((field) => listed(field) && !isEditor(field) && isOnFace(top, field));
  // An icon on a field's face may clear it, or remove one of its values.
  if (face && !top.closest('svg') && areaOf(top) > ICON_AREA / 4) return face;

  const bare =
    lineage.findLast((node) => node instanceof SVGSVGElement && areaOf(node) < ICON_AREA) ?? top;
  const holder = lineage.find(listed);
  // A map or a chart is a thing of its own.
  const ratio = areaOf(bare) > ICON_AREA * 10 ? 1.1 : SAME_THING_RATIO;
  if (holder && areaOf(holder) <= areaOf(bare) * ratio) return holder;
  // The padding of a clickable box means the same as the words in its middle.
  const [middle] = nodesAt(centreOf(frameOf(bare)));
  const isWording = middle && listed(middle) && bare.contains(middle) && !middle.closest(WIDGETS);
  if (isWording && getComputedStyle(bare).cursor === 'pointer') return middle;
  // So does the rest of a line that a name does not fill, unless a press there sets a caret.
  const words = holder?.matches(ROWS) && cursorOver(bare) !== 'text' && wordsOf(bare, listed);
  return words && frameOf(bare)[3] <= frameOf(words)[3] * 2 ? words : bare;
}

/** A press on the empty part of a box that lays out the page, as to close a list, is one on the page. */
function pageBehind(top: Element, listed: (node: Element) => boolean): Element | undefined {
  const { body } = top.ownerDocument;
  if (!top.querySelector(LANDMARKS) || lineageOf(top).some(listed)) return undefined;
  return holdsFrame(frameOf(body), frameOf(top)) ? body : undefined;
}

/** The one element that holds all of a box's text. */
function wordsOf(box: Element, listed: (node: Element) => boolean): Element | undefined {
  const text = box.textContent.trim();
  const words = [...box.querySelectorAll('*')].findLast((node) => node.textContent.trim() === text);
  return text && words && listed(words) && !words.closest(WIDGETS) ? words : undefined;
}

/** A large picture on a small box that takes the focus only shows what the box is for. */
function cardAround(top: Element): Element | undefined {
  const picture = top.closest('svg, img');
  const card = picture?.parentElement?.closest('[tabindex="0"]');
  if (!picture || !card || getComputedStyle(card).cursor !== 'pointer') return undefined;
  const area = areaOf(picture);
  const isCard =
    area > ICON_AREA / 4 && area <= ICON_AREA && areaOf(card) <= area * SAME_THING_RATIO * 2;
  return isCard && card.querySelectorAll('svg, img').length === 1 ? card : undefined;
}

export interface Pointed {
  ref: string;
  cursor: string;
  scroller: string | undefined;
  tookWheel: boolean;
  hasReacted: boolean;
  around: string[];
  portal: Portal | undefined;
  inText: ReturnType<typeof textPlaceAt>;
}

export function pointedAt(point: Point): Pointed | undefined {
  watchClasses();
  const [node] = nodesAt(point);
  if (!node) return undefined;
  const scroller = scrollerAround(node);
  const text =
    cursorOver(node) === 'text'
      ? lineageOf(node).findLast((one) => cursorOver(one) === 'text')
      : undefined;
  return {
    inText: text && textPlaceAt(node, text, point),
    ref: refOf(node),
    cursor: cursorOver(node),
    scroller: scroller && refOf(scroller),
    hasReacted: hasReacted(),
    tookWheel: wasWheelTaken(),
    around: lineageOf(node)
      .filter((one) => !one.matches('html, body'))
      .map(refOf),
    portal: isPortal(node) ? portalOf(node) : undefined,
  };
}

function cursorOver(node: Element): string {
  const cursor = getComputedStyle(node).cursor.split(',').at(-1)?.trim() ?? 'auto';
  if (cursor !== 'auto') return cursor;
  const isText = inputKindOf(node) === 'text' || (node as HTMLElement).isContentEditable;
  return isText ? 'text' : 'default';
}

/** The box that a wheel there would scroll, unless that is the page. */
function scrollerAround(node: Element): Element | undefined {
  return lineageOf(node).find(
    (at) =>
      !at.matches('html, body') &&
      /auto|scroll/.test(getComputedStyle(at).overflow) &&
      (at.scrollHeight > at.clientHeight || at.scrollWidth > at.clientWidth),
  );
}

function areaOf(node: Element): number {
  const [, , width, height] = frameOf(node);
  return width * height;
}

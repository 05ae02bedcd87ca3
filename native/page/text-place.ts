// A place among an element's letters, which unlike a pixel is the same in every font.
import type { Frame, Point } from '../../core/language/element/element.ts';
import { holdsPoint } from '../../core/language/element/geometry.ts';
import { occurrences, type TextPlace } from '../../core/language/element/place.ts';
import { frameOfRect } from './dom.ts';

const LONGEST_PHRASE = 60;
const CONTEXT = 500;
/** A press this far beside a line's end means that end, which in a wider font would reach it. */
const BESIDE = [0, -4, 4, -12, 12, -24, 24, -40];

type Letter = [text: Text, offset: number];

/** Editors draw a space as one that does not break. */
const plain = (text: string): string => text.replaceAll('\u00a0', ' ');

function* textsIn(root: Element): Generator<Text> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode as Text;
}

function letterAt(root: Element, offset: number): Letter | undefined {
  for (const text of textsIn(root)) {
    if (offset < text.length) return offset < 0 ? undefined : [text, offset];
    offset -= text.length;
  }
  return undefined;
}

function boxesOf([text, offset]: Letter, length = 1): Frame[] {
  const range = document.createRange();
  range.setStart(text, offset);
  range.setEnd(text, offset + length);
  return [...range.getClientRects()].filter(({ width }) => width > 0).map(frameOfRect);
}

const runsLeft = ([{ parentElement }]: Letter): boolean =>
  parentElement !== null && getComputedStyle(parentElement).direction === 'rtl';

/** For each time that the text is drawn: a point in its outer letter, on the side that is named. */
export function pointsOf(
  node: Element,
  place: TextPlace,
): { point: Point; holder: Element | null }[] {
  const isAfter = 'after' in place;
  const phrase = plain(isAfter ? place.after : place.before);
  return occurrences(plain(node.textContent), phrase).flatMap((start) => {
    const letter = letterAt(node, isAfter ? start + phrase.length - 1 : start);
    const [box] = letter ? boxesOf(letter) : [];
    if (!letter || !box) return [];
    const [x, y, width, height] = box;
    const share = isAfter === runsLeft(letter) ? 0.25 : 0.75;
    return { point: { x: x + width * share, y: y + height / 2 }, holder: letter[0].parentElement };
  });
}

function letterUnder(node: Element, point: Point): Letter | undefined {
  for (const child of node.childNodes) {
    if (child instanceof Text) {
      const holds = (offset: number, length: number): boolean =>
        boxesOf([child, offset], length).some((box) => holdsPoint(box, point));
      let [from, length] = [0, child.length];
      if (!holds(from, length)) continue;
      while (length > 1) {
        const half = length >> 1;
        [from, length] = holds(from, half) ? [from, half] : [from + half, length - half];
      }
      return [child, from];
    }
    const found =
      child instanceof Element && isLevelWith(child, point) && letterUnder(child, point);
    if (found) return found;
  }
  return undefined;
}

function isLevelWith(node: Element, { y }: Point): boolean {
  const { top, bottom, height } = node.getBoundingClientRect();
  // A layer of an editor may have no height of its own.
  return height === 0 || (top <= y && y <= bottom);
}

/** The fewest words of its line that name the letter under the point, once in all of `root`. */
export function textPlaceAt(
  node: Element,
  root: Element,
  point: Point,
): { place: TextPlace; context: string } | undefined {
  const letter = BESIDE.values()
    .map((by) => letterUnder(node, { ...point, x: point.x + by }))
    .find(Boolean);
  const [box] = letter ? boxesOf(letter) : [];
  if (!letter || !box || !root.contains(letter[0])) return undefined;
  const lead = document.createRange();
  lead.setStart(root, 0);
  lead.setEnd(...letter);
  const [whole, own] = [plain(root.textContent), lead.toString().length];
  const isAfter = point.x > box[0] + box[2] / 2 !== runsLeft(letter);
  const way = isAfter ? -1 : 1;
  const isOnLine = (offset: number): boolean => {
    const other = letterAt(root, offset);
    return Boolean(
      other && boxesOf(other).some((one) => holdsPoint(one, { x: one[0], y: point.y })),
    );
  };
  for (let far = own; Math.abs(far - own) < LONGEST_PHRASE; far += way) {
    const isLast = !isOnLine(far + way);
    const phrase = whole.slice(Math.min(own, far), Math.max(own, far) + 1);
    const endsWord = isLast || (whole[far] !== ' ' && whole[far + way] === ' ');
    if (
      endsWord &&
      phrase.isWellFormed() &&
      phrase.trim() &&
      occurrences(whole, phrase).length === 1
    )
      return {
        place: isAfter ? { after: phrase } : { before: phrase },
        context: whole.slice(Math.max(own - CONTEXT, 0), own + CONTEXT),
      };
    if (isLast) break;
  }
  return undefined;
}

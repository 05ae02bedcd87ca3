import type { Frame, Point } from '../../core/language/element/element.ts';
import { centreOf, overlapOf } from '../../core/language/element/geometry.ts';
import { isInText, type Place } from '../../core/language/element/place.ts';
import { drawnParent, frameOf, frameOfRect, hasNoBox, isShown, lineageOf, nodesAt } from './dom.ts';
import { facesOf, isOnFace, isUnseen } from './widgets/face.ts';
import { isBeingDrawn } from './canvas-ink.ts';
import { acceptedControls, innerControlAt, revealedControls } from './inner-control.ts';
import { refOf } from './refs.ts';
import { isStill } from './stillness.ts';
import { pointsOf } from './text-place.ts';

export interface FrameReachOptions {
  purpose: 'act' | 'look';
  at?: Place;
  /** The part of this document that its ancestors' viewports leave in sight. */
  clip?: Frame | null;
}

export type FrameReach =
  | { state: 'ready'; point: Point }
  | { state: 'covered'; point: Point; cover: string }
  | { state: 'unplaced'; count: number }
  | { state: 'gone' | 'moving' | 'offscreen' | 'transparent' };

// The centre first; the others find a corner that a badge or a sticky bar leaves free.
// prettier-ignore
const SPOTS = [
  [0.5, 0.5], [0.5, 0.2], [0.5, 0.8], [0.2, 0.5], [0.8, 0.5],
  [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9],
] as const;

/** Shares of what scrolls, from its middle. */
const SHIFTS = [0, -0.15, 0.15, -0.3, 0.3, -0.42, 0.42];

export async function reachNode(node: Element, options: FrameReachOptions): Promise<FrameReach> {
  if (options.purpose === 'act' && !(await isStill(node))) return { state: 'moving' };
  if (options.purpose === 'act' && options.at && (await isBeingDrawn(node)))
    return { state: 'moving' };
  const isDrawn = isShown(node) || standInsOf(node).some(isShown);
  if (!node.isConnected || !isDrawn) return { state: 'gone' };
  if (options.purpose === 'act') return probeWithStandIns(node, options);

  if (lineageOf(node).some((above) => getComputedStyle(above).opacity === '0')) {
    return { state: 'transparent' };
  }
  // A toast that lets clicks through is still seen. An animation changes the style with no mutation.
  const hittable = node.animate({ pointerEvents: ['auto', 'auto'] }, 60_000);
  try {
    return probe(node, options);
  } finally {
    hittable.cancel();
  }
}

export function scrollToNode(node: Element, at?: Place): void {
  const standIns = standInsOf(node);
  // Scrolling to an editor's field would shift the editor's layers against each other.
  const shown = (isUnseen(node) ? [...standIns, node] : [node, ...standIns]).find(isShown) ?? node;
  const boxed = hasNoBox(shown) ? (shown.firstElementChild ?? drawnParent(shown)) : shown;
  const holder = isInText(at) ? pointsOf(node, at)[0]?.holder : undefined;
  (holder ?? boxed)?.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (probeWithStandIns(node, { purpose: 'act', at }).state === 'ready') return;
  scrollClear(
    holder ?? shown,
    () => !coverAt(node, (at && pointsIn(node, at)[0]) ?? centreOf(frameOf(shown))),
  );
}

function pointsIn(node: Element, at: Place): Point[] {
  if (isInText(at)) return pointsOf(node, at).map(({ point }) => point);
  const [x, y] = frameOf(node);
  return [{ x: x + at[0], y: y + at[1] }];
}

/**
 * A sticky header or a frozen column may lie over the middle of what scrolls, so other places are
 * tried. The page hears only of the last.
 */
function scrollClear(node: Element, isClear: () => boolean): void {
  for (const scroller of lineageOf(node).slice(1)) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
    const isScrolled =
      scroller === document.scrollingElement ||
      /auto|scroll/.test(getComputedStyle(scroller).overflow);
    if (!isScrolled) continue;
    const moveBy = (across: number, down: number): void =>
      scroller.scrollTo({
        left: scrollLeft + across * clientWidth,
        top: scrollTop + down * clientHeight,
        behavior: 'instant',
      });
    for (const across of scroller.scrollWidth > clientWidth ? SHIFTS : [0]) {
      for (const down of scroller.scrollHeight > clientHeight ? SHIFTS : [0]) {
        moveBy(across, down);
        if (isClear()) return;
      }
    }
    moveBy(0, 0);
  }
}

/** The ref of what lies over the node at that point, if anything does. */
export function coverAt(node: Element, point: Point): string | undefined {
  const [top] = nodesAt(point);
  if (!top) return refOf(document.documentElement);
  const above = lineageOf(top);
  const inner = innerControlAt(node, point);
  if (inner && revealedControls.has(inner)) return refOf(inner);
  const isOwn =
    above.some((at) => at === node || (at instanceof HTMLLabelElement && at.control === node)) ||
    (hasNoBox(node) && top === drawnParent(node)) ||
    (getComputedStyle(node).pointerEvents === 'none' &&
      above.some((at) => drawnParent(at) === drawnParent(node))) ||
    isOnFace(top, node);
  return isOwn ? undefined : refOf(top);
}

/** A styled checkbox is often a speck that only its label makes tappable, and so is an editor's field. */
function probeWithStandIns(node: Element, options: FrameReachOptions): FrameReach {
  const own = probe(node, options);
  if (own.state === 'ready' || options.at) return own;
  const others = [
    ...labelsOf(node).map((label) => probe(label, options)),
    ...facesOf(node).map((face) => probe(face, options, node)),
  ];
  const found = (wanted: string): FrameReach | undefined =>
    [own, ...others].find(({ state }) => state === wanted);
  return found('ready') ?? found('covered') ?? own;
}

function standInsOf(node: Element): Element[] {
  return [...labelsOf(node), ...facesOf(node)];
}

function labelsOf(node: Element): Element[] {
  const isBox = node.matches('input:is([type=checkbox], [type=radio])');
  return isBox ? [...((node as HTMLInputElement).labels ?? [])] : [];
}

/** Looks for a point on the node at which a press goes to `target`. */
function probe(node: Element, { at, clip }: FrameReachOptions, target = node): FrameReach {
  const viewport: Frame = [0, 0, innerWidth, innerHeight];
  const inSight = clip === undefined ? viewport : clip && overlapOf(clip, viewport);
  const places = at && pointsIn(node, at);
  if (places && places.length !== 1) return { state: 'unplaced', count: places.length };
  const lines = [...node.getClientRects()].map(frameOfRect);
  const boxes: Frame[] = places
    ? places.map(({ x, y }) => [x - 0.01, y - 0.01, 0.02, 0.02])
    : lines.length > 0
      ? lines
      : [frameOf(node)];
  const parts = boxes.flatMap((box) =>
    inSight && overlapOf(box, inSight) ? [overlapOf(box, inSight) as Frame] : [],
  );
  const unclipped = parts.flatMap((part) => {
    const rest = clipToScrollers(node, part);
    return rest ? [rest] : [];
  });

  // A positioned node can escape a scroller's clipping, so the hit test has the last word.
  let lastResort: { point: Point; inner: Element } | undefined;
  for (const [left, top, width, height] of [...unclipped, ...parts]) {
    for (const [across, down] of at ? SPOTS.slice(0, 1) : SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      if (coverAt(target, point)) continue;
      const inner = innerControlAt(target, point);
      if (!inner) return { state: 'ready', point };
      lastResort ??= { point, inner };
    }
  }
  if (lastResort) {
    acceptedControls.add(lastResort.inner);
    return { state: 'ready', point: lastResort.point };
  }
  const point = unclipped[0] && centreOf(unclipped[0]);
  const cover = point && coverAt(target, point);
  return point && cover ? { state: 'covered', point, cover } : { state: 'offscreen' };
}

export function clipToScrollers(node: Element, box: Frame): Frame | undefined {
  let rest: Frame | undefined = box;
  for (const above of lineageOf(node)) {
    const { overflow, position } = getComputedStyle(above);
    const clips = above !== node && overflow !== 'visible' && !above.matches('html, body');
    if (rest && clips) rest = overlapOf(rest, frameOf(above));
    if (position === 'fixed') break;
  }
  return rest;
}

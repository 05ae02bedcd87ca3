import {
  blankElement,
  collapseSpace,
  type Frame,
  LABEL_LENGTH,
  type Snapshot,
  type UiElement,
} from '../../core/language/element/element.ts';
import { SURROUNDINGS } from '../../core/language/element/fingerprint.ts';
import { mayRunAway } from '../../core/language/element/bounded-regex.ts';
import { ownFieldsTest } from '../../core/language/element/fits.ts';
import { overlapOf } from '../../core/language/element/geometry.ts';
import { selectorParts } from '../../core/language/element/selector.ts';
import { linesOn } from './canvas-text.ts';
import { focusedNode, frameOf } from './dom.ts';
import { LiveElement, roundedFrame } from './live-element.ts';
import { type FrameQuery, narrowWalk } from './narrow-walk.ts';
import { detailOf, shapesOf } from './recording/detail.ts';
import { OutOfPlay } from './widgets/out-of-play.ts';
import { isStateClass } from './recording/state-classes.ts';
import { nodeOf, refOf } from './refs.ts';
import type { DocumentWork } from './rest.ts';
import { type Drawn, scanDocument } from './scan.ts';
import { newStamp } from './stamp.ts';
import { notePlaces } from './stillness.ts';

export type { FrameQuery };

const HIDDEN_LISTED = 1000;

/** Where an iframe draws its document, in the coordinates of the document that holds it. */
export interface Portal {
  ref: string;
  depth: number;
  content: Frame;
  /** The part of `content` inside the viewport. */
  inSight: Frame;
  scale: number;
  src: string;
}

export interface FrameSnapshot extends Snapshot {
  portals: Portal[];
  /** Its markup is still coming. */
  isArriving?: boolean;
  /** Of this document, then of those inside it. */
  work?: DocumentWork[];
  /** By it, the agent can tell later whether this reading still holds. */
  stamp?: number;
}

/**
 * This document's elements. For `only`, it keeps what fits a selector's own fields, under blank
 * ancestors. The rest of matching needs every frame, so the driver's side does it.
 */
export function snapshotDocument(query: FrameQuery): FrameSnapshot {
  const { idAttribute, css, only, refs = [], focused, outline } = query;
  const along = narrowWalk(query);
  const { drawn, namer, undisplayed } = scanDocument(idAttribute, query.hiddenFields, along);
  const tests = (only ?? [])
    .flatMap(selectorParts)
    .map((part) => (mayRunAway(part.labelMatches) ? { ...part, labelMatches: undefined } : part))
    .map((part) => ownFieldsTest<LiveElement>(part, (element) => element.visibleText()));
  const focus = focusedNode();
  const near = query.around === undefined ? undefined : surroundingsOf(drawn, query.around);

  const full = new Map<Drawn, LiveElement>();
  const kept = new Set<Drawn>();
  for (const entry of drawn) {
    const element = new LiveElement(entry, namer, idAttribute, css);
    const isWanted =
      (only
        ? tests.some((test) => test(element))
        : (near?.has(entry) ?? (!element.unlisted || element.fitsCss.length > 0))) ||
      (refs.length > 0 && refs.includes(refOf(entry.node))) ||
      (focused === true && entry.node === focus && !element.unlisted);
    if (isWanted) full.set(entry, element);
    const isOutlined = outline === true && takesPointer(entry.node);
    const isKept = isOutlined
      ? (entry.kind ?? isHandle(entry))
      : isPortal(entry.node) && entry.kind;
    if (!isWanted && !isKept) continue;
    kept.add(entry);
    for (let above = entry.parent; above && !kept.has(above); above = above.parent) {
      if (above.kind) kept.add(above);
    }
  }

  if (only) notePlaces([...full.keys()].map(({ node }) => node));

  const outOfPlay = new OutOfPlay();
  const ordered = drawn.filter((entry) => kept.has(entry));
  const elements = ordered.map((entry, at): UiElement => {
    let above = entry.parent;
    while (above && !kept.has(above)) above = above.parent;
    const parent = above ? refOf(above.node) : null;
    const element = full
      .get(entry)
      ?.serialise(parent, refs.includes(refOf(entry.node)), outOfPlay) ?? {
      ...blankElement(refOf(entry.node), parent),
      frame: roundedFrame(entry.node),
    };
    element.branchDepth = sharedDepth(ordered[at - 1], entry);
    if (entry.node === focus) element.focused = true;
    if (query.detail && full.has(entry))
      element.detail = detailOf(entry.node, refs.includes(element.ref));
    if (query.detail && element.attributes.class && refs.includes(element.ref))
      element.attributes.class = [...entry.node.classList]
        .filter((name) => !isStateClass(name))
        .join(' ');
    if (outline && !takesPointer(entry.node)) element.unlisted = true;
    else if (outline && element.unlisted && isHandle(entry)) element.unlisted = undefined;
    if (query.drawn && entry.node.localName === 'canvas') element.drawn = linesOn(entry.node);
    return element;
  });

  return {
    elements,
    viewport: { width: innerWidth, height: innerHeight },
    url: location.href,
    title: document.title,
    portals: ordered
      .filter(({ node }) => isPortal(node))
      .map(({ node, depth }) => portalOf(node, depth)),
    ...(query.detail && !only && { shapes: shapesOf(drawn) }),
    ...(query.inView && along && { partial: true }),
    ...((query.inView ?? near) && { stamp: newStamp(namer.composed.size > 0) }),
    ...(!only && !near && { hidden: hiddenControls(undisplayed, idAttribute) }),
  };
}

/** A bare node with a cursor of its own, such as the corner that resizes a tile. */
function isHandle({ node, parent }: Drawn): boolean {
  const { cursor } = getComputedStyle(node);
  if (cursor === 'auto' || cursor === 'default') return false;
  return parent !== undefined && getComputedStyle(parent.node).cursor !== cursor;
}

function takesPointer(node: Element): boolean {
  return getComputedStyle(node).pointerEvents !== 'none';
}

/** In a document that does not hold the element, its first elements. */
function surroundingsOf(drawn: Drawn[], ref: string): Set<Drawn> {
  const node = nodeOf(ref);
  const at = drawn.findIndex((entry) => entry.node === node);
  const nearest = (entries: Drawn[]): Drawn[] =>
    entries
      .values()
      .filter(({ kind }) => kind)
      .take(SURROUNDINGS)
      .toArray();
  const near = new Set([
    ...nearest(drawn.slice(0, Math.max(at, 0)).reverse()),
    ...drawn.slice(Math.max(at, 0), at + 1),
    ...nearest(drawn.slice(at + 1)),
  ]);
  // A set visits what is added to it on the way.
  for (const entry of near) {
    let above = entry.parent;
    while (above && !above.kind) above = above.parent;
    if (above) near.add(above);
  }
  return near;
}

export function isPortal(node: Element): node is HTMLIFrameElement {
  return node.localName === 'iframe' || node.localName === 'frame';
}

export function portalOf(node: Element, depth = 0): Portal {
  const [x, y, width] = frameOf(node);
  const { offsetWidth, clientLeft, clientTop, clientWidth, clientHeight } = node as HTMLElement;
  const scale = offsetWidth > 0 ? width / offsetWidth : 1;
  const style = getComputedStyle(node);
  const [left = 0, top = 0, right = 0, bottom = 0] = (
    ['Left', 'Top', 'Right', 'Bottom'] as const
  ).map((side) => parseFloat(style[`padding${side}`]) || 0);
  const content: Frame = [
    x + (clientLeft + left) * scale,
    y + (clientTop + top) * scale,
    (clientWidth - left - right) * scale,
    (clientHeight - top - bottom) * scale,
  ];
  const inSight = overlapOf(content, [0, 0, innerWidth, innerHeight]) ?? [0, 0, 0, 0];
  return { ref: refOf(node), depth, content, inSight, scale, src: (node as HTMLIFrameElement).src };
}

function sharedDepth(first: Drawn | undefined, second: Drawn | undefined): number {
  let [a, b] = [first, second];
  while (a && b && a !== b) {
    if (a.depth > b.depth) a = a.parent;
    else b = b.parent;
  }
  return a && b ? a.depth : 0;
}

function hiddenControls(roots: Element[], idAttribute: string): Snapshot['hidden'] {
  const controls = `a, button, input, select, textarea, [role], [${CSS.escape(idAttribute)}]`;
  return roots
    .values()
    .flatMap((root) => [
      ...(root.matches(controls) ? [root] : []),
      ...root.querySelectorAll(controls),
    ])
    .take(HIDDEN_LISTED)
    .map((node) => ({
      identifier: node.getAttribute(idAttribute),
      label: collapseSpace(node.getAttribute('aria-label') ?? node.textContent).slice(
        0,
        LABEL_LENGTH,
      ),
    }))
    .toArray();
}

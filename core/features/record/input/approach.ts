import { isDeepStrictEqual } from 'node:util';
import type { Driver } from '../../../engine/driver.ts';
import {
  blankElement,
  type Frame,
  isEnabled,
  type Point,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import { gapBetween, holdsFrame, holdsPoint } from '../../../language/element/geometry.ts';
import { findAll } from '../../../language/element/match.ts';
import { type Selector, selectorParts } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import {
  DEFAULT_MAX_SCROLLS,
  type Direction,
  SCROLL_STRIDE,
} from '../../../language/steps/actions/scroll.ts';
import { type PointerTarget, selectorIn } from '../../../language/steps/schema/selector-schema.ts';
import { tellsTime } from '../../../engine/effect/likeness.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { isSurface, offsetIn } from './place.ts';
import { type Step, withMainSelector } from '../../../language/steps/step.ts';
import type { PointerInput } from '../../../engine/user-input.ts';
import type { Located, Locator } from '../locate.ts';

/** What a hover opens touches the element that was hovered, or nearly. */
const REVEAL_GAP = 32;
/** What appears this soon after a response came from the response. */
const RESPONSE_ECHO_MS = 100;
const REVEALS_KEPT = 20;
const ROW_DEPTH = 4;
/** A pointer that stays this long is not on its way to somewhere else. */
const REST_MS = 500;

interface Hover {
  /** As it was before the pointer came. */
  hovered: UiElement | undefined;
  /** The nodes of the line that it is on, innermost first. A submenu opens beside the whole line. */
  row: UiElement[];
  outline: Map<string, Frame>;
  since: number;
  point: Point;
}

interface Reveal extends Omit<Hover, 'outline'> {
  hovered: UiElement;
  frames: Map<string, Frame>;
  /** The screen with what was revealed. */
  snapshot: Snapshot;
  isRestedOn: boolean;
}

interface NamedHover {
  ref: string;
  selector: Selector;
  /** As a scenario spells it. */
  target: PointerTarget;
}

interface Scrolled {
  before: ElementTree;
  scroller: string | undefined;
  by: Point;
  /** Where the wheel was first turned. */
  on: PointerTarget | undefined;
}

function touches(elements: UiElement[], frames: Map<string, Frame>): boolean {
  return frames
    .values()
    .some((shown) => elements.some(({ frame }) => gapBetween(frame, shown) <= REVEAL_GAP));
}

/** Follows the hovers and scrolls on the way to the next target, to keep only those it needed. */
export class Approach {
  readonly #app: Driver;
  readonly #locator: Locator;
  #node: string | undefined;
  #point: Point | undefined;
  readonly #secrets: SecretStore;
  #resting: Hover | undefined;
  #movedAt = Infinity;
  #reveals: Reveal[] = [];
  #scrolled: Scrolled | undefined;
  #responses: { sent: number; answered: number }[] = [];
  /** The elements that a hover has brought on screen. */
  readonly revealed = new Set<string>();
  onMove: () => void = () => {};
  /** Elements whose label changed as the pointer came, such as one whose title became a tooltip. */
  readonly renamedByHover = new Set<string>();

  constructor(app: Driver, locator: Locator, secrets: SecretStore) {
    this.#secrets = secrets;
    this.#app = app;
    this.#locator = locator;
  }

  noteResponse(durationMs: number): void {
    const answered = performance.now();
    this.#responses = [
      ...this.#responses.slice(-REVEALS_KEPT),
      { sent: answered - durationMs, answered },
    ];
  }

  get hasRevealed(): boolean {
    return this.#reveals.length > 0;
  }

  /** What appears from now on may be the work of other input. */
  noteOtherInput(): void {
    this.#resting = undefined;
  }

  /** The pointer is now where a replay's would be. */
  reset(): void {
    this.#point = undefined;
    this.#resting = undefined;
    this.#reveals = [];
    this.#scrolled = undefined;
  }

  async move(input: PointerInput): Promise<void> {
    if (this.#app.device) return;
    const { point } = input;
    const { ref: node, around = [] } = (await this.#app.pointedAt(point)) ?? {};
    const from = this.#point;
    this.#point = point;
    if (node === this.#node && isDeepStrictEqual(from, point)) return;
    const hasRested = await this.#noteRest();
    this.#movedAt = performance.now();
    if (node === this.#node) {
      if (this.#resting) this.#resting.point = point;
      return this.#app.pointer([input]);
    }
    this.#node = node;
    const since = performance.now();
    const [ref] = await this.#app.pick(point);
    const {
      outline: before,
      element: hovered,
      row,
    } = await this.#look(ref, around.slice(0, ROW_DEPTH));
    // A menu that waits a moment before it opens shows up while the pointer rests.
    if (this.#resting && !hasRested) await this.#noteReveal(this.#resting, before);
    const earlier = this.#resting;
    this.onMove();
    await this.#app.pointer([input]);
    const { outline, element: now } = await this.#look(ref);
    // An outline from a window holds only blanks, whose labels are not known.
    if (hovered?.traits.length && now?.traits.length && hovered.label !== now.label)
      this.renamedByHover.add(hovered.ref);
    // The pointer may only have gone from one part of a menu's item to another.
    const hover =
      earlier && earlier.hovered?.ref === ref
        ? { ...earlier, point }
        : { hovered, row, since, point };
    await this.#noteReveal({ ...hover, outline: before }, outline);
    this.#resting = { ...hover, outline };
  }

  get hasScrolled(): boolean {
    return this.#scrolled !== undefined;
  }

  /** Scrolls add up, from the screen and the scroller of the first. */
  noteScroll(
    before: ElementTree | undefined,
    scroller: string | undefined,
    by: Point,
    on?: PointerTarget,
  ): void {
    const sum = (this.#scrolled ??= before && { before, scroller, on, by: { x: 0, y: 0 } });
    if (sum) sum.by = { x: sum.by.x + by.x, y: sum.by.y + by.y };
  }

  /** The scroll and the hover that had an effect and led to no element. */
  async leftOver(tree: ElementTree): Promise<Step[]> {
    await this.#noteRest();
    const rested = this.#reveals.findLastIndex(({ isRestedOn }) => isRestedOn);
    const hovers = await this.#hoversAt(rested);
    const steps = [
      ...this.#scrollWithEffect(tree),
      ...hovers.map(({ target }) => ({ hover: target })),
    ];
    this.reset();
    return steps;
  }

  /** The steps without which a replay would not find the target, or with `mustBeInView`, not see it. */
  async stepsTo({ tree, element, selectors }: Located, mustBeInView = false): Promise<Step[]> {
    const hovers = await this.#hoversTo(element);
    const own = selectors[0] && this.#secrets.phraseSelector(selectors[0].selector);
    const [first, ref] = hovers[0]
      ? [hovers[0].selector, hovers[0].ref]
      : [selectors[0]?.selector, element.ref];
    const scroll = first && (await this.#scrollTo(first, ref, mustBeInView));
    const to = hovers[0] ? selectorIn(hovers[0].target) : own;
    return [
      ...(scroll && to ? [withMainSelector(scroll, to)] : this.#scrollWithEffect(tree)),
      ...hovers.map(({ target }) => ({ hover: target })),
    ];
  }

  /** The scroll so far, just as it was made. */
  get turnOfWheel(): Step[] {
    const { on, by } = this.#scrolled ?? {};
    const isTurned = on && by && (by.x !== 0 || by.y !== 0);
    return isTurned ? [{ wheel: { on, by: [Math.round(by.x), Math.round(by.y)] } }] : [];
  }

  /** A scroll may load more rows, or enable a button. */
  #scrollWithEffect(now: ElementTree): Step[] {
    const before = this.#scrolled?.before;
    if (!before) return [];
    const wording = (element: UiElement): string => `${element.text} ${isEnabled(element)}`;
    const isRow = (element: UiElement): boolean => !tellsTime(element.text) && !element.unlisted;
    const known = new Set(before.elements.map(wording));
    const hasChanged = now.elements.some(
      (one) => isRow(one) && !this.revealed.has(one.ref) && !known.has(wording(one)),
    );
    return hasChanged ? this.turnOfWheel : [];
  }

  async #look(
    ref: string | undefined,
    around: string[] = [],
  ): Promise<{ outline: Map<string, Frame>; element?: UiElement; row: UiElement[] }> {
    const { elements } = await this.#app.snapshot({
      only: [],
      outline: true,
      refs: ref ? [ref, ...around] : [],
    });
    const listed = elements.filter(({ unlisted }) => !unlisted);
    const element =
      ref === undefined
        ? undefined
        : (elements.find((one) => one.ref === ref) ?? blankElement(ref, null));
    const row = around
      .flatMap((node) => elements.find((one) => one.ref === node) ?? [])
      .filter(({ frame }) => frame[3] <= (element?.frame[3] ?? 0) * 2);
    return { outline: new Map(listed.map((one) => [one.ref, one.frame])), element, row };
  }

  /** Whether the pointer has rested since its last move. */
  async #noteRest(): Promise<boolean> {
    const resting = this.#resting;
    if (!resting || performance.now() - this.#movedAt < REST_MS) return false;
    const { outline } = await this.#look(undefined);
    await this.#noteReveal(resting, outline);
    resting.outline = outline;
    const reveal = this.#reveals.at(-1);
    if (reveal?.since === resting.since)
      Object.assign(reveal, { isRestedOn: true, point: resting.point });
    return true;
  }

  async #noteReveal(
    { hovered, row, outline, since, point }: Hover,
    now: Map<string, Frame>,
  ): Promise<void> {
    const frames = new Map(now.entries().filter(([ref]) => !outline.has(ref)));
    if (!hovered || frames.size === 0 || frames.has(hovered.ref)) return;
    // What was asked for before the pointer came is no answer to it. A menu's item opens its own menu.
    const isAnswer = this.#responses.some(
      ({ sent, answered }) => sent < since && answered > since - RESPONSE_ECHO_MS,
    );
    const opensMenu = [hovered, ...row].some(
      ({ role, attributes }) =>
        role?.startsWith('menuitem') === true || 'aria-haspopup' in attributes,
    );
    if (isAnswer && !opensMenu) return;
    if (!touches([hovered, ...row], frames) && hovered.traits.length > 0) return;
    for (const ref of frames.keys()) this.revealed.add(ref);
    const snapshot = await this.#app.snapshot({ refs: [hovered.ref] });
    const reveal = { hovered, row, since, point, frames, snapshot, isRestedOn: false };
    this.#reveals = [...this.#reveals.slice(-REVEALS_KEPT), reveal];
  }

  #hoversTo(target: UiElement, limit = this.#reveals.length): Promise<NamedHover[]> {
    // A bare node is in no outline, so the listed element around it speaks for it.
    const shown = target.unlisted ? (target.parent ?? '') : target.ref;
    return this.#hoversAt(
      this.#reveals.slice(0, limit).findLastIndex(({ frames }) => frames.has(shown)),
    );
  }

  /** That hover, after those that brought its own element on screen. */
  async #hoversAt(at: number): Promise<NamedHover[]> {
    const reveal = this.#reveals[at];
    const shown = reveal?.snapshot.elements.find(({ ref }) => ref === reveal.hovered.ref);
    if (!reveal || !shown || !(await this.#couldHaveRevealed(shown, reveal))) return [];
    const later = this.#reveals.slice(at);
    const rest = reveal.snapshot.elements.filter(
      ({ ref }) => ref === shown.ref || !later.some(({ frames }) => frames.has(ref)),
    );
    // A container's label has grown by what the hover brought out.
    const hasGrown = reveal.snapshot.elements.some(
      ({ ref, parent }) => parent === shown.ref && reveal.frames.has(ref),
    );
    const earlier =
      reveal.hovered.traits.length > 0
        ? reveal.hovered
        : hasGrown && { label: shown.text || null, innerText: shown.text };
    const hovered = {
      ...shown,
      ...(earlier && { label: earlier.label, innerText: earlier.innerText }),
    };
    const before = new ElementTree({
      ...reveal.snapshot,
      elements: rest.map((one) => (one === shown ? hovered : one)),
    });
    const [best] = await this.#locator.rank(before, hovered);
    const { width, height } = reveal.snapshot.viewport;
    const isPage =
      hovered.frame[2] * hovered.frame[3] > (width * height) / 2 &&
      hovered.attributes.tag !== 'svg';
    if (!best || isPage) return [];
    const place = isSurface(hovered, undefined) && !hasGrown && !hovered.innerText?.trim().length;
    const isChart =
      ['svg', 'canvas'].includes(hovered.attributes.tag ?? '') && isSurface(hovered, undefined);
    const target = {
      ...this.#secrets.phraseSelector(best.selector),
      ...((place || isChart) && { at: offsetIn(hovered, reveal.point) }),
    };
    return [
      ...(await this.#hoversTo(hovered, at)),
      { ref: hovered.ref, selector: best.selector, target },
    ];
  }

  /** Things also appear by themselves while the pointer happens to move. */
  async #couldHaveRevealed(hovered: UiElement, { frames, row }: Reveal): Promise<boolean> {
    if (!touches([hovered, ...row], frames)) return false;
    const { ref, frame } = hovered;
    const reach = await this.#app.reach(ref, { purpose: 'look' });
    const [x, y, width, height] = frame;
    const around: Frame = [
      x - REVEAL_GAP,
      y - REVEAL_GAP,
      width + 2 * REVEAL_GAP,
      height + 2 * REVEAL_GAP,
    ];
    return reach.state !== 'covered' || holdsFrame(around, reach.cover.frame);
  }

  async #scrollTo(to: Selector, ref: string, mustBeInView: boolean): Promise<Step | undefined> {
    if (!this.#scrolled) return undefined;
    const { before, scroller, by } = this.#scrolled;
    // A virtual list reuses its nodes, so what counts is whether the selector matched.
    const wasThere =
      to.css === undefined ? findAll(before, to).length > 0 : before.get(ref) !== undefined;
    if (wasThere && !mustBeInView) return undefined;

    const area = await this.#locator.locate(scroller);
    const isVertical = Math.abs(by.y) >= Math.abs(by.x);
    const distance = isVertical ? by.y : by.x;
    const [backward, forward]: Direction[] = isVertical ? ['up', 'down'] : ['left', 'right'];
    const direction = distance < 0 ? backward : forward;
    const { width, height } = before.snapshot.viewport;
    const span = area?.element.frame[isVertical ? 3 : 2] ?? Infinity;
    const stride = Math.min(SCROLL_STRIDE * (isVertical ? height : width), span / 2);
    const moves = Math.ceil(Math.abs(distance) / stride / 10 + 0.5) * 10;
    // What the area shows changes as it scrolls, so it cannot be named by that.
    const shown = area ? area.tree.visibleText(area.element) : '';
    const quotesRow = (selector: Selector): boolean =>
      selectorParts(selector).some(
        ({ text, label = text }) =>
          label !== undefined && shown.includes(label) && label !== area?.element.label,
      );
    const names = area
      ? await this.#locator.rank(area.tree, area.element, { ignoreOwnText: true })
      : [];
    const within = names.map(({ selector }) => selector).find((selector) => !quotesRow(selector));
    // With no `within`, a device scrolls what is in the middle of its screen.
    const isNeedless =
      this.#app.device !== undefined &&
      within?.index !== undefined &&
      area !== undefined &&
      holdsPoint(area.element.frame, { x: width / 2, y: height / 2 });
    return {
      scroll: {
        to,
        ...(direction !== 'down' && { direction }),
        ...(within && !isNeedless && { within }),
        ...(moves > DEFAULT_MAX_SCROLLS && { maxScrolls: moves }),
      },
    };
  }
}

import { isDeepStrictEqual } from 'node:util';
import type { Driver } from '../../engine/driver.ts';
import type { Frame, Point, UiElement } from '../../language/element/element.ts';
import { gapBetween, holdsFrame, holdsPoint } from '../../language/element/geometry.ts';
import { findAll } from '../../language/element/match.ts';
import type { Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import {
  DEFAULT_MAX_SCROLLS,
  type Direction,
  SCROLL_STRIDE,
} from '../../language/steps/actions/scroll.ts';
import type { Step } from '../../language/steps/step.ts';
import type { PointerInput } from '../../engine/user-input.ts';
import type { Located, Locator } from './locate.ts';

/** What a hover opens touches the element that was hovered, or nearly. */
const REVEAL_GAP = 32;
/** What appears this soon after a response came from the response. */
const RESPONSE_ECHO_MS = 100;
const REVEALS_KEPT = 50;

interface Reveal {
  hovered: string;
  frames: Map<string, Frame>;
}

/** Follows the hovers and scrolls on the way to the next target, to keep only those it needed. */
export class Approach {
  readonly #app: Driver;
  readonly #locator: Locator;
  #node: string | undefined;
  #point: Point | undefined;
  #resting: { hovered: string | undefined; outline: Map<string, Frame>; since: number } | undefined;
  #reveals: Reveal[] = [];
  #scrolled: { before: ElementTree; scroller: string | undefined; by: Point } | undefined;
  #lastResponse = -Infinity;
  /** Elements whose label changed as the pointer came, such as one whose title became a tooltip. */
  readonly renamedByHover = new Set<string>();

  constructor(app: Driver, locator: Locator) {
    this.#app = app;
    this.#locator = locator;
  }

  noteResponse(): void {
    this.#lastResponse = performance.now();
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
    const node = (await this.#app.pointedAt(input.point))?.ref;
    const from = this.#point;
    this.#point = input.point;
    if (node === this.#node)
      return isDeepStrictEqual(from, input.point) ? undefined : this.#app.pointer([input]);
    this.#node = node;
    const since = performance.now();
    const [hovered] = await this.#app.pick(input.point);
    const { outline: before, label } = await this.#look(hovered);
    // A menu that waits a moment before it opens shows up while the pointer rests.
    if (this.#resting) this.#noteReveal(this.#resting, before);
    await this.#app.pointer([input]);
    const { outline, label: hoveredLabel } = await this.#look(hovered);
    if (hovered && ![label, hoveredLabel].includes(undefined) && label !== hoveredLabel)
      this.renamedByHover.add(hovered);
    this.#noteReveal({ hovered, outline: before, since }, outline);
    this.#resting = { hovered, outline, since };
  }

  async wheel(point: Point, by: Point): Promise<void> {
    this.#resting = undefined;
    const before = this.#scrolled?.before ?? new ElementTree(await this.#app.snapshot());
    const scroller = this.#scrolled ? undefined : (await this.#app.pointedAt(point))?.scroller;
    this.noteScroll(before, scroller, by);
    await this.#app.scroll(point, by);
  }

  get hasScrolled(): boolean {
    return this.#scrolled !== undefined;
  }

  /** Scrolls add up, from the screen and the scroller of the first. */
  noteScroll(before: ElementTree, scroller: string | undefined, by: Point): void {
    const sum = (this.#scrolled ??= { before, scroller, by: { x: 0, y: 0 } });
    sum.by = { x: sum.by.x + by.x, y: sum.by.y + by.y };
  }

  /** The steps without which a replay would not find the target, or with `mustBeInView`, not see it. */
  async stepsTo({ tree, element, selectors }: Located, mustBeInView = false): Promise<Step[]> {
    const hovers = await this.#hoversTo(tree, element);
    const first = hovers[0]?.selector ?? selectors[0]?.selector;
    const scroll =
      first && (await this.#scrollTo(first, hovers[0]?.ref ?? element.ref, mustBeInView));
    return [...(scroll ? [scroll] : []), ...hovers.map(({ selector }) => ({ hover: selector }))];
  }

  async #look(
    hovered: string | undefined,
  ): Promise<{ outline: Map<string, Frame>; label?: string | null }> {
    const { elements } = await this.#app.snapshot({
      only: [],
      outline: true,
      refs: hovered ? [hovered] : [],
    });
    const listed = elements.filter(({ unlisted }) => !unlisted);
    // An outline from a window holds only blanks, whose labels are not known.
    const label = elements.find(({ ref, traits }) => ref === hovered && traits.length > 0)?.label;
    return { outline: new Map(listed.map(({ ref, frame }) => [ref, frame])), label };
  }

  #noteReveal(
    from: { hovered: string | undefined; outline: Map<string, Frame>; since: number },
    now: Map<string, Frame>,
  ): void {
    const frames = new Map(now.entries().filter(([ref]) => !from.outline.has(ref)));
    if (!from.hovered || frames.size === 0 || this.#lastResponse > from.since - RESPONSE_ECHO_MS)
      return;
    this.#reveals = [...this.#reveals.slice(-REVEALS_KEPT), { hovered: from.hovered, frames }];
  }

  async #hoversTo(
    tree: ElementTree,
    target: UiElement,
    limit = this.#reveals.length,
  ): Promise<{ ref: string; selector: Selector }[]> {
    // A bare node is in no outline, so the listed element around it speaks for it.
    const shown = target.unlisted ? (target.parent ?? '') : target.ref;
    const at = this.#reveals.slice(0, limit).findLastIndex(({ frames }) => frames.has(shown));
    const reveal = this.#reveals[at];
    if (!reveal) return [];
    const { elements, ...rest } = await this.#app.snapshot({ refs: [reveal.hovered] });
    const before = new ElementTree({
      ...rest,
      elements: elements.filter(({ ref }) => !reveal.frames.has(ref)),
    });
    const hovered = before.get(reveal.hovered);
    if (!hovered || !(await this.#couldHaveRevealed(hovered, reveal))) return [];

    // A container's label now includes the text that the hover brought out.
    const hasGrown = tree.ancestorsOf(target).some(({ ref }) => ref === hovered.ref);
    const ranked = await this.#locator.rank(before, hovered);
    const selector = ranked
      .map((one) => one.selector)
      .find(({ label }) => !hasGrown || label === undefined);
    if (!selector) return [];
    return [...(await this.#hoversTo(tree, hovered, at)), { ref: hovered.ref, selector }];
  }

  /** Things also appear by themselves while the pointer happens to move. */
  async #couldHaveRevealed({ ref, frame }: UiElement, { frames }: Reveal): Promise<boolean> {
    if (!frames.values().some((revealed) => gapBetween(frame, revealed) <= REVEAL_GAP))
      return false;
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
    const within =
      area &&
      (await this.#locator.rank(area.tree, area.element, { ignoreOwnText: true }))[0]?.selector;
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

import { isDeepStrictEqual } from 'node:util';
import type { Driver } from '../../../engine/driver.ts';
import {
  blankElement,
  type Frame,
  type Point,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import { gapBetween, holdsFrame } from '../../../language/element/geometry.ts';
import { type Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { type PointerTarget } from '../../../language/steps/schema/selector-schema.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { isSurface, offsetIn } from './place.ts';
import type { PointerInput } from '../../../engine/user-input.ts';
import { FOR_INPUT, type Locator } from '../locate.ts';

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

function touches(elements: UiElement[], frames: Map<string, Frame>): boolean {
  return frames
    .values()
    .some((shown) => elements.some(({ frame }) => gapBetween(frame, shown) <= REVEAL_GAP));
}

/** Follows what the pointer reveals on its way, and names the hovers that did it. */
export class Hovers {
  readonly #app: Driver;
  readonly #locator: Locator;
  #node: string | undefined;
  #point: Point | undefined;
  readonly #secrets: SecretStore;
  #resting: Hover | undefined;
  #movedAt = Infinity;
  #reveals: Reveal[] = [];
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

  reset(): void {
    this.#point = undefined;
    this.#resting = undefined;
    this.#reveals = [];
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

  /** Those that led to the last thing that the pointer rested on, and that opened for it. */
  async restedOn(): Promise<NamedHover[]> {
    await this.#noteRest();
    return this.#hoversAt(this.#reveals.findLastIndex(({ isRestedOn }) => isRestedOn));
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

  /** Those that brought the element on screen. */
  leadingTo(target: UiElement, limit = this.#reveals.length): Promise<NamedHover[]> {
    // Most bare nodes are in no outline, so the listed element around one speaks for it.
    const shown = target.unlisted ? [target.ref, target.parent ?? ''] : [target.ref];
    return this.#hoversAt(
      this.#reveals
        .slice(0, limit)
        .findLastIndex(({ frames }) => shown.some((ref) => frames.has(ref))),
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
    const [best] = await this.#locator.rank(before, hovered, FOR_INPUT);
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
      ...(await this.leadingTo(hovered, at)),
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
}

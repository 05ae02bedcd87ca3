import { setTimeout as delay } from 'node:timers/promises';
import type { Frame, Point, UiElement } from '../../language/element/element.ts';
import { centreOf, holdsPoint, overlapOf } from '../../language/element/geometry.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import type { Reach, ReachOptions } from '../../language/steps/app.ts';
import { scrollerAt, scrolls } from './cover.ts';
import type { Device } from './device.ts';
import { scrollStroke } from './gestures.ts';
import { type Look, ofLiveApp, type ScreenReader } from './screen-reader.ts';

const PAUSE_MS = 50;
const MOST_SCROLLS = 20;
/** Strokes that free a covered target, as fractions of its list: down, and then up. */
const NUDGES = [Array<number>(3).fill(0.25), Array<number>(6).fill(-0.25)];

const sameness = ({ identifier, label, traits }: UiElement): string =>
  JSON.stringify([identifier, label, traits]);
const placesIn = ({ tree }: Look): string =>
  tree.elements.map(({ frame, label }) => `${frame.join()} ${label}`).join();

/** The larger of the area's parts above and below the obstacle. */
function clearOf(obstacle: Frame | undefined, area: Frame): Frame {
  const hidden = obstacle && overlapOf(obstacle, area);
  if (!hidden) return area;
  const [x, y, width, height] = area;
  const [above, below] = [hidden[1] - y, y + height - hidden[1] - hidden[3]];
  return above >= below ? [x, y, width, above] : [x, y + height - below, width, below];
}

/** Finds where a touch reaches an element, and scrolls until one does. */
export class Aim {
  readonly #device: Device;
  readonly #reader: ScreenReader;
  readonly #timeout: number;
  /** Scrolling did not help this element, so a wait for it does not scroll on every look. */
  #givenUp: string | undefined;

  constructor(device: Device, reader: ScreenReader, timeout: number) {
    this.#device = device;
    this.#reader = reader;
    this.#timeout = timeout;
  }

  noteTouch(): void {
    this.#givenUp = undefined;
  }

  async reach(ref: string, { purpose, at }: ReachOptions): Promise<Reach> {
    const reader = this.#reader;
    const found = reader.last ?? (await reader.read());
    const wanted = found.tree.get(ref);
    if (!wanted) return { state: 'gone' };
    if (purpose === 'look') return this.#judge(wanted, found.tree, at);

    // The servers' own wait for an idle screen is off, so two reads must agree on the target.
    const other = reader.previous ?? (await reader.read());
    const look = reader.last ?? found;
    ofLiveApp(look);
    const [element, twin] = [look.tree.get(ref), other.tree.get(ref)];
    if (!element) return { state: 'gone' };
    if (twin?.frame.join() !== wanted.frame.join() || sameness(element) !== sameness(wanted))
      return { state: 'moving' };

    const reach = await this.#judge(element, look.tree, at);
    if (reach.state === 'ready' || this.#givenUp === sameness(element)) return reach;
    this.#givenUp = sameness(element);
    return this.#bringOut(element, look.tree, reach, at);
  }

  /** False when nothing has moved. */
  async scroll(from: Point, by: Point, area?: Frame): Promise<boolean> {
    const reader = this.#reader;
    const before = await reader.recent();
    const { viewport } = before.screen;
    const whole = area ?? reader.webView?.frame ?? scrollerAt(before.tree, from)?.frame;
    // A stroke that began on a keyboard would type.
    const keyboard =
      before.screen.elements.find(({ traits }) => traits[0] === 'keyboard') ??
      (await this.#device.overlay(before.tree));
    const room = clearOf(keyboard?.frame, whole ?? [0, 0, viewport.width, viewport.height]);
    if (room[3] <= 0) return false;
    await this.#device
      .perform(scrollStroke(from, by, room, viewport))
      .finally(() => reader.noteInput());
    const deadline = performance.now() + Math.min(this.#device.treeLag, this.#timeout) * 1000;
    let places = placesIn(await reader.read());
    while (places === placesIn(before) && performance.now() < deadline) {
      await delay(PAUSE_MS);
      places = placesIn(await reader.read());
    }
    return places !== placesIn(before);
  }

  async #judge(element: UiElement, tree: ElementTree, at: ReachOptions['at']): Promise<Reach> {
    const [x, y] = element.frame;
    const window = this.#windowOf(element, tree);
    const shown = window && overlapOf(element.frame, window);
    if (!shown) return { state: 'offscreen' };
    const point = Array.isArray(at) ? { x: x + at[0], y: y + at[1] } : centreOf(shown);
    const overlay = await this.#device.overlay(tree);
    const cover =
      overlay && holdsPoint(overlay.frame, point)
        ? overlay
        : this.#reader.webView
          ? undefined
          : await this.#device.coverOf(element, point, tree);
    return cover ? { state: 'covered', point, cover } : { state: 'ready', point };
  }

  /** The part of the screen in which the element can show. */
  #windowOf(element: UiElement, tree: ElementTree): Frame | undefined {
    const { width, height } = tree.snapshot.viewport;
    return this.#scrollersOf(element, tree).reduce<Frame | undefined>(
      (window, frame) => window && overlapOf(window, frame),
      [0, 0, width, height],
    );
  }

  /** Nearest first. */
  #scrollersOf(element: UiElement, tree: ElementTree): Frame[] {
    const { webView } = this.#reader;
    return webView
      ? [webView.frame]
      : tree
          .ancestorsOf(element)
          .filter(scrolls)
          .map(({ frame }) => frame);
  }

  async #bringOut(
    target: UiElement,
    start: ElementTree,
    first: Reach,
    at: ReachOptions['at'],
  ): Promise<Reach> {
    let [element, tree, reach] = [target, start, first];
    const lookAgain = async (): Promise<void> => {
      ({ tree } = await this.#reader.read());
      // A list gives its rows other places in the tree as it scrolls.
      const alike = tree.elements.filter((other) => sameness(other) === sameness(target));
      const again = alike.length === 1 ? alike[0] : undefined;
      const isStill =
        again && this.#reader.previous?.tree.get(again.ref)?.frame.join() === again.frame.join();
      element = again ?? element;
      reach = isStill ? await this.#judge(again, tree, at) : { state: 'moving' };
      if (reach.state === 'moving') this.#givenUp = undefined;
    };

    if (reach.state === 'covered' && !tree.get(reach.cover.ref)) {
      if (!this.#device.dismissOverlay) return reach;
      await this.#device.dismissOverlay().finally(() => this.#reader.noteInput());
      return { state: 'moving' };
    }
    const { width, height } = tree.snapshot.viewport;
    for (let count = 0; reach.state === 'offscreen' && count < MOST_SCROLLS; count++) {
      const area = this.#scrollersOf(element, tree)
        .map((frame) => overlapOf(frame, [0, 0, width, height]))
        .find((shown) => shown && !overlapOf(shown, element.frame));
      if (!area) return reach;
      const [middle, goal] = [centreOf(area), centreOf(element.frame)];
      const isLevel = holdsPoint(area, { x: middle.x, y: goal.y });
      const by = isLevel ? { x: goal.x - middle.x, y: 0 } : { x: 0, y: goal.y - middle.y };
      if (!(await this.scroll(middle, by, area))) return reach;
      await lookAgain();
    }
    const [area] = this.#scrollersOf(element, tree);
    for (const nudges of NUDGES) {
      for (const nudge of nudges) {
        if (reach.state !== 'covered' || !area) return reach;
        // A stroke on the cover could drag a sheet away, and one beside a dialog could close it.
        const room = clearOf(reach.cover.frame, area);
        if (room[3] < area[3] / 3 || reach.cover.role === 'dialog') return reach;
        if (!(await this.scroll(centreOf(room), { x: 0, y: nudge * area[3] }, room))) break;
        await lookAgain();
      }
    }
    return reach;
  }
}

import type { Driver } from '../../../engine/driver.ts';
import { isEnabled, type Point, type UiElement } from '../../../language/element/element.ts';
import { holdsPoint } from '../../../language/element/geometry.ts';
import { findAll } from '../../../language/element/match.ts';
import { type Selector, selectorParts } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import {
  DEFAULT_MAX_SCROLLS,
  type Direction,
  SCROLL_STRIDE,
} from '../../../language/steps/actions/scroll.ts';
import { type PointerTarget } from '../../../language/steps/schema/selector-schema.ts';
import { tellsTime } from '../../../engine/effect/likeness.ts';
import { type Step } from '../../../language/steps/step.ts';
import type { Locator } from '../locate.ts';

interface Scrolled {
  before: ElementTree;
  scroller: string | undefined;
  by: Point;
  /** Where the wheel was first turned. */
  on: PointerTarget | undefined;
}

/** Adds up the scrolls since the last step. */
export class Scrolls {
  readonly #app: Driver;
  readonly #locator: Locator;
  #scrolled: Scrolled | undefined;

  constructor(app: Driver, locator: Locator) {
    this.#app = app;
    this.#locator = locator;
  }

  reset(): void {
    this.#scrolled = undefined;
  }

  get isUnderWay(): boolean {
    return this.#scrolled !== undefined;
  }

  /** Scrolls add up, from the screen and the scroller of the first. */
  note(
    before: ElementTree | undefined,
    scroller: string | undefined,
    by: Point,
    on?: PointerTarget,
  ): void {
    const sum = (this.#scrolled ??= before && { before, scroller, on, by: { x: 0, y: 0 } });
    if (sum) sum.by = { x: sum.by.x + by.x, y: sum.by.y + by.y };
  }

  /** The scroll so far, just as it was made. */
  get turnOfWheel(): Step[] {
    const { on, by } = this.#scrolled ?? {};
    const isTurned = on && by && (by.x !== 0 || by.y !== 0);
    return isTurned ? [{ wheel: { on, by: [Math.round(by.x), Math.round(by.y)] } }] : [];
  }

  /** A scroll may load more rows, or enable a button. */
  withEffect(now: ElementTree, hovered: ReadonlySet<string>): Step[] {
    const before = this.#scrolled?.before;
    if (!before) return [];
    const wording = (element: UiElement): string => `${element.text} ${isEnabled(element)}`;
    const isRow = (element: UiElement): boolean => !tellsTime(element.text) && !element.unlisted;
    const known = new Set(before.elements.map(wording));
    const hasChanged = now.elements.some(
      (one) => isRow(one) && !hovered.has(one.ref) && !known.has(wording(one)),
    );
    return hasChanged ? this.turnOfWheel : [];
  }

  /** Undefined where the replay will find the element without. */
  async stepTo(to: Selector, ref: string, mustBeInView: boolean): Promise<Step | undefined> {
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

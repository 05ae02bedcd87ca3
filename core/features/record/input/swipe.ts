import type { Point } from '../../../language/element/element.ts';
import { extentOf } from '../../../language/element/geometry.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Direction } from '../../../language/steps/actions/scroll.ts';
import type { RecordingContext, Subject } from '../recording-context.ts';

const placesIn = (elements: ElementTree['elements']): string =>
  elements.map(({ frame, label }) => `${frame.join()} ${label}`).join();

/** A quick stroke on a touch screen. `send` lets it go. */
export async function recordSwipe(
  subject: Subject,
  [from, to]: [Point, Point],
  send: () => Promise<void>,
  context: RecordingContext,
): Promise<void> {
  const { app, approach } = context;
  const { tree, selector } = subject;
  const by = { x: from.x - to.x, y: from.y - to.y };
  const isVertical = Math.abs(by.y) >= Math.abs(by.x);
  const scroller = (await app.pointedAt(from))?.scroller;
  await send();
  if (isVertical && scroller !== undefined) {
    // At the top of a list, a pull down moves nothing for long, and is meant to refresh.
    const isPull =
      by.y < 0 &&
      !approach.scrolls.isUnderWay &&
      placesIn((await app.snapshot()).elements) === placesIn(tree.elements);
    // How far a list flings differs each time, so the next step scrolls to its own target.
    if (!isPull) return approach.scrolls.note(tree, scroller, by);
  }
  const { width, height } = extentOf(tree.elements);
  const [travel, side] = isVertical ? [by.y, height] : [by.x, width];
  const [forward, backward]: [Direction, Direction] = isVertical
    ? ['up', 'down']
    : ['left', 'right'];
  const amount = Math.min(Math.ceil((Math.abs(travel) / side) * 20) / 20, 1);
  subject.write({ swipe: { on: selector, direction: travel > 0 ? forward : backward, amount } });
  approach.reset();
}

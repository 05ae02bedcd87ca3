import type { Frame, Point, UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { centreOf, holdsPoint, overlapOf } from '../../element/geometry.ts';
import { resolveOne } from '../../element/match.ts';
import { cssOf, type Selector } from '../../element/selector.ts';
import type { ElementTree } from '../../element/tree.ts';
import type { QuietPurpose } from '../app.ts';
import { atKeys, defineStep, type StepContext } from '../definition.ts';
import { fields, oneOf, positiveCount } from '../schema/fields.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';

export const DIRECTIONS = { down: [0, 1], up: [0, -1], left: [-1, 0], right: [1, 0] } as const;
export type Direction = keyof typeof DIRECTIONS;

export const DEFAULT_MAX_SCROLLS = 15;
/** Fractions of the viewport. */
export const SCROLL_STRIDE = 0.6;
const LEAST_STRIDE = 0.125;
/** Of the part that scrolls. A longer move would pass rows that are never drawn. */
export const SCROLLER_STRIDE = 0.9;

interface View {
  tree: ElementTree;
  /** The visible part of what scrolls. */
  area: Frame;
  /** The ref of `within`. */
  scope?: string;
  /** Where each thing in the area stands, by what it shows. */
  places: Map<string, string>;
  /** A point on the thing in the middle of the area's contents. */
  amidContent: Point;
}

export const scroll = defineStep({
  description:
    'Scrolls `within`, or else an open list or the page, until the centre of `to` is in view. `direction` is `down` unless given, and `maxScrolls` is 15.',
  example: '{ to: { label: Row 500 }, within: { id: results }, maxScrolls: 40 }',
  short: {
    takes: 'SEL [DIRECTION]',
    args: (to, direction) => ({ to, direction: direction || undefined }),
  },
  schema: fields(
    {
      to: selector,
      direction: oneOf(['down', 'up', 'left', 'right']).optional(),
      within: selector.optional(),
      maxScrolls: positiveCount.optional(),
    },
    { example: '{ to: { label: Footer } }' },
  ),
  selectors: atKeys('to', 'within'),
  async run({ to, within, direction = 'down', maxScrolls = DEFAULT_MAX_SCROLLS }, context) {
    const { screen, app, progress, report } = context;
    // A list that draws its rows late would be scrolled past them.
    const drawnView = async (purpose: QuietPurpose): Promise<View> => {
      const first = await look(to, within, context);
      if (resolveOne(first.tree, to).outcome !== 'missing') return first;
      await screen.awaitQuiet(purpose, progress.renewed());
      return look(to, within, context);
    };
    // The list may stand beside the middle of the area, so its contents are tried until something moves.
    let [hasMoved, aimsAtContent] = [false, false];
    const move = async (
      { tree, area, amidContent, scope }: View,
      stride: number,
    ): Promise<View> => {
      const [across, down] = DIRECTIONS[direction];
      const scroller = app.capabilities.has('options')
        ? await app.scrollArea(across ? 'x' : 'y', scope)
        : undefined;
      const point = aimsAtContent ? amidContent : centreOf(scroller ?? area);
      const { viewport } = tree.snapshot;
      const [, , most = Infinity, deepest = Infinity] = scroller ?? [];
      const width = Math.min(viewport.width, (most * SCROLLER_STRIDE) / SCROLL_STRIDE);
      const height = Math.min(viewport.height, (deepest * SCROLLER_STRIDE) / SCROLL_STRIDE);
      report.actuations.push({ gesture: 'scroll', points: [point], target: null });
      await app.scroll(point, { x: across * stride * width, y: down * stride * height });
      return drawnView(app.device ? 'draw' : 'scroll');
    };
    const failure = async (cause: string, waited?: string): Promise<UserError> => {
      const isThere = !((await screen.findOne(to)) instanceof Unmet);
      if (isThere)
        return new UserError(`${cause} The element is still out of view.`, 'another direction');
      const { message, remedy } = await screen.explainUnresolved(to, waited);
      return new UserError(`${cause} ${message}`, remedy);
    };

    let view = await drawnView('draw');
    let stride = SCROLL_STRIDE;
    for (let moves = 0; !(await hasArrived(to, direction, view, context)); moves++) {
      if (moves === maxScrolls) throw await failure(`Stopped at maxScrolls (${maxScrolls}).`, '');
      const before = view;
      // At the end of a feed more may be on its way, so a move that changes nothing is waited on.
      view = await screen.poll(async () => {
        const after = await move(before, stride);
        if (!samePlaces(before, after)) return after;
        if (!hasMoved) aimsAtContent = !aimsAtContent;
        return new Unmet('more content', () => failure('Reached the end of the content.'));
      }, progress.renewed());
      hasMoved = true;
      const skipped = !view.places.keys().some((thing) => before.places.has(thing));
      if (skipped && before.places.size > 0 && stride > LEAST_STRIDE) {
        if (await hasArrived(to, direction, view, context)) return;
        stride = Math.max(stride / 2, LEAST_STRIDE);
        view = await move(view, -stride);
      }
    }
  },
});

async function hasArrived(
  to: Selector,
  direction: Direction,
  view: View,
  context: StepContext,
): Promise<boolean> {
  const found = resolveOne(view.tree, to);
  if (found.outcome === 'ambiguous') throw await context.screen.explainUnresolved(to);
  if (found.outcome === 'missing') return false;
  context.report.target = found.element;
  if (liesAhead(centreOf(found.element.frame), view.area, direction)) return false;
  const element = context.app.capabilities.has('options')
    ? await reveal(to, context)
    : found.element;
  const isInView = element !== undefined && holdsPoint(view.area, centreOf(element.frame));
  if (isInView) await context.screen.noteFound(to, element);
  return isInView;
}

function liesAhead(
  { x, y }: Point,
  [left, top, width, height]: Frame,
  direction: Direction,
): boolean {
  return { down: y > top + height, up: y < top, right: x > left + width, left: x < left }[
    direction
  ];
}

/**
 * A page can scroll straight to a row that it has drawn, along both axes and clear of its frozen
 * parts. Gives the element where it then stands, unless that is out of sight.
 */
function reveal(
  to: Selector,
  { app, screen, progress }: StepContext,
): Promise<UiElement | undefined> {
  const find = async (): Promise<UiElement | undefined> => {
    const found = resolveOne(await screen.read({ only: [to] }), to);
    return found.outcome === 'found' ? found.element : undefined;
  };
  return screen.poll(async (isLast) => {
    const element = await find();
    if (!element) return undefined;
    const [, , width, height] = element.frame;
    const at: [number, number] = [width / 2, height / 2];
    const { state } = await app.reach(element.ref, { purpose: 'act', at, selector: to });
    if (state === 'offscreen') return undefined;
    // Scrolling may have given its node to another row.
    const now = await find();
    const isSettled = now?.ref === element.ref && state !== 'gone' && state !== 'moving';
    return !isSettled && !isLast ? screen.unfit(element, 'is still moving') : now;
  }, progress.renewed());
}

async function look(
  to: Selector,
  within: Selector | undefined,
  { screen, progress }: StepContext,
): Promise<View> {
  return screen.poll(async () => {
    const tree = await screen.read({ css: cssOf(within ? [to, within] : [to]) });
    const { width, height } = tree.snapshot.viewport;
    const viewport: Frame = [0, 0, width, height];
    if (!within) return viewOf(tree, viewport, tree.elements);
    const found = resolveOne(tree, within);
    if (found.outcome !== 'found') {
      return new Unmet('the scrolling area', () => screen.explainUnresolved(within));
    }
    await screen.noteFound(within, found.element);
    const area = overlapOf(found.element.frame, viewport);
    if (area)
      return { ...viewOf(tree, area, tree.descendantsOf(found.element)), scope: found.element.ref };
    const unreached = await screen.aimAt(found.element, { disabledWillDo: true });
    return unreached instanceof Unmet ? unreached : screen.unfit(found.element, 'is still moving');
  }, progress.renewed());
}

function viewOf(tree: ElementTree, area: Frame, elements: UiElement[]): View {
  const shown = elements.filter(({ frame }) => overlapOf(frame, area));
  const leaves = shown.filter((element) => tree.childrenOf(element).length === 0);
  const places = (leaves.length > 0 ? leaves : elements).map(
    ({ identifier, label, frame }) => [`${identifier} ${label}`, frame.join()] as const,
  );
  const middle = leaves[Math.floor(leaves.length / 2)];
  const amidContent = centreOf((middle && overlapOf(middle.frame, area)) ?? area);
  return { tree, area, places: new Map(places), amidContent };
}

function samePlaces(a: View, b: View): boolean {
  return JSON.stringify([...a.places]) === JSON.stringify([...b.places]);
}

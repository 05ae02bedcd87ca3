import type { Point, Size } from '../../element/element.ts';
import { extentOf } from '../../element/geometry.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Selector } from '../../element/selector.ts';
import type { PointerAction } from '../app.ts';
import { atKeys, defineStep, type StepContext } from '../definition.ts';
import { either, fields, isMap, number, oneOf, pair, positive } from '../schema/fields.ts';
import { actOn, awaitStart } from '../waiting/receipt.ts';
import type { Aim } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { type Direction, DIRECTIONS } from './scroll.ts';

/** Apps tell a drag from a tap, and follow it, by the moves on the way. */
const MOVES = 8;
const EDGE_MARGIN = 4;
const DEFAULT_AMOUNT = 0.125;

export function between(from: Point, to: Point, moves = MOVES): Point[] {
  return Array.from({ length: moves }, (_, at) => ({
    x: from.x + ((to.x - from.x) * (at + 1)) / moves,
    y: from.y + ((to.y - from.y) * (at + 1)) / moves,
  }));
}

async function dragAlong(from: Point, to: Point, { app }: StepContext): Promise<void> {
  const path = between(from, to);
  if (app.capabilities.has('touchScreen'))
    return app.touch([from, ...path].map((point) => [point]));
  await app.pointer([
    { phase: 'down', point: from },
    ...path.map((point): PointerAction => ({ phase: 'move', point })),
    { phase: 'up', point: to },
  ]);
}

const directed = fields(
  {
    on: selector.optional(),
    direction: oneOf(['up', 'down', 'left', 'right']),
    amount: number((n) => n.gt(0, 'must be more than 0').max(1, 'must be at most 1')).optional(),
  },
  { example: '{ on: { id: list }, direction: up }' },
);

interface Stroke {
  on?: Selector;
  direction: Direction;
  amount?: number;
}

async function stroke(
  gesture: 'swipe' | 'drag',
  args: Stroke,
  context: StepContext,
): Promise<void> {
  const isWheel = gesture === 'swipe' && !context.app.capabilities.has('touchScreen');
  const send = async (target?: Aim): Promise<void> => {
    const [from, to] = await endsOf(args, target, isWheel, context);
    context.report.actuations.push({
      gesture,
      points: isWheel ? [from] : [from, to],
      target: target?.element.identifier ?? null,
    });
    if (!isWheel) return dragAlong(from, to, context);
    await context.app.scroll(from, { x: from.x - to.x, y: from.y - to.y });
  };
  if (!args.on) return awaitStart(context).then(() => send());
  await actOn(
    args.on,
    { disabledWillDo: true, input: isWheel ? 'direct' : 'stroke' },
    context,
    send,
  );
}

/** Where the finger starts and ends. */
async function endsOf(
  { direction, amount = DEFAULT_AMOUNT }: Stroke,
  target: Aim | undefined,
  isWheel: boolean,
  { app }: StepContext,
): Promise<[Point, Point]> {
  const { elements, viewport } = await app.snapshot();
  const extent = target ? extentOf(elements) : viewport;
  const point = target?.point ?? { x: viewport.width / 2, y: viewport.height / 2 };
  const along = (axis: keyof Point, side: keyof Size, sign: number): [number, number] => {
    const travel = sign * Math.min(amount * extent[side], extent[side] - 2 * EDGE_MARGIN);
    if (sign === 0) return [point[axis], point[axis]];
    const end = Math.min(Math.max(point[axis] + travel, EDGE_MARGIN), extent[side] - EDGE_MARGIN);
    return [end - travel, end];
  };
  const [across, down] = DIRECTIONS[direction];
  const [[x1, x2], [y1, y2]] = [along('x', 'width', across), along('y', 'height', down)];
  // A wheel scrolls what is under it and goes nowhere, so it has no edge to keep away from.
  const start = isWheel ? point : { x: x1, y: y1 };
  return [start, { x: start.x + x2 - x1, y: start.y + y2 - y1 }];
}

export const swipe = defineStep({
  description:
    "Scrolls from the centre of `on` by `amount` (0.125) of the extent, or else from the screen's by that much of the screen; `direction` is the finger's. `{ from: [x, y], to: [x, y] }` drags between two points. A browser scrolls by the wheel, or by touch when it emulates a phone.",
  example: '{ on: { id: results }, direction: up, amount: 0.5 }',
  short: { takes: 'DIRECTION [SEL]', args: (on, direction) => ({ on, direction, amount: 0.5 }) },
  schema: either(
    (value) => isMap(value) && ('from' in value || 'to' in value),
    fields({ from: pair, to: pair }),
    directed,
  ),
  selectors: (args) => ('on' in args ? atKeys('on')(args) : []),
  subject: (args) => ('on' in args && args.on ? undefined : inlineYaml(args)),
  async run(args, context) {
    if ('from' in args) {
      await awaitStart(context);
      const [from, to] = [args.from, args.to].map(([x, y]) => ({ x, y })) as [Point, Point];
      context.report.actuations.push({ gesture: 'swipe', points: [from, to], target: null });
      return dragAlong(from, to, context);
    }
    await stroke('swipe', args, context);
  },
});

export const drag = defineStep({
  description: 'Follows the same path as `swipe`, with the pointer held down.',
  example: '{ on: { id: divider }, direction: right, amount: 0.2 }',
  schema: directed,
  selectors: atKeys('on'),
  run: (args, context) => stroke('drag', args, context),
});

async function twoFingers(
  gesture: string,
  args: { sel: Selector; scale?: number; radians?: number },
  context: StepContext,
): Promise<void> {
  await actOn(args.sel, { input: 'stroke' }, context, (target) =>
    moveFingers(gesture, args, target, context),
  );
}

async function moveFingers(
  gesture: string,
  { scale = 1, radians = 0 }: { scale?: number; radians?: number },
  { element, point }: Aim,
  { app, report }: StepContext,
): Promise<void> {
  // The fingers stay on the element at their widest.
  const radius = (0.4 * Math.min(element.frame[2], element.frame[3])) / Math.max(scale, 1);
  const moves = Math.max(MOVES, Math.ceil(Math.abs(radians) * 4));
  const moments = Array.from({ length: moves + 1 }, (_, at) => {
    const [reach, angle] = [radius * (1 + ((scale - 1) * at) / moves), (radians * at) / moves];
    return [-reach, reach].map((side) => ({
      x: point.x + side * Math.cos(angle),
      y: point.y + side * Math.sin(angle),
    }));
  });
  const measure = gesture === 'pinch' ? { scale } : { radians };
  report.actuations.push({
    gesture,
    points: moments[0] ?? [],
    target: element.identifier,
    ...measure,
  });
  await app.touch(moments);
}

export const pinch = defineStep({
  description: 'Moves two fingers apart on an element, or with a `scale` under 1, together.',
  example: '{ sel: { id: map }, scale: 2 }',
  schema: fields({ sel: selector, scale: positive }),
  needs: () => ['touch'],
  selectors: atKeys('sel'),
  run: (args, context) => twoFingers('pinch', args, context),
});

export const rotate = defineStep({
  description: 'Turns two fingers on an element, clockwise for positive `radians`.',
  example: '{ sel: { id: photo }, radians: 1.57 }',
  schema: fields({
    sel: selector,
    radians: number((n) => n.min(-100).max(100, 'must be at most 100')),
  }),
  needs: () => ['touch'],
  selectors: atKeys('sel'),
  run: (args, context) => twoFingers('rotate', args, context),
});

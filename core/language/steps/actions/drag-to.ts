import type { Point } from '../../element/element.ts';
import { holdsPoint } from '../../element/geometry.ts';
import { resolveOne } from '../../element/match.ts';
import { isSameSelector } from '../../element/selector.ts';
import type { PointerAction } from '../app.ts';
import { atRoot, defineStep, type StepContext, under } from '../definition.ts';
import { fields, list, pair, seconds } from '../schema/fields.ts';
import { type PointerTarget, pointerTarget, selectorIn } from '../schema/selector-schema.ts';
import { actOn } from '../waiting/receipt.ts';
import { type Aim, Unmet } from '../waiting/screen.ts';
import { between } from './gestures.ts';
import { keepApart } from './pointer.ts';

/** Further than any common drag threshold. */
const LIFT = 12;
/** About as far as a hand moves the pointer in one frame. */
const STRIDE = 20;
/** A page may begin a drag only a while after the press, and must then see the way. */
const ARMING_MS = 300;
/** A map glides on after a release, unless the pointer has rested for this long. */
export const REST_SECONDS = 0.2;

export const dragTo = defineStep({
  description:
    'Drags one element onto another, for pointer-driven and HTML5 drag and drop. `to` may appear only once the drag has begun. Its `at` counts from where it stood before the drag. `via` lists points on the way, from the corner of `from`. `hold` is the seconds to stay before moving.',
  example: '{ from: { label: Sencha }, to: { id: basket } }',
  schema: fields({
    from: pointerTarget,
    to: pointerTarget,
    via: list(pair).optional(),
    hold: seconds.optional(),
  }),
  selectors: ({ from, to }) => [...under(['from'], atRoot(from)), ...under(['to'], atRoot(to))],
  async run({ from, to, via = [], hold }, context) {
    const { app, report, progress } = context;
    await keepApart(from, context);
    await endInView(from, to, context);
    let end: Point | undefined;
    const grab = async ({ element, point }: Aim): Promise<void> => {
      end = await endInView(from, to, context);
      report.actuations.push({ gesture: 'dragTo', points: [point], target: element.identifier });
      await app.pointer([{ phase: 'down', point, modifiers: from.modifiers }]);
    };
    const { element, point } = await actOn(
      selectorIn(from),
      { at: from.at, input: 'hold' },
      context,
      grab,
    );
    const pressedAt = performance.now();
    if (hold) await progress.sleep(hold);
    let here = point;
    const moveTo = (next: Point, modifiers = from.modifiers, moves?: number): Promise<void> => {
      const way = between(here, next, moves);
      here = next;
      return app.pointer(
        way.map((one): PointerAction => ({ phase: 'move', point: one, modifiers })),
      );
    };
    const distanceTo = ({ x, y }: Point): number => Math.hypot(x - here.x, y - here.y);

    const [left, top] = from.at ? [point.x - from.at[0], point.y - from.at[1]] : element.frame;
    for (const [x, y] of via) {
      const next = { x: left + x, y: top + y };
      await moveTo(next, from.modifiers, Math.ceil(distanceTo(next) / STRIDE));
    }
    if (!end) {
      if (via.length === 0) await moveTo({ x: point.x + LIFT, y: point.y });
      const needs = { at: to.at, disabledWillDo: true, coveredWillDo: true };
      const drop = await actOn(selectorIn(to), { ...needs, input: 'direct' }, context).catch(
        async (error: unknown) => {
          // The button must not stay down for the steps that clean up.
          await moveTo(point);
          await app.pointer([{ phase: 'up', point }]);
          throw error;
        },
      );
      end = drop.point;
    } else if (via.length === 0 && distanceTo(end) > LIFT * 2) {
      const share = LIFT / distanceTo(end);
      const lifted = { x: here.x + (end.x - here.x) * share, y: here.y + (end.y - here.y) * share };
      await moveTo(lifted, from.modifiers, LIFT / 3);
    }
    const early = ARMING_MS - (performance.now() - pressedAt);
    if (early > 0 && via.length === 0 && !app.device) await progress.sleep(early / 1000);
    report.target = element;
    report.actuations.at(-1)?.points.push(end);
    const { modifiers = from.modifiers } = to;
    await moveTo(end, modifiers, via.length > 0 ? Math.ceil(distanceTo(end) / STRIDE) : undefined);
    // A list that sorts itself on a timer needs to see the pointer rest before it lets go.
    await (to.at && !app.device ? progress.sleep(REST_SECONDS) : app.changed());
    await app.pointer([{ phase: 'up', point: end, modifiers }]);
  },
});

/** The place that `at` names, if that is on the screen already. The drag may move its element. */
function endInView(
  from: PointerTarget,
  to: PointerTarget,
  { screen }: StepContext,
): Promise<Point | undefined> {
  const goal = selectorIn(to);
  return screen.poll(async () => {
    const tree = await screen.read({ only: [goal] });
    const found = resolveOne(tree, goal);
    if (found.outcome === 'ambiguous')
      return new Unmet('only one match of `to`', () => screen.explainUnresolved(goal));
    if (found.outcome === 'missing' || !to.at) return undefined;
    const [[x, y], { width, height }] = [found.element.frame, tree.snapshot.viewport];
    const end = { x: x + to.at[0], y: y + to.at[1] };
    const isInView = holdsPoint([0, 0, width, height], end);
    if (!isInView && !isSameSelector(goal, selectorIn(from))) return undefined;
    await screen.noteFound(goal, found.element);
    return end;
  });
}

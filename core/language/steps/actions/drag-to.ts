import type { Point } from '../../element/element.ts';
import { holdsPoint } from '../../element/geometry.ts';
import { resolveOne } from '../../element/match.ts';
import { isSameSelector } from '../../element/selector.ts';
import type { Modifier, PointerAction } from '../app.ts';
import { atRoot, defineStep, type StepContext, under } from '../definition.ts';
import { fields, list, pair, seconds } from '../schema/fields.ts';
import {
  needsOfPlaces,
  type PointerTarget,
  pointerTarget,
  selectorIn,
} from '../schema/selector-schema.ts';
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
  needs: ({ from, to }) => needsOfPlaces(from, to),
  selectors: ({ from, to }) => [...under(['from'], atRoot(from)), ...under(['to'], atRoot(to))],
  async run({ from, to, via = [], hold }, context) {
    const { app, report, progress } = context;
    await keepApart(from, context);
    // A `to` that is ambiguous fails before the button is down.
    let end = await endInView(from, to, context);
    const grab = async ({ element, point }: Aim): Promise<void> => {
      // Bringing `from` into view may have moved it.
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
    const hand = new Hand(point, from.modifiers, context);
    if (hold) await progress.sleep(hold);

    const [left, top] = Array.isArray(from.at)
      ? [point.x - from.at[0], point.y - from.at[1]]
      : element.frame;
    for (const [x, y] of via) await hand.stride({ x: left + x, y: top + y });
    if (via.length === 0) await hand.lift(end);
    end ??= await findGoal(to, hand, context);
    if (via.length === 0 && !app.device) await hand.awaitArming();
    report.target = element;
    report.actuations.at(-1)?.points.push(end);
    hand.modifiers = to.modifiers ?? from.modifiers;
    await (via.length > 0 ? hand.stride(end) : hand.moveTo(end));
    // A list that sorts itself on a timer needs to see the pointer rest before it lets go.
    await (app.device ? app.changed() : progress.sleep(REST_SECONDS));
    await hand.letGo();
  },
});

/** For a `to` that shows only now, or has to be scrolled to. */
async function findGoal(to: PointerTarget, hand: Hand, context: StepContext): Promise<Point> {
  const needs = { at: to.at, disabledWillDo: true, coveredWillDo: true };
  try {
    return (await actOn(selectorIn(to), { ...needs, input: 'direct' }, context)).point;
  } catch (error) {
    // The button must not stay down for the steps that clean up.
    await hand.moveTo(hand.start);
    await hand.letGo();
    throw error;
  }
}

/** The pointer, from the press to the release. */
class Hand {
  readonly start: Point;
  modifiers: Modifier[] | undefined;
  readonly #context: StepContext;
  readonly #pressedAt = performance.now();
  #here: Point;

  constructor(start: Point, modifiers: Modifier[] | undefined, context: StepContext) {
    [this.start, this.#here, this.modifiers, this.#context] = [start, start, modifiers, context];
  }

  moveTo(next: Point, moves?: number): Promise<void> {
    const [way, { modifiers }] = [between(this.#here, next, moves), this];
    this.#here = next;
    return this.#context.app.pointer(
      way.map((point): PointerAction => ({ phase: 'move', point, modifiers })),
    );
  }

  stride(next: Point): Promise<void> {
    return this.moveTo(next, Math.ceil(this.#distanceTo(next) / STRIDE));
  }

  /** Goes just far enough for the drag to begin. */
  async lift(towards: Point | undefined): Promise<void> {
    const { x, y } = this.#here;
    if (!towards) return this.moveTo({ x: x + LIFT, y });
    const share = LIFT / this.#distanceTo(towards);
    if (share < 0.5)
      await this.moveTo(
        { x: x + (towards.x - x) * share, y: y + (towards.y - y) * share },
        LIFT / 3,
      );
  }

  async awaitArming(): Promise<void> {
    const early = ARMING_MS - (performance.now() - this.#pressedAt);
    if (early > 0) await this.#context.progress.sleep(early / 1000);
  }

  letGo(): Promise<void> {
    return this.#context.app.pointer([
      { phase: 'up', point: this.#here, modifiers: this.modifiers },
    ]);
  }

  #distanceTo({ x, y }: Point): number {
    return Math.hypot(x - this.#here.x, y - this.#here.y);
  }
}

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
    if (found.outcome === 'missing' || !Array.isArray(to.at)) return undefined;
    const [[x, y], { width, height }] = [found.element.frame, tree.snapshot.viewport];
    const end = { x: x + to.at[0], y: y + to.at[1] };
    const isInView = holdsPoint([0, 0, width, height], end);
    if (!isInView && !isSameSelector(goal, selectorIn(from))) return undefined;
    await screen.noteFound(goal, found.element);
    return end;
  });
}

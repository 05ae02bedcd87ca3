import type { Point, Size } from '../../language/element/element.ts';
import { fingerSlop } from '../../language/element/geometry.ts';
import type { PointerAction } from '../../language/steps/app.ts';
import { type Gesture, strokeAlong, TAP_MS, tapAt } from './gestures.ts';

/** Long enough for a list to lift the row that is to be dragged. */
const LIFT_MS = 700;
const MOST_POINTS = 12;

/** Gathers a pointer's actions until it lifts, for a device to take as a whole gesture. */
export class Finger {
  #press: PointerAction[] = [];

  /** Hands over a person's press once it has moved too far to be a tap. */
  takeStroke(screen: Size): { from: Point; to: Point; hold: number } | undefined {
    const [down, last] = [this.#press[0], this.#press.at(-1)];
    if (down?.time === undefined || last?.time === undefined) return undefined;
    if (distanceOf(down, last) <= fingerSlop(screen)) return undefined;
    this.#press = [];
    return { from: down.point, to: last.point, hold: Math.min(last.time - down.time, LIFT_MS) };
  }

  /** The gestures that these actions complete. */
  follow(actions: PointerAction[], screen: Size): Gesture[] {
    const gestures: Gesture[] = [];
    for (const action of actions) {
      if (action.phase === 'down') this.#press = [];
      else if (this.#press.length === 0) continue;
      this.#press.push(action);
      if (action.phase !== 'up') continue;
      const gesture = gestureOf(this.#press.splice(0), fingerSlop(screen));
      const first = action.clicks === 2 ? gestures.at(-1) : undefined;
      if (first) first.times = 2;
      else if (gesture) gestures.push(gesture);
    }
    return gestures;
  }
}

function distanceOf({ point: from }: PointerAction, { point: to }: PointerAction): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

function gestureOf(press: PointerAction[], slop: number): Gesture | undefined {
  const [down, up] = [press[0], press.at(-1)] as [PointerAction, PointerAction];
  const isAway = (action: PointerAction): boolean => distanceOf(down, action) > slop;
  const between = (from?: PointerAction, to?: PointerAction): number =>
    (to?.time ?? 0) - (from?.time ?? 0);
  const isTimed = down.time !== undefined;
  // A step's drag that returns to its start has been given up.
  if (!isTimed && press.length > 2 && !isAway(up)) return undefined;
  const leaves = press.findIndex(isAway);
  if (leaves < 0) return tapAt(down.point, Math.max(between(down, up), TAP_MS));

  const moves = press.slice(leaves);
  const stride = Math.ceil(moves.length / MOST_POINTS);
  const kept = moves.filter((_, at) => (moves.length - 1 - at) % stride === 0);
  const stroke = strokeAlong([[down, ...kept].map(({ point }) => point)]);
  if (!isTimed) return { ...stroke, hold: LIFT_MS };
  const [firstMove, lastMove] = [moves[0], moves.at(-2) ?? up];
  return {
    ...stroke,
    hold: between(down, firstMove),
    move: Math.max(between(firstMove, lastMove), 100),
    rest: between(lastMove, up),
  };
}

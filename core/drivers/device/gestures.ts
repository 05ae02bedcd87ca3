import type { Frame, Point, Size } from '../../language/element/element.ts';
import { holdsPoint, overlapOf } from '../../language/element/geometry.ts';

/** Fingers come down, hold, move along their paths, rest and lift. Times are in milliseconds. */
export interface Gesture {
  paths: Point[][];
  hold: number;
  move: number;
  rest: number;
  /** How often it is made, in quick succession. */
  times: number;
  /** Only the first part of a stroke puts the finger down, and only the last lifts it. */
  part?: 'first' | 'middle' | 'last';
}

export const TAP_MS = 50;
/** A finger that rests before it lifts flings nothing, so the same stroke ends in the same place. */
const STEADY = { hold: 0, move: 600, rest: 300, times: 1 };
/** Fractions of the screen. The edges belong to the system's gestures, and a shorter stroke is a tap. */
const EDGE = 0.1;
const SHORTEST_STROKE = 0.04;

export function tapAt(point: Point, hold = TAP_MS, times = 1): Gesture {
  return { paths: [[point]], hold, move: 0, rest: 0, times };
}

export function strokeAlong(paths: Point[][]): Gesture {
  return { paths, ...STEADY };
}

/** The stroke about `from` that reveals content further right and down, as far as `area` allows. */
export function scrollStroke(from: Point, by: Point, area: Frame, screen: Size): Gesture {
  const { width, height } = screen;
  const safe: Frame = [
    width * EDGE,
    height * EDGE,
    width * (1 - 2 * EDGE),
    height * (1 - 2 * EDGE),
  ];
  const room = overlapOf(area, safe) ?? area;
  const isVertical = Math.abs(by.y) >= Math.abs(by.x);
  const [axis, start, length, side] = isVertical
    ? (['y', room[1], room[3], height] as const)
    : (['x', room[0], room[2], width] as const);
  const travel = Math.max(Math.min(Math.abs(by[axis]), length * 0.9), side * SHORTEST_STROKE);
  const margin = Math.max(Math.min(length * 0.05, (length - travel) / 2), 0) + travel / 2;
  const middle = Math.min(Math.max(from[axis], start + margin), start + length - margin);
  const at = (sign: number): Point => ({ ...from, [axis]: middle + (sign * travel) / 2 });
  return strokeAlong([[at(Math.sign(by[axis])), at(-Math.sign(by[axis]))]]);
}

/** A press that leaves the mirror's picture ends at the screen's edge. */
export function keptOn({ width, height }: Size, gesture: Gesture): Gesture {
  const inside = (point: Point): Point =>
    holdsPoint([0, 0, width - 1, height - 1], point)
      ? point
      : {
          x: Math.min(Math.max(point.x, 0), width - 1),
          y: Math.min(Math.max(point.y, 0), height - 1),
        };
  return { ...gesture, paths: gesture.paths.map((path) => path.map(inside)) };
}

/** The body of WebDriver's `POST /actions`. */
export function w3cActions({ paths, hold, move, rest, times, part }: Gesture): object {
  const pause = (duration: number): object[] =>
    duration > 0 ? [{ type: 'pause', duration: Math.round(duration) }] : [];
  const moveTo = ({ x, y }: Point, duration: number): object => ({
    type: 'pointerMove',
    duration: Math.round(duration),
    x: Math.round(x),
    y: Math.round(y),
  });
  const actions = paths.map((path, finger) => {
    const once = [
      ...path.slice(0, 1).map((point) => moveTo(point, 0)),
      ...(!part || part === 'first' ? [{ type: 'pointerDown', button: 0 }] : []),
      ...pause(hold),
      ...path.slice(1).map((point) => moveTo(point, move / (path.length - 1))),
      ...pause(rest),
      ...(!part || part === 'last' ? [{ type: 'pointerUp', button: 0 }] : []),
    ];
    return {
      type: 'pointer',
      id: `finger${finger + 1}`,
      parameters: { pointerType: 'touch' },
      // Android takes a second tap as part of a double one only after 40 ms.
      actions: Array.from({ length: times }, (_, at) => [...pause(at && 80), ...once]).flat(),
    };
  });
  return { actions };
}

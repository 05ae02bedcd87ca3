// Where one element stands from another, by their top and left edges.
import type { Frame, UiElement } from './element.ts';
import type { Relation } from './selector.ts';

export type Anchors = [Relation, UiElement[]][];

const HOLDS: Record<Relation, (own: Frame, other: Frame) => boolean> = {
  above: (own, other) => own[1] < other[1],
  below: (own, other) => own[1] > other[1],
  leftOf: (own, other) => own[0] < other[0],
  rightOf: (own, other) => own[0] > other[0],
};

/** A box of no size stands nowhere. */
const hasPlace = ({ frame: [, , width, height] }: UiElement): boolean => width > 0 || height > 0;

export function keepPlaced(matches: UiElement[], anchors: Anchors): UiElement[] {
  // What holds for any of them holds for the outermost, so thousands of rows cost no more than one.
  const tests = anchors.map(([relation, all]) => {
    const holds = HOLDS[relation];
    const frames = all.filter(hasPlace).map(({ frame }) => frame);
    const outermost = frames.reduce((best, one) => (holds(best, one) ? one : best), frames[0]!);
    return ({ frame }: UiElement): boolean => frames.length > 0 && holds(frame, outermost);
  });
  return matches.filter((match) => hasPlace(match) && tests.every((test) => test(match)));
}

function gapBetween([x, y, width, height]: Frame, [left, top, across, down]: Frame): number {
  const sideways = Math.max(left - x - width, x - left - across, 0);
  return Math.round(Math.hypot(sideways, Math.max(top - y - height, y - top - down, 0)));
}

/** Several only where they are equally far. */
export function keepClosest(matches: UiElement[], anchors: Anchors): UiElement[] {
  const distances = matches.map(({ frame }) => {
    const from = (relation: Relation, least: number, other: UiElement): number => {
      const counts = hasPlace(other) && HOLDS[relation](frame, other.frame);
      return counts ? Math.min(least, gapBetween(frame, other.frame)) : least;
    };
    return anchors.reduce(
      (sum, [relation, all]) =>
        sum + all.reduce((least, one) => from(relation, least, one), Infinity),
      0,
    );
  });
  const shortest = distances.reduce((least, one) => Math.min(least, one), Infinity);
  return matches.filter((_, at) => distances[at] === shortest);
}

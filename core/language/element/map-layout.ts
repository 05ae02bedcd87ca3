// Where the screens of a crawl stand in its graph: a column for each distance from the start.
import type { Point, Size } from './element.ts';

export const CARD: Size = { width: 200, height: 160 };
const GAP: Size = { width: 90, height: 28 };

export interface MapLayout {
  size: Size;
  places: Map<string, Point>;
  /** An SVG path for each edge. One that leads back, or sideways, says less and is drawn fainter. */
  arrows: { path: string; title: string; isForward: boolean; from: string; to: string }[];
}

export function layOut(
  screens: { id: string; depth: number }[],
  edges: { from: string; to: string; title: string }[],
): MapLayout {
  const places = new Map<string, Point>();
  for (const column of Map.groupBy(screens, ({ depth }) => depth).values()) {
    for (const [row, { id, depth }] of column.entries())
      places.set(id, {
        x: GAP.height + depth * (CARD.width + GAP.width),
        y: GAP.height + row * (CARD.height + GAP.height),
      });
  }
  const arrows = edges.flatMap((edge) => {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    if (!from || !to) return [];
    const isForward = to.x > from.x;
    const [startX, endX] = [
      from.x + (to.x < from.x ? 0 : CARD.width),
      to.x + (isForward ? 0 : CARD.width),
    ];
    const [startY, endY] = [from.y + CARD.height / 2, to.y + CARD.height / 2];
    const [out, back] = [
      (GAP.width / 2) * (to.x < from.x ? -1 : 1),
      (GAP.width / 2) * (isForward ? -1 : 1),
    ];
    return {
      ...edge,
      isForward,
      path: `M${startX} ${startY}C${startX + out} ${startY} ${endX + back} ${endY} ${endX} ${endY}`,
    };
  });
  const furthest = (axis: keyof Point): number =>
    Math.max(0, ...places.values().map((place) => place[axis]));
  return {
    places,
    arrows,
    size: {
      width: furthest('x') + CARD.width + GAP.width,
      height: furthest('y') + CARD.height + GAP.height,
    },
  };
}

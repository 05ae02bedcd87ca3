import type { Frame, Point, Size } from './element.ts';

export function centreOf([x, y, width, height]: Frame): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function holdsPoint([x, y, width, height]: Frame, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

export function holdsFrame(outer: Frame, [x, y, width, height]: Frame): boolean {
  return holdsPoint(outer, { x, y }) && holdsPoint(outer, { x: x + width, y: y + height });
}

export function overlapOf(a: Frame, b: Frame): Frame | undefined {
  const x = Math.max(a[0], b[0]);
  const y = Math.max(a[1], b[1]);
  const width = Math.min(a[0] + a[2], b[0] + b[2]) - x;
  const height = Math.min(a[1] + a[3], b[1] + b[3]) - y;
  return width > 0 && height > 0 ? [x, y, width, height] : undefined;
}

/** The distance between the nearest edges; 0 when the frames touch. */
export function gapBetween(a: Frame, b: Frame): number {
  const across = Math.max(a[0] - b[0] - b[2], b[0] - a[0] - a[2], 0);
  const down = Math.max(a[1] - b[1] - b[3], b[1] - a[1] - a[3], 0);
  return Math.hypot(across, down);
}

/** The furthest right and bottom edge. */
export function extentOf(elements: { frame: Frame }[]): Size {
  return elements.reduce(
    ({ width, height }, { frame: [x, y, across, down] }) => ({
      width: Math.max(width, x + across),
      height: Math.max(height, y + down),
    }),
    { width: 0, height: 0 },
  );
}

/** What a still picture has at a point. It cannot tell what lies on top, so the smallest comes first. */
export function stackAt<Item extends { frame: Frame }>(elements: Item[], point: Point): Item[] {
  const area = ({ frame }: Item): number => frame[2] * frame[3];
  return elements
    .filter(({ frame }) => holdsPoint(frame, point))
    .reverse()
    .sort((a, b) => area(a) - area(b));
}

/** How far a press may wander on a touch screen and still be a tap. */
export function fingerSlop({ width, height }: Size): number {
  return Math.min(width, height) / 40;
}

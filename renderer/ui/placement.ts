import type { CSSProperties, MouseEvent } from 'react';
import type { Frame, Point, Size } from '../../core/language/element/element.ts';
import { overlapOf } from '../../core/language/element/geometry.ts';

/** A frame as shares of its picture, so that it stays true at any scale. */
export function placed([x, y, width, height]: Frame, viewport: Size): CSSProperties {
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x, viewport.width),
    top: share(y, viewport.height),
    width: share(width, viewport.width),
    height: share(height, viewport.height),
  };
}

/** The largest size, up to its own, at which a screen fits in its `.stage`. */
export function fitted({ width, height }: Size): CSSProperties {
  return {
    width: `min(100cqw, 100cqh * ${width / height}, ${width}px)`,
    aspectRatio: `${width} / ${height}`,
  };
}

/** The part of a frame that is on the picture, for a menu to stand beside. */
export function anchoredAt(frame: Frame, viewport: Size): CSSProperties {
  return placed(
    overlapOf(frame, [0, 0, viewport.width, viewport.height]) ?? [0, 0, 0, 0],
    viewport,
  );
}

/** Where on the screen a pointer over its picture is. */
export function pointIn({ clientX, clientY, currentTarget }: MouseEvent, viewport: Size): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return {
    x: ((clientX - left) * viewport.width) / width,
    y: ((clientY - top) * viewport.height) / height,
  };
}

// Compares a screenshot with its baseline.
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { Frame, Size } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { overlapOf } from '../../language/element/geometry.ts';
import type { VisualRequest } from '../../language/steps/services.ts';

export interface Comparison {
  /** The screenshot, or its crop. */
  actual: Buffer;
  diff?: Buffer;
  percent?: number;
  sizes?: [actual: Size, baseline: Size];
}

export function comparePixels(
  screenshot: Uint8Array,
  viewport: Size,
  stored: Buffer | undefined,
  request: VisualRequest,
): Comparison {
  const whole = PNG.sync.read(Buffer.from(screenshot));
  const inPixels = (frame: Frame): Frame =>
    frame.map((length) => (length * whole.width) / viewport.width) as Frame;
  const area = snapped(
    request.crop ? inPixels(request.crop) : [0, 0, whole.width, whole.height],
    whole,
  );
  if (!area)
    throw new UserError(
      'The element has no area inside the viewport.',
      'a `scroll` step to it first',
    );
  const [left, top, width, height] = area;
  const image = new PNG({ width, height });
  PNG.bitblt(whole, image, left, top, width, height);
  const actual = PNG.sync.write(image);
  if (!stored) return { actual };

  const baseline = readBaseline(stored, request.baseline);
  if (baseline.width !== width || baseline.height !== height)
    return { actual, percent: 100, sizes: [image, baseline] };
  for (const { frame, unit } of request.blanks) {
    const [x, y, across, down] = unit === 'screen' ? inPixels(frame) : frame;
    for (const one of [image, baseline]) blank(one, [x - left, y - top, across, down]);
  }
  const { compare, colorTolerance = 0.1, antialiasing = true } = request;
  const tolerance =
    compare === 'pixelmatch'
      ? { threshold: colorTolerance, includeAA: !antialiasing }
      : { threshold: 0, includeAA: true };
  const diff = new PNG({ width, height });
  const differing = pixelmatch(image.data, baseline.data, diff.data, width, height, tolerance);
  return {
    actual,
    percent: (100 * differing) / (width * height),
    diff: differing > 0 ? PNG.sync.write(diff) : undefined,
  };
}

function readBaseline(bytes: Buffer, name: string): PNG {
  try {
    return PNG.sync.read(bytes);
  } catch {
    throw new UserError(
      `The baseline ${name} is not a PNG picture.`,
      'fetch it if it is in Git LFS, or delete it and approve a new one',
    );
  }
}

/** The whole pixels of the image that the frame touches. */
function snapped([x, y, width, height]: Frame, image: Size): Frame | undefined {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  if (width <= 0 || height <= 0) return undefined;
  return overlapOf(
    [left, top, Math.ceil(x + width) - left, Math.ceil(y + height) - top],
    [0, 0, image.width, image.height],
  );
}

function blank(image: PNG, frame: Frame): void {
  const [x = 0, y = 0, width = 0, height = 0] = snapped(frame, image) ?? [];
  for (let row = y; row < y + height; row++) {
    image.data.fill(255, (row * image.width + x) * 4, (row * image.width + x + width) * 4);
  }
}

// What a canvas shows, coarsely: enough to tell whether it has changed.
import { nextPaint } from './dom.ts';

export const MOST_CANVASES = 8;
const GRID = 24;
/** A canvas that changes for longer is never at rest. */
const LONGEST_ANIMATION_MS = 2000;

const changingSince = new WeakMap<Element, number>();

/** Firefox shrinks a picture by sampling it, and so misses what is drawn between the samples. */
function halved(picture: HTMLCanvasElement | OffscreenCanvas): HTMLCanvasElement | OffscreenCanvas {
  const half = (length: number): number => (length > GRID * 2 ? Math.ceil(length / 2) : length);
  const [width, height] = [half(picture.width), half(picture.height)];
  if (width === picture.width && height === picture.height) return picture;
  const smaller = new OffscreenCanvas(width, height);
  smaller.getContext('2d')?.drawImage(picture, 0, 0, width, height);
  return halved(smaller);
}

export function greysOf(canvas: HTMLCanvasElement): number[] | undefined {
  const small = new OffscreenCanvas(GRID, GRID).getContext('2d');
  if (!small || canvas.width === 0 || canvas.height === 0) return undefined;
  // On grey, both dark and light ink show.
  small.fillStyle = '#888';
  small.fillRect(0, 0, GRID, GRID);
  small.imageSmoothingQuality = 'high';
  small.drawImage(halved(canvas), 0, 0, GRID, GRID);
  try {
    const { data } = small.getImageData(0, 0, GRID, GRID);
    return Array.from({ length: GRID * GRID }, (_, at) =>
      Math.round(data.slice(at * 4, at * 4 + 3).reduce((sum, part) => sum + part) / 3),
    );
  } catch {
    // It holds a picture from another site.
    return undefined;
  }
}

/** Gives the question whether one of them has been drawn on since, as by a chart that grows or a map that zooms. */
export function watchCanvases(nodes: Iterable<Element>): () => boolean {
  const canvases = [...nodes]
    .filter((node) => node instanceof HTMLCanvasElement)
    .slice(0, MOST_CANVASES);
  const before = canvases.map((canvas) => greysOf(canvas)?.join());
  const isAnimated = (canvas: HTMLCanvasElement, at: number): boolean => {
    if (greysOf(canvas)?.join() === before[at]) {
      changingSince.delete(canvas);
      return false;
    }
    const since = changingSince.get(canvas) ?? performance.now();
    changingSince.set(canvas, since);
    return performance.now() - since < LONGEST_ANIMATION_MS;
  };
  return () => canvases.filter(isAnimated).length > 0;
}

export async function isBeingDrawn(node: Element): Promise<boolean> {
  if (!(node instanceof HTMLCanvasElement)) return false;
  const hasChanged = watchCanvases([node]);
  await nextPaint();
  await nextPaint();
  return hasChanged();
}

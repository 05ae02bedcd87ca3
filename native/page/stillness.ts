import { frameOf, lineageOf, nextPaint } from './dom.ts';

const FRAME_MS = 17;
/** Over a longer time, an element could have left its place and come back. */
const FRESH_MS = 250;

let last: { places: Map<Element, string>; at: number; frameLater: Promise<unknown> } | undefined;

/** Starts the watch as elements are found, so that it runs while the driver does its own work. */
export function notePlaces(nodes: Element[]): void {
  last = {
    places: new Map(nodes.map((node) => [node, frameOf(node).join()])),
    at: performance.now(),
    frameLater: Promise.all([nextPaint(), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]),
  };
}

/** Whether the node keeps its place over a whole frame. */
export async function isStill(node: Element): Promise<boolean> {
  const noted = last;
  last = undefined;
  if (noted?.places.has(node) && performance.now() - noted.at < FRESH_MS) {
    await noted.frameLater;
    if (noted.places.get(node) === frameOf(node).join() && !isAnimated(node)) return true;
  }
  await nextPaint();
  if (isAboutToMove(node)) return false;
  const before = frameOf(node).join();
  await nextPaint();
  return frameOf(node).join() === before;
}

/** An animation that has only just begun has moved nothing yet. */
function isAnimated(node: Element): boolean {
  return [...new Set(lineageOf(node).map((above) => above.getRootNode()))].some(
    (root) =>
      (root instanceof Document || root instanceof ShadowRoot) &&
      root.getAnimations().some(({ playState }) => playState === 'running'),
  );
}

/** On a busy machine, an animation stays at its start for several frames. */
function isAboutToMove(node: Element): boolean {
  return lineageOf(node).some((above) =>
    above.getAnimations().some(({ pending, playState }) => pending && playState === 'running'),
  );
}

// Whether anything can still move. Only then is a frame worth its wait.
import { frameOf, lineageOf, nextPaint } from './dom.ts';
import { askPage } from './rest.ts';

const FRAME_MS = 17;
/** Over a longer time, an element could have left its place and come back. */
const FRESH_MS = 250;
const ONLY_PAINTED =
  /^(offset|computedOffset|easing|composite|opacity|filter|fill|stroke|background.*|outline.*|.*(color|shadow))$/i;

let last: { places: Map<Element, string>; at: number; frameLater?: Promise<unknown> } | undefined;
let isLeaving = false;

const noteLeaving = (): void => void (isLeaving = true);
const { navigation } = window as { navigation?: EventTarget };
navigation?.addEventListener('navigate', noteLeaving);
addEventListener('submit', noteLeaving, { capture: true, passive: true });

/** Where there are iframes, the browser learns only from a frame which of them a press is for. */
export function isAtRest({ isTicking } = askPage()): boolean {
  return (
    !isTicking &&
    window === top &&
    window.length === 0 &&
    document.readyState === 'complete' &&
    document.fonts.status === 'loaded' &&
    !document.getAnimations().some(mayMove)
  );
}

function mayMove({ playState, effect }: Animation): boolean {
  return (
    playState === 'running' &&
    (!(effect instanceof KeyframeEffect) ||
      effect.getKeyframes().some((one) => Object.keys(one).some((key) => !ONLY_PAINTED.test(key))))
  );
}

const nextTask = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve));

/**
 * Lets the page react to input: its handlers have run, and a navigation that they ask for has begun.
 * After `isPlain` input, which scrolls and drags nothing, that may need no frame.
 */
export async function settle(isPlain = false): Promise<void> {
  if (isPlain && navigation) {
    await nextTask();
    const work = askPage();
    const isDone = !isLeaving && work.requests.length + work.bodies.length === 0;
    isLeaving = false;
    if (isDone && isAtRest(work)) return;
  }
  await nextPaint();
  await nextTask();
}

/** Starts the watch as elements are found, so that it runs while the driver does its own work. */
export function notePlaces(nodes: Element[]): void {
  last = {
    places: new Map(nodes.map((node) => [node, frameOf(node).join()])),
    at: performance.now(),
    frameLater:
      nodes.length === 0 || isAtRest()
        ? undefined
        : Promise.all([nextPaint(), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]),
  };
}

/** Whether the node keeps its place over a whole frame, or nothing could move it. */
export async function isStill(node: Element): Promise<boolean> {
  const noted = last;
  last = undefined;
  if (noted?.places.has(node) && performance.now() - noted.at < FRESH_MS) {
    const isWatched = (await noted.frameLater) !== undefined || isAtRest();
    if (isWatched && noted.places.get(node) === frameOf(node).join() && !isAnimated(node))
      return true;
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
      root.getAnimations().some(mayMove),
  );
}

/** On a busy machine, an animation stays at its start for several frames. */
function isAboutToMove(node: Element): boolean {
  return lineageOf(node).some((above) =>
    above.getAnimations().some(({ pending, playState }) => pending && playState === 'running'),
  );
}

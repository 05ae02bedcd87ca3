// Whether the document is still as it was last read, so that a whole reading need not be repeated.
import { EVERY_CHANGE, focusedNode } from './dom.ts';
import { isAtRest } from './stillness.ts';

/** These change what is drawn, with no mutation. Some come only with the next frame. */
// prettier-ignore
const EVENTS = ['pointerover', 'pointerdown', 'pointerup', 'keydown', 'scroll', 'load', 'toggle', 'transitionend', 'animationend'];
/** Its own world or a style sheet may change it unseen, so a reading is trusted only so long. */
const TRUSTED_MS = 250;

let last: { stamp: number; state: string; focus: Element | null; at: number } | undefined;
let stamps = 0;

const observer = new MutationObserver(forget);
for (const type of EVENTS) addEventListener(type, forget, { capture: true, passive: true });

function forget(): void {
  last = undefined;
  observer.disconnect();
}

function stateNow(): string {
  const fields = document.querySelectorAll<HTMLInputElement>('input, textarea, select');
  const { scrollWidth, scrollHeight } = document.documentElement;
  let state = [
    location.href,
    scrollX,
    scrollY,
    innerWidth,
    innerHeight,
    scrollWidth,
    scrollHeight,
  ].join();
  for (const { value, checked } of fields) state += `\n${checked} ${value}`;
  return state;
}

/** For a reading that was just taken. A document that can change unseen gets none. */
export function newStamp(hasShadows: boolean): number | undefined {
  forget();
  if (hasShadows || document.querySelector('canvas') || !isAtRest()) return undefined;
  last = { stamp: ++stamps, state: stateNow(), focus: focusedNode(), at: performance.now() };
  observer.observe(document, EVERY_CHANGE);
  return last.stamp;
}

export function isStampCurrent(stamp: number): boolean {
  if (observer.takeRecords().length > 0) forget();
  return (
    last?.stamp === stamp &&
    performance.now() - last.at < TRUSTED_MS &&
    last.focus === focusedNode() &&
    isAtRest() &&
    last.state === stateNow()
  );
}

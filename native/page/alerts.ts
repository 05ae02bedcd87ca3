// The alerts that the last input raised, as opposed to those that were there before it.
import { isShown } from './dom.ts';
import { refOf } from './refs.ts';

let earlier = new WeakSet<Element>();

function shownAlerts(): Element[] {
  const alerts = document.querySelectorAll('[role=alert], [aria-live=assertive]');
  return [...alerts].filter((node) => isShown(node) && node.textContent.trim() !== '');
}

for (const type of ['pointerdown', 'keydown', 'beforeinput']) {
  const note = (): void => void (earlier = new WeakSet(shownAlerts()));
  addEventListener(type, note, { capture: true, passive: true });
}

/** The refs of those alerts, and of all in them. */
export function raisedAlerts(): string[] {
  return shownAlerts()
    .filter((node) => !earlier.has(node))
    .flatMap((node) => [node, ...node.querySelectorAll('*')].map(refOf));
}

// The alerts and toasts that the last input raised, as opposed to those that were there before it.
import { isShown } from './dom.ts';
import { refOf } from './refs.ts';
import { beforeInput } from './before-input.ts';

const LIVE = '[aria-live=polite], [role=status], output';
const ADDED_KEPT = 500;
const MOST_NOTICE_PARTS = 60;
/** A larger layer is a dialog, a cover or the app itself. */
const LARGEST_NOTICE_SHARE = 1 / 3;

let earlier = new WeakSet<Element>();
let added: Node[] = [];

const observer = new MutationObserver((records) => {
  added = [...added, ...records.flatMap(({ addedNodes }) => [...addedNodes])].slice(-ADDED_KEPT);
});

function shownAlerts(): Element[] {
  const alerts = document.querySelectorAll('[role=alert], [aria-live=assertive]');
  return [...alerts].filter((node) => isShown(node) && node.textContent.trim() !== '');
}

beforeInput(() => {
  [earlier, added] = [new WeakSet(shownAlerts()), []];
  observer.observe(document, { childList: true, subtree: true });
});

/** The refs of those alerts, and of all in them. */
export function raisedAlerts(): string[] {
  return shownAlerts()
    .filter((node) => !earlier.has(node))
    .flatMap((node) => [node, ...node.querySelectorAll('*')].map(refOf));
}

/** The refs of what has come into a live region, or into a small layer that floats over the page. */
export function raisedNotices(): string[] {
  const known = new Map<Element | null, boolean>([[null, false]]);
  const isInNotice = (node: Element | null): boolean => {
    if (node && !known.has(node))
      known.set(node, isNoticeArea(node) || isInNotice(node.parentElement));
    return known.get(node) === true;
  };
  return added.flatMap((node) => {
    const root = node instanceof Element ? node : node.parentElement;
    const parts = root?.isConnected ? root.getElementsByTagName('*') : undefined;
    if (!root || !parts || parts.length > MOST_NOTICE_PARTS) return [];
    return [root, ...parts].filter(isInNotice).map(refOf);
  });
}

function isNoticeArea(node: Element): boolean {
  if (node.matches(LIVE)) return true;
  if (getComputedStyle(node).position !== 'fixed') return false;
  const { width, height } = node.getBoundingClientRect();
  return width * height < innerWidth * innerHeight * LARGEST_NOTICE_SHARE;
}

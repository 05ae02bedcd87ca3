// What the web driver can ask of one document. It runs in an isolated world, where the page can
// neither see it nor replace the built-ins that it uses.
import type { Point } from '../../core/language/element/element.ts';
import type { Place } from '../../core/language/element/place.ts';
import type { Selector } from '../../core/language/element/selector.ts';
import { watchCanvases } from './canvas-ink.ts';
import { EVERY_CHANGE, focusedNode, nextPaint } from './dom.ts';
import { dropAt, grabAt } from './recording/drag.ts';
import { fitOf, noteFind } from './finds.ts';
import { pickAt } from './recording/pick.ts';
import {
  coverAt,
  type FrameReach,
  type FrameReachOptions,
  reachNode,
  scrollToNode,
} from './reach.ts';
import { nodeOf, refOf } from './refs.ts';
import { drawn, workOfDocument } from './rest.ts';
import {
  type FrameQuery,
  type FrameSnapshot,
  isPortal,
  type Portal,
  portalOf,
  snapshotDocument,
} from './snapshot.ts';
import { isStill } from './stillness.ts';

export { holdsText, isEditorAt, pasteInto, selectedIn } from './widgets/editor.ts';
export { fitOf } from './finds.ts';
export { observe } from './recording/observe.ts';
export { openList, scrollArea } from './widgets/open-list.ts';
export { pointedAt } from './recording/pick.ts';
export { expectPress, pressReceipt } from './press-receipt.ts';
export { wasDropRefused } from './recording/drop.ts';
export { selectableText, selectRange } from './recording/selection.ts';
export { nodeOf, setRefPrefix } from './refs.ts';
export { isStampCurrent } from './stamp.ts';
export { settle } from './stillness.ts';
export { expectText, textReceipt } from './text-receipt.ts';

/** Mutation observers miss values, shadow roots, animations and `pushState`, so a timer runs too. */
const RECHECK_MS = 50;

export async function snapshot(query: FrameQuery): Promise<FrameSnapshot | { badCss: string }> {
  // In half a page, something would seem absent or unique that is neither.
  while (window === top && isArriving()) {
    await new Promise((resolve) => {
      document.addEventListener('readystatechange', resolve, { once: true });
      // `document.open` drops every listener.
      setTimeout(resolve, RECHECK_MS);
    });
  }
  const badCss = query.css.find((css) => !isValidCss(css));
  if (badCss !== undefined) return { badCss };
  // An iframe draws in its page's frames, and a sandbox may keep its timers from running.
  const isRedrawn = watchCanvases(query.work ? document.querySelectorAll('canvas') : []);
  if (query.work && window === top) await drawn();
  const own = snapshotDocument(query);
  noteFind(query, own);
  return { ...own, isArriving: isArriving(), work: query.work && [workOfDocument(isRedrawn())] };
}

/** A document that a script has opened again is `loading` too, and may stay so for good. */
function isArriving(): boolean {
  if (document.readyState !== 'loading') return false;
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !timing?.domInteractive;
}

function isValidCss(css: string): boolean {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

export async function changed(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const observer = new MutationObserver(() => void nextPaint().then(resolve));
  observer.observe(document, EVERY_CHANGE);
  setTimeout(resolve, RECHECK_MS);
  await promise;
  observer.disconnect();
}

export async function reach(ref: string, options: FrameReachOptions): Promise<FrameReach> {
  const node = nodeOf(ref);
  return node ? reachNode(node, options) : { state: 'gone' };
}

export function scrollTo(ref: string, selector?: Selector, at?: Place): void {
  const node = nodeOf(ref);
  if (node && (!selector || fitOf(ref, selector).fits)) scrollToNode(node, at);
}

export async function portal(ref: string, mustBeStill: boolean): Promise<Portal | undefined> {
  const node = nodeOf(ref);
  return node && (!mustBeStill || (await isStill(node))) ? portalOf(node) : undefined;
}

export function cover(ref: string, point: Point): string | undefined {
  const node = nodeOf(ref);
  return node && coverAt(node, point);
}

export function pick(
  point: Point,
  idAttribute: string,
  purpose: 'act' | 'look' | 'grab' | 'drop',
): string[] {
  if (purpose === 'drop') return dropAt(point).map(refOf);
  if (purpose === 'grab') return grabAt(point, idAttribute).map(refOf);
  return pickAt(point, idAttribute, purpose).map(refOf);
}

/** False when the element is gone or will not take the focus. */
export function focus(ref: string, selection?: 'all' | 'end'): boolean {
  const node = nodeOf(ref);
  if (!(node instanceof HTMLElement || node instanceof SVGElement)) return false;
  node.focus({ preventScroll: true });
  if (selection === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
  if (selection === 'all') {
    if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) node.select();
    else getSelection()?.selectAllChildren(node);
  }
  return node.contains((node.getRootNode() as Document | ShadowRoot).activeElement);
}

/**
 * For a browser whose protocol cannot insert text. False outside a plain field, as a rich editor
 * listens for keys. Where an iframe has the focus, it only gives that iframe's ref.
 */
export function insertText(text: string): boolean | string {
  const node = focusedNode();
  if (node && isPortal(node)) return refOf(node);
  const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
  if (!isField) return false;
  const init = { inputType: 'insertText', data: text, bubbles: true, composed: true };
  if (node.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true })))
    document.execCommand('insertText', false, text);
  return true;
}

/** In Firefox a field's caret is no part of the document's selection. False where only a key moves it. */
export function caretToEnd(ref: string): boolean {
  const node = nodeOf(ref);
  if (!(node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement)) return true;
  if (node.selectionStart === null) return node.value === '';
  node.setSelectionRange(node.value.length, node.value.length);
  return true;
}

export function storage(): [string, string][] {
  // A page with no origin of its own has none.
  if (origin === 'null') return [];
  return [localStorage, sessionStorage].flatMap((store) => Object.entries<string>({ ...store }));
}

export function attribute(ref: string, name: string): { value: string | null } | undefined {
  const node = nodeOf(ref);
  return node && { value: node.getAttribute(name) };
}

const heard = new Set<string>();

/** By an event of this type, a script of the page's own world can show that it holds the same node. */
export function listenAt(ref: string, type: string): void {
  nodeOf(ref)?.addEventListener(type, () => heard.add(type), { once: true });
}

export function wasHeard(type: string): boolean {
  return heard.delete(type);
}

/** For inputs whose picker takes no keys from a driver. */
export function setValue(ref: string, value: string): void {
  const node = nodeOf(ref);
  if (!(node instanceof HTMLInputElement)) return;
  node.value = value;
  announceChange(node);
}

export function options(ref: string): {
  multiple: boolean;
  options: { value: string; label: string; selected: boolean; disabled: boolean }[];
} {
  const node = nodeOf(ref);
  if (!(node instanceof HTMLSelectElement)) return { multiple: false, options: [] };
  return {
    multiple: node.multiple,
    options: [...node.options].map((option) => {
      const { value, label, selected } = option;
      return { value, label, selected, disabled: option.matches(':disabled') };
    }),
  };
}

export function choose(ref: string, positions: number[]): boolean {
  const node = nodeOf(ref);
  if (!(node instanceof HTMLSelectElement)) return false;
  node.focus({ preventScroll: true });
  for (const option of node.options) option.selected = positions.includes(option.index);
  announceChange(node);
  return true;
}

function announceChange(node: Element): void {
  node.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  node.dispatchEvent(new Event('change', { bubbles: true }));
}

let blackouts: Animation[] = [];

/** Paints these elements black, and restores the earlier ones. An animation causes no mutation. */
export function blackOut(refs: string[]): void {
  for (const animation of blackouts) animation.cancel();
  const black = { filter: 'brightness(0)', backgroundColor: 'black' };
  blackouts = refs.flatMap(
    (ref) => nodeOf(ref)?.animate([black, black], { duration: Infinity }) ?? [],
  );
}

let caretCover: Animation | undefined;

/** A caret blinks, so two pictures of one screen would differ. */
export function hideCaret(isHidden: boolean): void {
  caretCover?.cancel();
  const clear = { caretColor: 'transparent' };
  caretCover = isHidden
    ? focusedNode()?.animate([clear, clear], { duration: Infinity })
    : undefined;
}

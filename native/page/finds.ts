// What selectors last found here, so that input can be held back from a node that no longer fits.
import { ownFieldsTest } from '../../core/language/element/fits.ts';
import type { UiElement } from '../../core/language/element/element.ts';
import { findAll } from '../../core/language/element/match.ts';
import { type Selector, relationsOf, selectorParts } from '../../core/language/element/selector.ts';
import { ElementTree } from '../../core/language/element/tree.ts';
import { EVERY_CHANGE } from './dom.ts';
import { nodeOf } from './refs.ts';
import { type FrameQuery, type FrameSnapshot, snapshotDocument } from './snapshot.ts';

const FINDS_KEPT = 8;

interface Find {
  query: FrameQuery;
  snapshot: FrameSnapshot;
}

export interface Fit {
  fits: boolean;
  /** The selector finds another node. */
  hasRival: boolean;
}

const finds = new Map<string, Find>();
/** Those since which the document has not changed. */
const unchanged = new Set<Find>();
const observer = new MutationObserver(forgetUnchanged);

function forgetUnchanged(): void {
  unchanged.clear();
  observer.disconnect();
}

export function noteFind(query: FrameQuery, snapshot: FrameSnapshot): void {
  if (query.only?.length !== 1) return;
  const [key, find] = [JSON.stringify(query.only[0]), { query, snapshot }];
  unchanged.delete(finds.get(key) ?? find);
  finds.delete(key);
  finds.set(key, find);
  for (const oldest of finds.keys().take(Math.max(finds.size - FINDS_KEPT, 0)))
    finds.delete(oldest);
  if (observer.takeRecords().length > 0) unchanged.clear();
  unchanged.add(find);
  observer.observe(document, EVERY_CHANGE);
}

export function fitOf(ref: string, selector: Selector): Fit {
  const find = finds.get(JSON.stringify(selector));
  const node = nodeOf(ref);
  if (!find) return { fits: node !== undefined, hasRival: false };
  if (observer.takeRecords().length > 0) forgetUnchanged();
  // The observer sees neither into shadow roots nor a field's state or the layout.
  const isObserved =
    node?.getRootNode() === document &&
    !node.shadowRoot &&
    !selectorParts(selector).some(
      (part) => part.value ?? part.traits ?? part.css ?? relationsOf(part)[0],
    );
  const holds = (snapshot: FrameSnapshot): boolean => matchesIn(snapshot, selector).includes(ref);
  const { snapshot: before } = find;
  // Where frames make up the page, `within`, `near` and `index` may rest on another document.
  const isLocal = (window === top && before.portals.length === 0) || holds(before);
  const now = isObserved && unchanged.has(find) ? before : snapshotDocument(find.query);
  const matches = matchesIn(now, selector);
  const tree = new ElementTree(now);
  const fitsOwnFields = ownFieldsTest<UiElement>(selector, (one) => tree.visibleText(one));
  return {
    fits: isLocal
      ? matches.includes(ref)
      : now.elements.some((one) => one.ref === ref && fitsOwnFields(one)),
    hasRival: matches.some((other) => other !== ref),
  };
}

function matchesIn(snapshot: FrameSnapshot, selector: Selector): string[] {
  const css = selectorParts(selector).flatMap((part) => part.css ?? []);
  return findAll(new ElementTree({ ...snapshot, css }), selector).map(({ ref }) => ref);
}

// On a large page, most queries are answered without walking all of it.
import type { Frame } from '../../core/language/element/element.ts';
import { overlapOf } from '../../core/language/element/geometry.ts';
import { type Selector, selectorParts } from '../../core/language/element/selector.ts';
import { focusedNode, frameOf, lineageOf } from './dom.ts';
import { nodeOf } from './refs.ts';
import { roleOf } from './roles.ts';
import type { SnapshotQuery } from '../../core/language/element/snapshot-query.ts';

/** Below this, the whole walk costs about as little as choosing. */
const LARGE_PAGE = 3000;
/** On each side of an element. Far more than its fingerprint takes, as many nodes are not listed. */
const NEIGHBOURS = 400;
const NAMED_OTHERWISE =
  '[aria-label], [aria-labelledby], [title], [alt], [placeholder], [id], input, select, textarea, label, label *';

export interface FrameQuery extends SnapshotQuery {
  idAttribute: string;
  css: string[];
  /** Lets the page draw first, and asks what each document is still busy with. */
  work?: true;
}

/** The nodes that the query's walk has to pass. Undefined where it has to pass all. */
export function narrowWalk(query: FrameQuery): Set<Element> | undefined {
  const { refs = [], focused, outline, css } = query;
  if (outline || css.length > 0) return undefined;
  const all = allNodes();
  if (all.length < LARGE_PAGE) return undefined;
  const candidates = candidatesAmong(all, query);
  // What a shadow root draws is out of the document's queries.
  if (!candidates || all.some((node) => node.shadowRoot)) return undefined;

  const nodes = new Set([...candidates, ...refs.map(nodeOf), focused ? focusedNode() : null]);
  const labels = [...document.querySelectorAll('label')].filter(
    ({ control }) => control && nodes.has(control),
  );
  const portals = document.querySelectorAll('iframe, frame');
  return new Set(
    [...nodes, ...labels, ...portals].flatMap((node) => (node ? lineageOf(node) : [])),
  );
}

function candidatesAmong(all: Element[], query: FrameQuery): Element[] | undefined {
  const { idAttribute, only, around, inView } = query;
  if (only) return only.flatMap(selectorParts).flatMap((part) => mayFit(part, all, idAttribute));
  if (around !== undefined) {
    const at = all.indexOf(nodeOf(around) ?? document.documentElement);
    return all.slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS);
  }
  if (!inView) return undefined;
  // Text may overflow its box, so a screen's worth on each side counts too.
  const near: Frame = [-innerWidth, -innerHeight, innerWidth * 3, innerHeight * 3];
  return all.filter((node) => {
    const [x, y, width, height] = frameOf(node);
    return overlapOf([x, y, width || 1, height || 1], near);
  });
}

/** Cheap tests, which let through all that the selector's own fields fit. */
function mayFit(selector: Selector, all: Element[], idAttribute: string): Element[] {
  const { id, role, name, label = name, within } = selector;
  if (id !== undefined) {
    const ids = [id].flat();
    return all.filter((node) => ids.includes(node.getAttribute(idAttribute) ?? ''));
  }
  // Among frames, a scope may lie in another document.
  const isScoped = within?.id !== undefined && window === top && window.length === 0;
  const scoped = isScoped
    ? mayFit(within, all, idAttribute).flatMap((scope) => [scope, ...scope.querySelectorAll('*')])
    : all;
  const words = label && lettersOf(label);
  return scoped.filter(
    (node) =>
      (role === undefined || roleOf(node) === role || node.localName === 'label') &&
      (!words || mayBeCalled(node, words)),
  );
}

const lettersOf = (text: string): string =>
  text
    .normalize('NFD')
    .toUpperCase()
    .replace(/[^\p{L}\d]/gu, '');

function mayBeCalled(node: Element, words: string): boolean {
  const isNamedByText = !node.firstElementChild && !node.matches(NAMED_OTHERWISE);
  return !isNamedByText || lettersOf(node.textContent).includes(words);
}

/** Several times as quick as going through a `NodeList`. */
function allNodes(): Element[] {
  const [walker, all] = [
    document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT),
    [] as Element[],
  ];
  while (walker.nextNode()) all.push(walker.currentNode as Element);
  return all;
}

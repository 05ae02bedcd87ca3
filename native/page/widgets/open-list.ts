// The list that a custom select has opened, as a person sees it.
import { type Axis, collapseSpace, type Frame } from '../../../core/language/element/element.ts';
import type { OpenList } from '../../../core/language/element/open-list.ts';
import { drawnDescendants, focusedNode, frameOf, isShown, lineageOf } from '../dom.ts';
import { holdsRival } from './face.ts';
import { Namer } from '../naming.ts';
import { OutOfPlay } from './out-of-play.ts';
import { nodeOf, refOf } from '../refs.ts';
import { mainScroller, partInSight, scrollerAround, scrollerIn } from './scrollers.ts';

const LISTS = '[role=listbox], [role=menu]';
/** The first of these that a list has are its options. */
const OPTIONS = [
  '[role=option], [role^=menuitem], [role=treeitem]',
  '[aria-selected]',
  'li, [role=row]',
];
/** How far above a select's field its chosen values may be drawn. */
const WRAPPERS = 4;

function hasArea(node: Element): boolean {
  const [, , width, height] = frameOf(node);
  return width > 0 && height > 0;
}

/** The list as it is declared. It may be of no size, and only there for screen readers. */
function declaredList(select: Element): Element | undefined {
  if (select.matches(LISTS)) return select;
  const owner =
    select.closest('[aria-expanded]') === select
      ? select
      : (select.closest('[role=combobox]') ?? select);
  if (owner.ariaExpanded === 'false') return undefined;
  const root = owner.getRootNode() as Document | ShadowRoot;
  const ids = `${owner.getAttribute('aria-controls')} ${owner.getAttribute('aria-owns')}`;
  const named = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
  if (named.length > 0) return named.find(isShown);
  if (
    owner.ariaExpanded !== 'true' &&
    !owner.contains(focusedNode()) &&
    !focusedNode()?.closest(LISTS)
  )
    return undefined;
  // A list that is tied to nothing lies beside its select, or else at the end of the page.
  for (const above of lineageOf(owner)) {
    const list = drawnDescendants(above).findLast(
      (node) => node.matches(LISTS) && isShown(node) && isFloating(node),
    );
    if (list) return list;
  }
  return undefined;
}

function isFloating(node: Element): boolean {
  return lineageOf(node).some((above) => /absolute|fixed/.test(getComputedStyle(above).position));
}

function drawnList(declared: Element, select: Element): Element | undefined {
  const list = lineageOf(declared).find(hasArea);
  return list && (list === declared || !list.contains(select)) ? list : undefined;
}

function listScroller(list: Element, select: Element): Element | undefined {
  const around = scrollerAround(list, 'y');
  // A list may be slotted into its scroller, or be only the rows in it.
  return (
    scrollerIn(list, 'y') ?? (around && !lineageOf(select).includes(around) ? around : undefined)
  );
}

function optionsIn(list: Element): Element[] {
  const outOfPlay = new OutOfPlay();
  const nodes = drawnDescendants(list).filter(
    (node) => isShown(node) && !outOfPlay.hasNoSize(node),
  );
  const kinds = OPTIONS.map((css) => nodes.filter((node) => node.matches(css)));
  return (
    kinds.find((options) => options.length > 0) ??
    nodes.filter((node) => node.childElementCount === 0 && node.textContent.trim() !== '')
  );
}

function linesOf(text: string): string[] {
  return text.split('\n').map(collapseSpace).filter(Boolean);
}

/** What the select shows of its choice. */
function shownBy(select: Element, list: Element): string[] {
  const face = lineageOf(select)
    .slice(0, WRAPPERS + 1)
    .findLast((above) => !above.contains(list) && !holdsRival(above, select));
  return face instanceof HTMLElement ? linesOf(face.innerText) : [];
}

export function openList(ref: string): OpenList | undefined {
  const select = nodeOf(ref);
  const declared = select && declaredList(select);
  const list = declared && drawnList(declared, select);
  if (!list) return undefined;
  const namer = new Namer();
  const scroller = listScroller(list, select);
  return {
    multiple: declared.ariaMultiSelectable === 'true',
    shown: shownBy(select, list),
    place: `${scroller?.scrollTop} ${scroller?.scrollHeight}`,
    options: optionsIn(list).map((node) => ({
      ref: refOf(node),
      label: collapseSpace(namer.labelOf(node) ?? ''),
      lines: linesOf(namer.visibleText(node)),
      value: node.getAttribute('data-value') ?? node.getAttribute('value'),
      selected: node.matches('[aria-selected=true], [aria-checked=true]'),
      disabled: node.closest('[aria-disabled=true]') !== null,
    })),
  };
}

/** The part in sight of what scrolls for that element, or with none for the screen. */
export function scrollArea(axis: Axis, ref?: string): Frame | undefined {
  const node = ref ? nodeOf(ref) : focusedNode();
  // With no ref, only a list that is open for the moment comes before the page.
  const floating = node?.closest(LISTS);
  const select = node?.matches('[role=combobox], [aria-haspopup]') ? node : undefined;
  const declared = select
    ? declaredList(select)
    : floating && isFloating(floating)
      ? floating
      : undefined;
  const list = declared && drawnList(declared, select ?? document.body);
  const scroller =
    (list && axis === 'y' ? listScroller(list, select ?? document.body) : undefined) ??
    (!ref ? mainScroller(axis) : node ? scrollerIn(node, axis) : undefined);
  return scroller && partInSight(scroller);
}

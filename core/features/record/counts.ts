// Selectors that count an element's like in its own list or table, and nothing else.
import { collapseSpace, type UiElement } from '../../language/element/element.ts';
import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import { fixedIdGlob, looksGenerated } from '../../language/element/ranking/volatility.ts';
import type { Selector } from '../../language/element/selector.ts';
import type { ElementTree } from '../../language/element/tree.ts';

const ITEM_ROLES = /^(listitem|row|article|option|treeitem)$/;
const LIST_ROLES = /^(list|table|grid|treegrid|rowgroup|listbox|tree|feed|group)$/;
/** Without the rows of the head and the foot. */
const BODY_ROWS = ['tbody > tr', 'tbody > tr:has(> td)'];
const SCOPES_TRIED = 2;

export interface Count {
  selector: Selector;
  equals: number;
  like: 'it' | 'its row' | 'its item';
}

export interface Finder {
  /** Ways to name the element that do not rest on its text. */
  rank(element: UiElement): Promise<RankedSelector[]>;
  /** The matches of each. */
  findEach(selectors: Selector[]): Promise<UiElement[][]>;
}

/** Of the element, and of the row or item that it is in, as the pointer mostly lands on a part of one. */
export async function countsFor(
  tree: ElementTree,
  element: UiElement,
  finder: Finder,
): Promise<Count[]> {
  const item = [element, ...tree.ancestorsOf(element)].find(({ role }) =>
    ITEM_ROLES.test(role ?? ''),
  );
  const list = item && listOf(tree, item);
  const scopes = list ? await scopesOf(tree, list, finder) : [];
  const scoped = (kinds: Selector[]): Selector[] =>
    scopes.flatMap((within) => kinds.map((kind) => ({ ...kind, within })));

  /** The first that matches `one`, and only what belongs with it. */
  const count = async (
    one: UiElement,
    candidates: Selector[],
    belongs: (match: UiElement) => boolean,
    like: Count['like'],
  ): Promise<Count[]> => {
    const found = candidates.length > 0 ? await finder.findEach(candidates) : [];
    const fits = ({ ref }: UiElement): boolean => {
      const match = tree.get(ref);
      return match?.role === one.role && belongs(match);
    };
    const at = found.findIndex(
      (matches) => matches.some(({ ref }) => ref === one.ref) && matches.every(fits),
    );
    const [selector, equals = 0] = [candidates[at], found[at]?.length];
    return selector && equals >= (one === item ? 1 : 2) ? [{ selector, equals, like }] : [];
  };

  const kinds = item === element ? [] : kindsOf(element);
  const own = await count(
    element,
    [...kinds, ...scoped(kinds)],
    (match) => !list || tree.ancestorsOf(match).includes(list),
    'it',
  );
  if (!item) return own;
  const role = item.role ?? undefined;
  const byId = globsOf(item).map((idMatches) => ({ role, idMatches }));
  const byKind = item.attributes.tag === 'tr' ? BODY_ROWS.map((css) => ({ css })) : [{ role }];
  const items = await count(
    item,
    [...byId, ...scoped([...byId, ...byKind]), ...(list ? [] : byKind)],
    (match) => listOf(tree, match) === list && !isHeading(tree, match),
    item === element ? 'it' : role === 'row' ? 'its row' : 'its item',
  );
  return [...own, ...items];
}

function listOf(tree: ElementTree, item: UiElement): UiElement | undefined {
  const above = tree.ancestorsOf(item);
  return above.find(({ role }) => LIST_ROLES.test(role ?? '')) ?? above[0];
}

/** A row's own heading may be marked as a column's, so only a row of nothing else is one. */
function isHeading(tree: ElementTree, row: UiElement): boolean {
  const cells = tree.childrenOf(row);
  return cells.length > 0 && cells.every(({ role }) => role === 'columnheader');
}

async function scopesOf(tree: ElementTree, list: UiElement, finder: Finder): Promise<Selector[]> {
  const own = (await finder.rank(list))
    .filter(({ grade, selector }) => grade !== 'fragile' && !selector.near)
    .map(({ selector }) => selector);
  const id = tree
    .ancestorsOf(list)
    .find(({ identifier }) => identifier && !looksGenerated(identifier))?.identifier;
  return [...own.slice(0, SCOPES_TRIED), ...(id ? [{ id }] : [])];
}

function kindsOf(element: UiElement): Selector[] {
  const { role, label, control } = element;
  return control && role && label
    ? [{ role, label: collapseSpace(label) }]
    : globsOf(element).map((idMatches) => ({ idMatches }));
}

function globsOf({ identifier: id }: UiElement): string[] {
  const glob = id && (fixedIdGlob(id) ?? /^[^*?[]+[.:/]/.exec(id)?.[0].concat('*'));
  return glob ? [glob] : [];
}

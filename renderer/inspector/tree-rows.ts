import { includesText } from '../../core/base/wording.ts';
import { labelIsContent } from '../../core/language/element/ranking/candidates.ts';
import { kindOf } from '../../core/language/element/describe.ts';
import type { UiElement } from '../../core/language/element/element.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';

export interface TreeRow {
  element: UiElement;
  depth: number;
  /** Undefined for a leaf. */
  expanded: boolean | undefined;
}

/** A container that is named by its content would only repeat the rows below it. */
export function captionOf(tree: ElementTree, element: UiElement): string {
  // A link or a button may hold one part, such as a badge, and still be known by its label.
  const isContainer = tree.childrenOf(element).length > (element.control ? 1 : 0);
  // Its own text would be a sentence with holes where the children stand.
  const isSentence = element.text !== '' && !element.innerText?.includes('\n');
  return isContainer && !isSentence && labelIsContent(tree, element)
    ? element.text
    : (element.label ?? element.text);
}

/** The rows on show: the open part of the tree, or a search's hits as a flat list. */
export function treeRows(tree: ElementTree, collapsed: Set<string>, search: string): TreeRow[] {
  if (search.trim()) {
    const wording = (element: UiElement): string =>
      [
        kindOf(element),
        captionOf(tree, element),
        element.identifier && `#${element.identifier}`,
        element.text,
      ].join(' ');
    return tree.elements
      .filter((element) => includesText(wording(element), search))
      .map((element) => ({ element, depth: 0, expanded: undefined }));
  }
  const rows: TreeRow[] = [];
  const add = (element: UiElement, depth: number): void => {
    const children = tree.childrenOf(element);
    const expanded = children.length > 0 ? !collapsed.has(element.ref) : undefined;
    rows.push({ element, depth, expanded });
    if (expanded) for (const child of children) add(child, depth + 1);
  };
  for (const root of tree.childrenOf(null)) add(root, 0);
  return rows;
}

/** Left is the parent, right the first child, up and down the siblings. */
export function relativeOf(
  tree: ElementTree,
  element: UiElement,
  key: string,
): UiElement | undefined {
  const parent = tree.get(element.parent);
  const siblings = tree.childrenOf(parent ?? null);
  const at = siblings.findIndex(({ ref }) => ref === element.ref);
  const [child] = tree.childrenOf(element);
  return {
    ArrowLeft: parent,
    ArrowRight: child,
    ArrowUp: siblings[at - 1],
    ArrowDown: siblings[at + 1],
  }[key];
}

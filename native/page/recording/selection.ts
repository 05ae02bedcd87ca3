// Reads and sets what is selected in a field or an editable region.
import type { Detail } from '../../../core/language/element/element.ts';
import { focusedNode } from '../dom.ts';
import { nodeOf } from '../refs.ts';
import { isEditableRegion } from '../roles.ts';

type Field = HTMLInputElement | HTMLTextAreaElement;

const isField = (node: Element): node is Field =>
  node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;

export function selectionIn(node: Element): Pick<Detail, 'selection'> {
  if (node !== focusedNode()) return {};
  if (isField(node)) {
    const { selectionStart: from, selectionEnd: to, value: within } = node;
    return from === null || to === null ? {} : { selection: { from, to, within } };
  }
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!isEditableRegion(node) || !range || !node.contains(range.startContainer)) return {};
  const lead = document.createRange();
  lead.setStart(node, 0);
  lead.setEnd(range.startContainer, range.startOffset);
  const from = lead.toString().length;
  return { selection: { from, to: from + range.toString().length, within: node.textContent } };
}

/** The text that `selectRange` counts in. */
export function selectableText(ref: string): string | undefined {
  const node = nodeOf(ref);
  return node && (isField(node) ? node.value : node.textContent);
}

export function selectRange(ref: string, from: number, to: number): void {
  const node = nodeOf(ref);
  if (node instanceof HTMLElement) node.focus({ preventScroll: true });
  if (node && isField(node)) node.setSelectionRange(from, to);
  else if (node)
    getSelection()?.setBaseAndExtent(
      ...placeOf(node, from, from < to),
      ...placeOf(node, to, false),
    );
}

/** Between two pieces of text, a start belongs to the later one. */
function placeOf(root: Element, offset: number, isStart: boolean): [Node, number] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode() as Text | null); offset -= text.length)
    if (offset < text.length || (offset === text.length && !isStart)) return [text, offset];
  return [root, root.childNodes.length];
}

// A screen in few words: `ref role "label" ="value" states @id`.
import { kindOf, quote } from '../../../language/element/describe.ts';
import {
  collapseSpace,
  heldText,
  isCheckable,
  isEnabled,
  isSelected,
  namesOf,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';

const LONGEST_TEXT = 80;
const GROUPS = ['row', 'listitem', 'article', 'dialog', 'alertdialog'];
// prettier-ignore
const WIDGETS = [
  'button', 'link', 'tab', 'option', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'combobox',
  'slider', 'switch', 'checkbox', 'radio', 'treeitem', 'summary', 'a',
];
const NAMED = ['heading', 'img', 'alert', 'status', 'progressbar', 'canvas', ...WIDGETS];

export interface Line {
  element: UiElement;
  depth: number;
  /** All but the ref. */
  words: string;
}

export function isInteractive(element: UiElement, tree: ElementTree): boolean {
  if (element.accepts !== undefined || WIDGETS.includes(kindOf(element))) return true;
  return (
    tree.snapshot.withinByFrame === true &&
    element.traits.some((one) => /^(button|cell)$/.test(one))
  );
}

/** What a reader needs: controls, texts, and the rows and dialogs that hold them. */
export function linesOf(tree: ElementTree, masker: Masker, root: UiElement | null = null): Line[] {
  const visit = (element: UiElement, depth: number, said: string): Line[] => {
    const isControl = isInteractive(element, tree);
    const label = collapseSpace(namesOf(element)[0] ?? '');
    const children = tree.childrenOf(element);
    const below = (at: number, known: string): Line[] =>
      children.flatMap((child) => visit(child, at, known));
    const line = (text: string): Line => ({
      element,
      depth,
      words: wordsFor(element, text, masker),
    });
    if (GROUPS.includes(element.role ?? '') && !isControl && element.text === '') {
      const inner = below(depth + 1, '');
      const hasOwnName = !tree.visibleText(element).startsWith(label);
      return inner.length > 1 || element.identifier || element.role?.endsWith('dialog')
        ? [line(hasOwnName ? label : ''), ...inner]
        : inner.map((one) => ({ ...one, depth: one.depth - 1 }));
    }
    const speaks =
      element.text !== '' ||
      (children.length === 0 && Boolean(label || element.identifier)) ||
      (element.role === 'heading' && label !== '');
    const isRepeat = !element.identifier && said.includes(label);
    if (!isControl && (!speaks || isRepeat)) return below(depth, said);
    return [line(label), ...below(depth, label.length > LONGEST_TEXT ? '' : label)];
  };
  return (root ? [root] : tree.childrenOf(null)).flatMap((element) => visit(element, 0, ''));
}

function wordsFor(raw: UiElement, label: string, masker: Masker): string {
  const element = masker.element(raw);
  const text = (shown: string): string => quote(collapseSpace(shown), String, LONGEST_TEXT);
  const value = element.accepts && !isCheckable(element) ? heldText(element) : '';
  const [id, [name]] = [element.identifier, namesOf(element)];
  return [
    roleWord(element),
    label && name && text(name),
    value && `=${text(value)}`,
    isCheckable(element) ? (isSelected(element) ? 'on' : 'off') : isSelected(element) && 'selected',
    !isEnabled(element) && 'disabled',
    // The page chooses its ids, and must not be able to write a line of its own.
    id && `@${/^[\p{L}\d_.:/-]{1,80}$/u.test(id) ? id : text(id)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function roleWord(element: UiElement): string {
  const kind = kindOf(element);
  if (element.accepts === 'options') return 'select';
  if (takesText(element) || element.accepts === 'value') return 'field';
  if (GROUPS.includes(kind)) return kind.endsWith('dialog') ? 'dialog' : 'row';
  if (kind === 'a' || kind === 'summary') return 'button';
  return NAMED.includes(kind) ? kind : element.traits.includes('button') ? 'button' : 'text';
}

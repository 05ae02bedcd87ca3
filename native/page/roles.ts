import type { InputKind } from '../../core/language/element/element.ts';

// prettier-ignore
const TAG_ROLES: Record<string, string> = {
  article: 'article', aside: 'complementary', button: 'button', dd: 'definition', details: 'group',
  dialog: 'dialog', dt: 'term', fieldset: 'group', figure: 'figure', form: 'form', h1: 'heading',
  h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', li: 'listitem',
  main: 'main', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', output: 'status',
  p: 'paragraph', progress: 'progressbar', search: 'search', table: 'table', td: 'cell',
  textarea: 'textbox', tr: 'row', ul: 'list',
};

// prettier-ignore
const INPUT_ROLES: Record<string, string> = {
  button: 'button', checkbox: 'checkbox', file: 'button', image: 'button', number: 'spinbutton',
  radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
};

// prettier-ignore
const FIRST_TRAITS = new Map(Object.entries({
  a: 'link', select: 'button', combobox: 'button', listbox: 'button', input: 'textField',
  textbox: 'textField', spinbutton: 'textField', searchbox: 'searchField', textarea: 'textView',
  checkbox: 'switch', radio: 'switch', option: 'cell', menuitem: 'cell', menuitemcheckbox: 'cell',
  menuitemradio: 'cell',
}));

const TEXT_TYPES = ['text', 'email', 'password', 'search', 'tel', 'url', 'number'];
const VALUE_TYPES = ['date', 'datetime-local', 'month', 'week', 'time', 'color', 'range'];

function explicitRole(node: Element): string | undefined {
  return node.getAttribute('role')?.trim().split(/\s+/)[0] || undefined;
}

export function roleOf(node: Element): string | null {
  return explicitRole(node) ?? implicitRole(node) ?? null;
}

function implicitRole(node: Element): string | undefined {
  if (node instanceof HTMLInputElement) {
    return node.list ? 'combobox' : (INPUT_ROLES[node.type] ?? 'textbox');
  }
  if (node instanceof HTMLSelectElement) {
    return node.multiple || node.size > 1 ? 'listbox' : 'combobox';
  }
  switch (node.localName) {
    case 'a':
      return node.hasAttribute('href') ? 'link' : undefined;
    case 'img':
      return node.getAttribute('alt') === '' ? 'presentation' : 'img';
    case 'th':
      return node.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
    case 'section':
      return node.matches('[aria-label], [aria-labelledby]') ? 'region' : undefined;
    case 'header':
    case 'footer':
      if (node.closest('article, aside, main, nav, section')) return undefined;
      return node.localName === 'header' ? 'banner' : 'contentinfo';
    default:
      return Object.hasOwn(TAG_ROLES, node.localName) ? TAG_ROLES[node.localName] : undefined;
  }
}

export function firstTrait(node: Element): string {
  const kind = explicitRole(node) ?? node.localName;
  return FIRST_TRAITS.get(kind) ?? kind;
}

export function isEditableRegion(node: Element): node is HTMLElement {
  return (
    node.hasAttribute('contenteditable') &&
    node instanceof HTMLElement &&
    node.isContentEditable &&
    !node.parentElement?.isContentEditable
  );
}

/** It takes keys through the EditContext API, and draws its text by itself. */
export function hasEditContext(node: Element): boolean {
  return Boolean(Reflect.get(node, 'editContext'));
}

export function inputKindOf(node: Element): InputKind | undefined {
  if (node instanceof HTMLSelectElement) return 'options';
  if (node instanceof HTMLTextAreaElement || isEditableRegion(node) || hasEditContext(node))
    return 'lines';
  const type = node instanceof HTMLInputElement ? node.type : '';
  if (TEXT_TYPES.includes(type)) return 'text';
  if (VALUE_TYPES.includes(type)) return 'value';
  const kinds = [type, explicitRole(node) ?? ''];
  if (kinds.some((kind) => /^(checkbox|switch|menuitemcheckbox)$/.test(kind))) return 'toggle';
  return kinds.some((kind) => /^(radio|menuitemradio)$/.test(kind)) ? 'choice' : undefined;
}

// The `name` of a selector: what a person would call an element, however the page spells it.
import { collapseSpace, LABEL_LENGTH, type UiElement } from './element.ts';

export type Named = Pick<UiElement, 'label' | 'role' | 'innerText' | 'accepts' | 'attributes'>;

/** From the loosest fit to the closest. */
export const FIT = { none: 0, words: 1, label: 2 } as const;

const CHORD = '((Ctrl|Control|Cmd|Alt|Option|Shift|Meta) ?[-+] ?|[⌘⌃⌥⇧] ?)+\\S+?';
const SHORTCUT = new RegExp(`\\s?[(\\[](${CHORD}|F\\d\\d?|Esc)[)\\]]$|\\s${CHORD}$`, 'iu');
const MENU_KEY = /\s(F\d\d?|Del|Esc|[⌫⌦⏎↩])$|\n(\w|Enter|Tab|Space|Backspace)$/u;
const CLOSING_MARKS = /(?<=[^\s:*.…])[\s:*.…]+$/u;
const WIDGET_TAG = /^(a|button|input|select|textarea|label|summary)$/;
const WIDGET_ROLE = /^(button|link|menuitem.*|tab|option|checkbox|radio|switch|textbox|combobox)$/;

/** A shortcut is spelled differently on each system. Only in a menu is a bare key taken for one. */
export function withoutShortcut(label: string, role?: string | null): string {
  const words = label.replace(SHORTCUT, '');
  const isKeyed = words === label && role?.startsWith('menuitem');
  return (isKeyed ? label.replace(MENU_KEY, '') : words).trim();
}

export function withoutClosingMarks(words: string): string {
  return words.replace(CLOSING_MARKS, '');
}

function keyOf(words: string): string {
  return withoutClosingMarks(collapseSpace(words)).toLowerCase();
}

/** Something to press or fill, as opposed to a box around such things. */
export function isWidget({ role, attributes }: Named): boolean {
  return WIDGET_ROLE.test(role ?? '') || WIDGET_TAG.test(attributes.tag ?? '');
}

const knownKeys = new WeakMap<Named, string[]>();

function keysOf(element: Named): string[] {
  const keys = knownKeys.get(element) ?? readKeys(element);
  knownKeys.set(element, keys);
  return keys;
}

function readKeys(element: Named): string[] {
  const { label, role, accepts, innerText, attributes } = element;
  const holdsInput = accepts !== undefined && accepts !== 'toggle' && accepts !== 'choice';
  const names = [
    holdsInput && label === innerText ? null : label,
    holdsInput ? null : innerText,
    attributes.title,
    attributes.placeholder,
  ].filter((name): name is string => typeof name === 'string' && name.length < LABEL_LENGTH);
  const lines = isWidget(element) ? names.flatMap((name) => name.split('\n')) : [];
  return [...new Set([...names, ...lines.filter((line) => /\p{L}/u.test(line))])].map((name) =>
    keyOf(withoutShortcut(name, role)),
  );
}

/** Gives how closely an element fits that name. More words never do: "Delete all" is another action than "Delete". */
export function nameFit(name: string): (element: Named) => number {
  const [exact, key] = [collapseSpace(name), keyOf(name)];
  return (element) => {
    if (element.label !== null && collapseSpace(element.label) === exact) return FIT.label;
    return key && keysOf(element).includes(key) ? FIT.words : FIT.none;
  };
}

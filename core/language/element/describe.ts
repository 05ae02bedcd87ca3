import { holdsCredential } from './credential.ts';
import { collapseSpace, INVISIBLE, type UiElement } from './element.ts';
import type { ElementTree } from './tree.ts';

/**
 * Gives the page's text as it may be shown. It runs before the text is cut or quoted, as half a
 * secret would no longer be recognised.
 */
export type Conceal = (text: string) => string;

export const REDACTED = '[REDACTED]';

const SHOWN_LENGTH = 60;

export function quote(text: string, conceal: Conceal = String, limit = SHOWN_LENGTH): string {
  const characters = [...conceal(text)];
  const cut = characters.length > limit ? '…' : '';
  return JSON.stringify(characters.slice(0, limit).join('') + cut).replace(
    INVISIBLE,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** What kind of thing an element is, in a word. */
export function kindOf(element: UiElement): string {
  if (element.role) return element.role;
  return element.traits.includes('staticText') ? 'text' : (element.traits[0] ?? 'element');
}

/** For example `button "Remove"` or `textbox "Email" #signin.email`. */
export function describeElement(element: UiElement, conceal: Conceal = String): string {
  const parts = [kindOf(element)];
  // On Android a field's label is its text, which may be a credential that nobody declared.
  const isHeld = element.label === element.entered && holdsCredential(element);
  if (element.label && !isHeld) parts.push(quote(collapseSpace(conceal(element.label))));
  if (element.identifier) parts.push(`#${element.identifier}`);
  else if (!element.label && element.attributes.tag && element.attributes.class) {
    parts.push(`.${element.attributes.class.trim().split(/\s+/)[0]}`);
  }
  return parts.join(' ');
}

/** The element, and the container that tells it from its twins. */
export function describeInPlace(tree: ElementTree, element: UiElement, conceal?: Conceal): string {
  const container = tree
    .ancestorsOf(element)
    .find((above) => above.identifier ?? (above.label && above.label !== element.label));
  const described = describeElement(element, conceal);
  if (!container) return described;
  return `${described}  in ${container.identifier ?? describeElement(container, conceal)}`;
}

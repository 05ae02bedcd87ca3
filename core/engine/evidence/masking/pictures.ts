// Images and canvases, whose content is not in the tree.
import { suspicionOf } from '../../../language/element/credential.ts';
import type { UiElement } from '../../../language/element/element.ts';

const ICON_WIDTH = 48;
const SECOND_FACTOR = /authenticator|\b(two|2|multi)[- ](factor|step)|\b(2fa|mfa|t?otp)\b/i;

/** The lines on a masked canvas, for a secret that is learned later. Kept apart, they are never stored. */
export const drawnLines = new WeakMap<UiElement, string[]>();

export function isPicture({ role, attributes: { tag } }: UiElement): boolean {
  return role === 'img' || tag === 'canvas';
}

export function isQrCode({ identifier, label, attributes }: UiElement): boolean {
  const names = [identifier, label, attributes.id, attributes.class];
  return names.some((name) => /(?<![a-zA-Z])qr|Q[Rr]/.test(name ?? ''));
}

/** An icon beside a field is often called by the field's name, and is too small to show its value. */
export function depictsCredential({ identifier, label, attributes, frame }: UiElement): boolean {
  const names = [identifier, label, attributes.id];
  return frame[2] > ICON_WIDTH && names.some((name) => name && suspicionOf(name) === 'sure');
}

export function speaksOfSecondFactor({ text, label }: UiElement): boolean {
  return SECOND_FACTOR.test(`${text} ${label ?? ''}`);
}

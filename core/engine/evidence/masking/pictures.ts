// Images and canvases, whose content is not in the tree.
import type { UiElement } from '../../../language/element/element.ts';

/** The lines on a masked canvas, for a secret that is learned later. Kept apart, they are never stored. */
export const drawnLines = new WeakMap<UiElement, string[]>();

export function isPicture({ role, attributes: { tag } }: UiElement): boolean {
  return role === 'img' || tag === 'canvas';
}

export function isQrCode({ identifier, label, attributes }: UiElement): boolean {
  const names = [identifier, label, attributes.id, attributes.class];
  return names.some((name) => /(?<![a-zA-Z])qr|Q[Rr]/.test(name ?? ''));
}

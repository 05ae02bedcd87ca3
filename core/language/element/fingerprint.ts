import { collapseSpace, type Snapshot, type UiElement } from './element.ts';
import { ElementTree } from './tree.ts';

/** How many elements a fingerprint keeps on each side of its target, in document order. */
export const SURROUNDINGS = 200;
const KEPT_LENGTH = 120;

/** An element as it was when a step found it, with the part of the screen around it. */
export interface Fingerprint {
  ref: string;
  screen: Snapshot;
}

/** The snapshot must be masked already, as a cut could fall inside a secret. */
export function fingerprintOf(snapshot: Snapshot, ref: string): Fingerprint | undefined {
  const tree = new ElementTree(snapshot);
  const target = tree.get(ref);
  if (!target) return undefined;
  const listed = tree.elements.filter((element) => !element.unlisted || element === target);
  const at = listed.indexOf(target);
  const around = listed.slice(Math.max(at - SURROUNDINGS, 0), at + SURROUNDINGS + 1);
  const kept = new Set(around.flatMap((element) => [element, ...tree.ancestorsOf(element)]));
  const { viewport, url, title, withinByFrame } = snapshot;
  const elements = tree.elements.filter((element) => kept.has(element)).map(trimmed);
  return { ref, screen: { elements, viewport, url, title, withinByFrame } };
}

/** Leaves out what is long, and what a field holds. */
export function trimmed(element: UiElement): UiElement {
  const cut = (text: string): string => collapseSpace(text).slice(0, KEPT_LENGTH).toWellFormed();
  const { label, text, attributes, entered } = element;
  return {
    ...element,
    label: label === entered ? null : label && cut(label),
    text: text === entered ? '' : cut(text),
    value: null,
    entered: undefined,
    innerText: undefined,
    focused: undefined,
    fitsCss: undefined,
    attributes: Object.fromEntries(
      Object.entries(attributes).flatMap(([name, value]) =>
        name === 'cssPath' ? [] : [[name, cut(value)]],
      ),
    ),
  };
}

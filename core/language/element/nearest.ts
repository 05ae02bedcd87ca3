import { distance } from 'fastest-levenshtein';
import { collapseSpace, type UiElement } from './element.ts';
import { isActionable } from './ranking/id-health.ts';
import type { Selector } from './selector.ts';
import type { ElementTree } from './tree.ts';
import { wordsOf } from '../../base/wording.ts';

const COMPARED_LENGTH = 120;
const LEAST_LIKENESS = 0.2;

/** From 0 to 1, ignoring letter case. Holding the other text counts for more than its length. */
export function likeness(wanted: string, seen: string | null | undefined): number {
  const [a = '', b = ''] = [wanted, seen ?? ''].map((text) =>
    collapseSpace(text).toLowerCase().slice(0, COMPARED_LENGTH),
  );
  if (!a || !b) return 0;
  const spelling = 1 - distance(a, b) / Math.max(a.length, b.length);
  const contained = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  return contained ? 0.5 + spelling / 2 : spelling;
}

/** The elements that come closest to a selector that matches nothing, best first. */
export function nearestElements(tree: ElementTree, selector: Selector, limit = 5): UiElement[] {
  const listed = tree.elements.filter((element) => !element.unlisted);
  const alike = listed
    .map((element) => ({ element, score: scoreAgainst(element, selector) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .map(({ element }) => element);
  // With nothing alike, the controls or else the words at least show which screen this is.
  const choices = [
    alike,
    listed.filter(({ control }) => control),
    listed.filter(({ text }) => text),
  ];
  return choices.find((choice) => choice.length > 0)?.slice(0, limit) ?? [];
}

/** An id is often made of its control's label, which outlasts a renaming. */
function isNamedIn(id: Selector['id'], element: UiElement): boolean {
  const [named, shown] = [[id ?? []].flat().flatMap(wordsOf), wordsOf(element.label ?? '')];
  return isActionable(element) && shown.length > 0 && shown.every((word) => named.includes(word));
}

function scoreAgainst(element: UiElement, selector: Selector): number {
  const { identifier, label, value, text, attributes } = element;
  const best = (wanted: (string | string[] | undefined)[], seen: (string | null)[]): number =>
    wanted
      .flatMap((entry) => entry ?? [])
      .flatMap((name) => seen.map((field) => likeness(name, field)))
      .reduce((most, score) => Math.max(most, score), 0);
  const cssName = [attributes.tag, attributes.id, attributes.class].filter(Boolean).join('.');
  const sameKind =
    element.role === selector.role || selector.traits?.some((t) => element.traits.includes(t));
  return (
    best([selector.id, selector.idMatches], [identifier, attributes.id ?? null]) +
    best([selector.label, selector.labelMatches, selector.text], [label, text]) +
    best([selector.value], [value]) +
    best([selector.css], [cssName]) +
    (isNamedIn(selector.id, element) ? 0.5 : 0) +
    (sameKind ? 0.25 : 0) +
    // A wrapper has the label of the control in it, and the control is the likelier to be meant.
    (element.control ? 0.01 : 0)
  );
}

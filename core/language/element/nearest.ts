import { distance } from 'fastest-levenshtein';
import { collapseSpace, type UiElement } from './element.ts';
import { isActionable } from './ranking/id-health.ts';
import { findAll } from './match.ts';
import { relationsOf, type Selector } from './selector.ts';
import type { ElementTree } from './tree.ts';
import { wordsOf } from '../../base/wording.ts';

// A control may be rebuilt as another of its line.
const KINDRED = [
  ['button', 'link', 'menuitem', 'tab'],
  ['textbox', 'searchbox', 'combobox', 'spinbutton'],
  ['checkbox', 'switch'],
];
const COMPARED_LENGTH = 120;
const LEAST_LIKENESS = 0.2;
/** A slip may change one letter in so many. */
const LETTERS_PER_SLIP = 4;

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
  const isWanted = (wrapper: UiElement): boolean =>
    wrapper.role === selector.role || mayBeMeant(tree, wrapper, selector);
  const listed = tree.elements.filter(
    (element) => !element.unlisted && (!isWrapper(tree, element) || isWanted(element)),
  );
  const alike = listed
    .map((element) => ({
      element,
      score: scoreAgainst(element, selector) + Number(mayBeMeant(tree, element, selector)),
    }))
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

/** Its label is only the text of several things in it, run together, as a form's is. */
export function isWrapper(tree: ElementTree, element: UiElement): boolean {
  const { label, text } = element;
  if (!label || text || isActionable(element)) return false;
  const parts = tree.childrenOf(element).flatMap((child) => child.label || []);
  return parts.some((part) => part !== label && label.includes(part));
}

/**
 * The element that a selector which matches nothing probably stands for, if only one does. To a
 * check, other words are another outcome, so there they may differ only by a slip.
 */
export function probablyMeant(
  tree: ElementTree,
  selector: Selector,
  isCheck: boolean,
): UiElement | undefined {
  const { within, near, role } = selector;
  const scopes = within && findAll(tree, within);
  const isOfKind = (element: UiElement): boolean =>
    !role ||
    role === element.role ||
    KINDRED.some((roles) => roles.includes(role) && roles.includes(element.role ?? ''));
  const fitting = nearestElements(tree, selector).filter(
    (element) =>
      isOfKind(element) &&
      mayBeMeant(tree, element, selector, !isCheck) &&
      (!scopes ||
        tree.snapshot.withinByFrame === true ||
        tree.ancestorsOf(element).some((above) => scopes.includes(above))),
  );
  const [first] = fitting;
  const isAlone = !first || !isActionable(first) || fitting.filter(isActionable).length === 1;
  // A neighbour tells twins apart, so the one that is left is another's.
  return isAlone && !near && relationsOf(selector).length === 0 ? first : undefined;
}

/** Whether one of its names is the selector's, respelled, shortened or extended. */
function mayBeMeant(
  tree: ElementTree,
  element: UiElement,
  selector: Selector,
  mayBeExtended = true,
): boolean {
  const { identifier, label, value, text, attributes } = element;
  const fits = (wanted: Selector['id'][], seen: (string | null | undefined)[], test = isVariant) =>
    wanted
      .flatMap((entry) => entry ?? [])
      .some((name) => seen.some((field) => field && test(wordsIn(name), wordsIn(field))));
  const words = [selector.name, selector.label, selector.labelMatches, selector.text];
  const ids = [selector.id, selector.idMatches, selector.css];
  // A container's id often starts those of its controls, as `signin` does `signin.submit`.
  const isContainer = !isActionable(element) && tree.childrenOf(element).length > 0;
  return (
    fits(ids, [identifier, attributes.id], isContainer ? isRespelled : isVariant) ||
    fits([selector.css], [attributes.class]) ||
    fits([selector.value], [value]) ||
    fits(
      words,
      [label, text],
      isWrapper(tree, element) || !mayBeExtended ? isRespelled : isVariant,
    ) ||
    (isNamedIn(selector.id, element) && fits([selector.id], [label], isMostOf))
  );
}

const wordsIn = (name: string): string[] => wordsOf(name.slice(0, COMPARED_LENGTH));

/** Words that both have do not count: `signin.email` is no slip for `signin.submit`. */
function isRespelled(a: string[], b: string[]): boolean {
  const [own, other] = [without(a, b).join(''), without(b, a).join('')];
  const letters = (word: string): string => [...word].sort().join('');
  const slips = distance(own, other);
  const isSwap = slips <= 2 && letters(own) === letters(other);
  return a.length > 0 && (isSwap || slips <= Math.max(own.length, other.length) / LETTERS_PER_SLIP);
}

/** Also with a few words more or fewer, but not a sentence that mentions it. */
function isVariant(a: string[], b: string[]): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const isExtended = without(short, long).length === 0 && long.length <= 2 * short.length;
  return (a.length > 0 && isExtended) || isRespelled(a, b);
}

function isMostOf(whole: string[], part: string[]): boolean {
  return 2 * part.join('').length > whole.join('').length;
}

function without(words: string[], others: string[]): string[] {
  return words.filter((word) => !others.includes(word));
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
    best([selector.name, selector.label, selector.labelMatches, selector.text], [label, text]) +
    best([selector.value], [value]) +
    best([selector.css], [cssName]) +
    (isNamedIn(selector.id, element) ? 0.5 : 0) +
    (sameKind ? 0.25 : 0) +
    // A wrapper has the label of the control in it, and the control is the likelier to be meant.
    (element.control ? 0.01 : 0)
  );
}

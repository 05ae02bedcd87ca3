import { distance } from 'fastest-levenshtein';
import type { UiElement } from '../../../../language/element/element.ts';
import { findDistinct } from '../../../../language/element/match.ts';
import { nearestElements } from '../../../../language/element/nearest.ts';
import { cssOf, type Selector } from '../../../../language/element/selector.ts';
import type { ElementTree } from '../../../../language/element/tree.ts';
import type { Judgement } from '../judgement.ts';

/** A letter may differ in each so many. */
const LETTERS_PER_SLIP = 10;

/** With no fingerprint, only an id or a label that is spelled nearly alike counts. */
export function judgeBySpelling(tree: ElementTree, selector: Selector): Judgement {
  const { id, name, label = name, ...rest } = selector;
  const canMatch = cssOf([rest]).length === 0;
  const isAlike = (element: UiElement): boolean =>
    (id === undefined || [id].flat().some((one) => nearlyEqual(one, element.identifier))) &&
    (label === undefined || nearlyEqual(label, element.label));
  const respell = ({ identifier, label: shown }: UiElement): Selector => ({
    ...rest,
    ...(id !== undefined && { id: identifier ?? '' }),
    ...(label !== undefined && { label: shown ?? '' }),
  });
  const alike = canMatch && (id ?? label) !== undefined ? tree.elements.filter(isAlike) : [];
  const found = [...new Set(alike.flatMap((element) => findDistinct(tree, respell(element))))];
  const elements = found.length > 0 ? found : nearestElements(tree, selector);
  const candidates = elements
    .slice(0, 5)
    .map((element) => ({ element, score: found.length > 0 ? 1 : 0 }));
  if (found.length === 1)
    return { outcome: 'proposed', reason: 'One element is spelled nearly alike.', candidates };
  const seen =
    found.length > 1
      ? 'several elements are spelled nearly alike'
      : 'every id and label differs by more than one letter in ten';
  return {
    outcome: 'declined',
    reason: `No run on record has passed this step, and ${seen}.`,
    candidates,
  };
}

/** Letter case and punctuation do not count. A figure must be the same, as it names another thing. */
function nearlyEqual(wanted: string, seen: string | null): boolean {
  const [a = '', b = ''] = [wanted, seen ?? ''].map((text) =>
    text.toLowerCase().replace(/[^\p{L}\d]/gu, ''),
  );
  const figures = (text: string): string => text.replace(/\D/g, '');
  return a !== '' && figures(a) === figures(b) && distance(a, b) <= a.length / LETTERS_PER_SLIP;
}

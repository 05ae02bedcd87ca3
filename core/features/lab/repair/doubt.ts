// Reins does not understand words. Where they have changed, only a person or the effect can vouch for an action.
import { describeElement, quote } from '../../../language/element/describe.ts';
import type { UiElement } from '../../../language/element/element.ts';
import type { Fingerprint } from '../../../language/element/fingerprint.ts';
import { type Selector, wordsIn } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Path } from '../../../language/steps/schema/fields.ts';
import { purposeOf } from '../purpose.ts';
import { type Look, Looks } from './matching/looks.ts';
import { wordingOf } from './wording.ts';

/** Why acting on the element may do something else than the step did, if it may. */
export function doubtAbout(
  tree: ElementTree,
  element: UiElement,
  fingerprint: Fingerprint | undefined,
  { bound, path }: { bound: Selector; path: Path },
): string | undefined {
  if (purposeOf(path) !== 'action') return undefined;
  const now = new Looks(tree);
  const before = fingerprint && new Looks(new ElementTree(fingerprint.screen));
  const old = before?.all.find((look) => look.element.ref === fingerprint?.ref);
  const current = now.of(element);
  const [was, is] = [old?.names ?? [wordsIn(bound) ?? ''], current?.names ?? []].map((names) =>
    names.map(wordingOf).filter(Boolean),
  ) as [string[], string[]];
  if (was.includes(is[0] ?? '') || is.includes(was[0] ?? '')) return undefined;
  if (was.length > 0 && is.length > 0) {
    const [then, here] = [old?.element.label ?? wordsIn(bound) ?? was[0], element.label ?? is[0]];
    return `It said ${quote(then ?? '')}, and now says ${quote(here ?? '')}, which may mean another action.`;
  }
  if (!before || !old || !current) return undefined;
  // What is done in a field or on a canvas is said by the step's text or point.
  const isSurface = ({ accepts, traits }: UiElement): boolean =>
    Boolean(accepts) || traits.includes('canvas');
  if (was.length === 0 && isSurface(old.element) && isSurface(element)) return undefined;

  // An icon has no words, so its markup must show that it is the same one.
  const marksOf = ({ ids, attributes, classes }: Look): string[] => [
    ...ids,
    ...attributes,
    ...classes,
  ];
  const [had, has] = [marksOf(old), marksOf(current)];
  const isTelling = (mark: string): boolean =>
    before.countOf(mark) === 1 && now.countOf(mark) === 1;
  const isKept = (mark: string): boolean => has.includes(mark);
  return (had.length > 0 && had.every(isKept)) || had.filter(isKept).some(isTelling)
    ? undefined
    : `No words show that ${describeElement(element)} does what ${describeElement(old.element)} did.`;
}

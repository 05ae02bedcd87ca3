import { describeElement } from '../../element/describe.ts';
import type { UiElement } from '../../element/element.ts';
import type { Fingerprint } from '../../element/fingerprint.ts';
import type { Selector } from '../../element/selector.ts';
import { ElementTree } from '../../element/tree.ts';
import type { Candidate, Judgement } from './judgement.ts';
import { type Look, Looks } from './looks.ts';
import { Similarity } from './similarity.ts';
import { judgeBySpelling } from './spelling.ts';

const SHORTLIST = 120;
const CONTENDERS = 12;
const LISTED = 5;
export const LIMITS = { closeEnough: 0.55, clearLead: 0.06, rivalLead: 0.02 };

/** Which element of the screen is the one that the selector used to find, if that is sure. */
export function judgeCandidates(
  tree: ElementTree,
  selector: Selector,
  fingerprint: Fingerprint | undefined,
): Judgement {
  const before = fingerprint && new Looks(new ElementTree(fingerprint.screen));
  const target = before?.all.find(({ element }) => element.ref === fingerprint?.ref);
  if (!before || !target) return judgeBySpelling(tree, selector);

  const contenders = contendersFor(target, before, new Looks(tree));
  const [best, ...rest] = contenders.filter(({ was }) => !was);
  const [closest] = contenders;
  const candidates = [
    ...(best ? [best] : []),
    ...rest,
    ...contenders.filter(({ was }) => was),
  ].slice(0, LISTED);
  const declined = (reason: string): Judgement => ({ outcome: 'declined', reason, candidates });

  if (!best || best.score < LIMITS.closeEnough) {
    return closest?.was && closest.score >= LIMITS.closeEnough
      ? {
          ...declined(
            `The closest, ${describeElement(closest.element)}, already stood beside it when it passed. The element itself seems to be gone.`,
          ),
          candidates: contenders.slice(0, LISTED),
        }
      : declined('No element is close enough to it.');
  }
  const second = rest.find(({ element }) => !isNested(tree, best.element, element));
  if (second && best.score - second.score < LIMITS.clearLead)
    return declined('Several elements are about as close to it.');
  return {
    outcome: 'proposed',
    reason: 'One element is close to it, and clearly ahead.',
    candidates,
  };
}

function contendersFor(target: Look, before: Looks, now: Looks): Candidate[] {
  const similarity = new Similarity(before, now);
  const best = <Item>(items: Item[], count: number, scoreOf: (item: Item) => number) =>
    items
      .map((item) => ({ item, score: scoreOf(item) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count);
  // Among equal twins only the surroundings tell, so all that tie with the last are kept.
  const rough = best(now.all, Infinity, (look) => similarity.roughScore(target, look));
  const floor = Math.min(rough[SHORTLIST]?.score ?? 0, (rough[0]?.score ?? 0) - 0.2);
  const shortlist = rough.filter(({ score }) => score >= floor).map(({ item }) => item);
  const rivals = before.all.filter((look) => !isNested(before.tree, target.element, look.element));

  return best(shortlist, CONTENDERS, (look) => similarity.score(target, look)).map(
    ({ item, score }) => {
      const [rival] = best(rivals, 1, (look) => similarity.score(look, item));
      const was = rival && rival.score > score - LIMITS.rivalLead ? rival.item.element : undefined;
      return { element: item.element, score, was };
    },
  );
}

/** A wrapper that holds nothing else is no other element to a tap or a check. */
function isNested(tree: ElementTree, a: UiElement, b: UiElement): boolean {
  const wraps = (outer: UiElement, inner: UiElement): boolean => {
    const [only, another] = tree.childrenOf(outer);
    return outer === inner || (only !== undefined && !another && !outer.text && wraps(only, inner));
  };
  return wraps(a, b) || wraps(b, a);
}

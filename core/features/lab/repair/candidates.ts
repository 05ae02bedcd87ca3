import { describeElement } from '../../../language/element/describe.ts';
import type { Fingerprint } from '../../../language/element/fingerprint.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Judgement } from './judgement.ts';
import { chancesOf, type Signs } from './matching/chances.ts';
import { Looks } from './matching/looks.ts';
import { isNested } from './matching/pairing.ts';
import { type Contender, contendersFor } from './matching/signs.ts';
import { judgeBySpelling } from './matching/spelling.ts';
import WEIGHTS from './matching/weights.json' with { type: 'json' };

const LISTED = 5;
const [LIKELY, VERY_LIKELY, SURE] = [0.7, 0.85, 0.95];
/** From this score up, an element is worth naming as the reason. */
const ALIKE = 0.6;

/** Which element of the screen is the one that the selector used to find, if that is sure. */
export function judgeCandidates(
  tree: ElementTree,
  selector: Selector,
  fingerprint: Fingerprint | undefined,
): Judgement {
  const before = fingerprint && new Looks(new ElementTree(fingerprint.screen));
  const target = before?.all.find(({ element }) => element.ref === fingerprint?.ref);
  if (!before || !target) return judgeBySpelling(tree, selector);
  return judgeContenders(tree, contendersFor(target, before, new Looks(tree)), WEIGHTS);
}

export function judgeContenders(
  tree: ElementTree,
  contenders: Contender[],
  weights: Signs,
): Judgement {
  const chances = chancesOf(
    contenders.map(({ signs }) => signs),
    weights,
  );
  const likeliest = contenders[chances.indexOf(Math.max(...chances))];
  const isSame = ({ element }: Contender): boolean =>
    likeliest !== undefined && isNested(tree, likeliest.element, element);
  const chance = contenders.reduce((sum, one, at) => sum + (isSame(one) ? chances[at]! : 0), 0);
  // Of a wrapper and its content, the one that is more like the old element.
  const closest = contenders.toSorted((a, b) => b.score - a.score);
  const best = closest.find(isSame);
  const others = closest.filter((one) => one !== best);
  const verdict = (outcome: Judgement['outcome'], reason: string): Judgement => ({
    outcome,
    reason,
    candidates: [...(best ? [best] : []), ...others]
      .slice(0, LISTED)
      .map(({ element, score, was }) => ({
        element,
        score,
        was: outcome === 'proposed' && element === best?.element ? undefined : was,
      })),
  });

  if (likeliest && chance >= chanceNeeded(likeliest.signs))
    return verdict(
      'proposed',
      hasOtherWords(likeliest.signs)
        ? 'One element has taken its place, with other words.'
        : 'One element is close to it, and clearly ahead.',
    );
  const [first, ...rest] = closest.filter(({ score }) => score >= ALIKE);
  if (first?.was)
    return verdict(
      'declined',
      `The closest, ${describeElement(first.element)}, already stood beside it when it passed. The element itself may be gone.`,
    );
  return verdict(
    'declined',
    rest.some(({ element }) => first && !isNested(tree, first.element, element))
      ? 'Several elements are about as close to it.'
      : 'No element is close enough to it.',
  );
}

function hasOtherWords({ otherWords = 0 }: Signs): boolean {
  return otherWords > 0.5;
}

/** Where little else has changed, a weak match is more often a neighbour that has slid into a gap. */
function chanceNeeded(signs: Signs): number {
  const { usualSize = 1, usualPlace = 1, fewer, fewerTwins, moreTwins } = signs;
  const unchanged = usualSize * usualPlace;
  if (unchanged > 0.75 && (hasOtherWords(signs) || fewer)) return SURE;
  if (unchanged > 0.9) return fewerTwins || moreTwins ? SURE : VERY_LIKELY;
  return LIKELY;
}

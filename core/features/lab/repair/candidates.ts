import { describeElement } from '../../../language/element/describe.ts';
import type { Fingerprint } from '../../../language/element/fingerprint.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Candidate, Judgement } from './judgement.ts';
import { Looks } from './looks.ts';
import { pairUp } from './pairing.ts';
import { type Features, Similarity } from './similarity.ts';
import { judgeBySpelling } from './spelling.ts';

const LISTED = 5;
const CLOSE_ENOUGH = 0.6;
const CLEAR_LEAD = 0.06;
const CLEAR_LEAD_AMONG_TWINS = 0.11;
/** Only their surroundings tell twins apart, so those must have lasted about as well as others'. */
const NEIGHBOURS_KEPT = 0.65;

/** Which element of the screen is the one that the selector used to find, if that is sure. */
export function judgeCandidates(
  tree: ElementTree,
  selector: Selector,
  fingerprint: Fingerprint | undefined,
): Judgement {
  const before = fingerprint && new Looks(new ElementTree(fingerprint.screen));
  const target = before?.all.find(({ element }) => element.ref === fingerprint?.ref);
  if (!before || !target) return judgeBySpelling(tree, selector);

  const now = new Looks(tree);
  const similarity = new Similarity(target, before, now);
  const { contenders, lead } = pairUp(target, similarity);
  const [closest] = contenders;
  const isLikely = ({ was, score }: Candidate): number => Number(!was && score >= CLOSE_ENOUGH / 2);
  const candidates = contenders.toSorted((a, b) => isLikely(b) - isLikely(a));
  const best = candidates.find(({ was }) => !was);
  const verdict = (outcome: Judgement['outcome'], reason: string): Judgement => ({
    outcome,
    reason,
    // Those that stood beside it stay in view, as they explain why it is declined.
    candidates: candidates
      .filter((one) => one === best || contenders.indexOf(one) < LISTED)
      .slice(0, LISTED),
  });

  const stoodBeside = ({ element }: Candidate): Judgement =>
    verdict(
      'declined',
      `The closest, ${describeElement(element)}, already stood beside it when it passed. The element itself may be gone.`,
    );

  const look = best && now.of(best.element);
  const features = look && similarity.features(target, look);
  if (!features || best.score < closeEnough(features, lead)) {
    return closest?.was && closest.score >= CLOSE_ENOUGH
      ? stoodBeside(closest)
      : verdict('declined', 'No element is close enough to it.');
  }
  const { label = 1, id = 0, neighbours = 1 } = features;
  if (label < 1 && id < 0.8 && before.twinsOf(look) > 0) return stoodBeside(best);
  const hasTwins = Math.max(before.twinsOf(target), now.twinsOf(target)) > 1;
  const isUnsure = hasTwins
    ? lead < CLEAR_LEAD_AMONG_TWINS || neighbours < NEIGHBOURS_KEPT * similarity.usual('neighbours')
    : lead < CLEAR_LEAD;
  if (isUnsure) return verdict('declined', 'Several elements are about as close to it.');
  return verdict(
    'proposed',
    label < 0.5
      ? 'One element has taken its place, with other words.'
      : 'One element is close to it, and clearly ahead.',
  );
}

function closeEnough({ kind = 0, label, id = 0, attributes = 0 }: Features, lead: number): number {
  const isNamedAlike = (label ?? 0) >= 0.5 || id >= 0.8;
  if (kind < 0.5 && !isNamedAlike) return Infinity;
  // A redesign changes all around an element. One that kept its name, with no rival, is still the one.
  if ((label === 1 || id === 1) && lead >= 1.5 * CLEAR_LEAD) return CLOSE_ENOUGH - 0.1;
  if (isNamedAlike && lead >= 2 * CLEAR_LEAD) return CLOSE_ENOUGH - 0.1;
  const onlyStandsInItsPlace = Math.max(label ?? 1, id, attributes) < 0.5;
  return CLOSE_ENOUGH + (onlyStandsInItsPlace ? 0.03 : 0);
}

import { judgeCandidates } from '../../../core/features/lab/repair/candidates.ts';
import { valueThatDiffers } from '../../../core/features/lab/repair/objections.ts';

const answers = new WeakMap();

function judged(one) {
  if (!answers.has(one)) answers.set(one, judgeCandidates(one.tree, one.selector, one.fingerprint));
  return answers.get(one);
}

/** A repairer gives the element that it ranks first, and whether it proposes it. */
export function reins(one) {
  const { outcome, candidates } = judged(one);
  return { first: candidates[0]?.element, proposes: outcome === 'proposed' };
}

export function reinsWithChecks(one) {
  return withChecks(one, judged(one));
}

/** As for a tap, with a proposal withheld where the change could be a fault of the app. */
export function withChecks({ tree, selector, fingerprint }, { outcome, candidates }) {
  const [first, step] = [candidates[0]?.element, { bound: selector, path: ['tap'] }];
  return {
    first,
    proposes: outcome === 'proposed' && !valueThatDiffers(tree, first, fingerprint, step),
  };
}

/** The only element with the same test id or HTML id, else the only one with the same label. */
export function idOrText({ tree, before, fingerprint }) {
  const target = before.elements.find(({ ref }) => ref === fingerprint.ref);
  const onlyWithSame = (read) => {
    const same = tree.elements.filter(
      (element) => !element.unlisted && read(element) && read(element) === read(target),
    );
    // A wrapper repeats the label of what it wraps.
    const innermost = same.filter(
      (outer) => !same.some((inner) => tree.ancestorsOf(inner).includes(outer)),
    );
    return innermost.length === 1 ? innermost[0] : undefined;
  };
  const first =
    onlyWithSame(({ identifier }) => identifier) ??
    onlyWithSame(({ attributes }) => attributes.id) ??
    onlyWithSame(({ label }) => label);
  return { first, proposes: first !== undefined };
}

export function score(cases, repairer) {
  const given = cases.map((one) => {
    const { first, proposes } = repairer(one);
    return { proposes, isRight: one.truth.includes(first?.ref) };
  });
  const surviving = cases.filter(({ truth }) => truth.length > 0).length;
  const proposals = given.filter(({ proposes }) => proposes);
  const right = proposals.filter(({ isRight }) => isRight).length;
  const wrong = proposals.length - right;
  return {
    rankedFirst: given.filter(({ isRight }) => isRight).length / surviving,
    proposedRightly: right / surviving,
    wrongShare: wrong / proposals.length,
    right,
    wrong,
    declined: cases.length - proposals.length,
  };
}

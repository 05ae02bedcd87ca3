// Tries the written selector and each alternative as a flow runs, and carries the flow past a break.
import type { UiElement } from '../../../language/element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { type Fingerprint, fingerprintOf } from '../../../language/element/fingerprint.ts';
import { gradeSelector } from '../../../language/element/ranking/grade.ts';
import { resolveOne } from '../../../language/element/match.ts';
import { type RankedSelector, rankSelectors } from '../../../language/element/ranking/rank.ts';
import { cssOf, type Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { type SelectorProbe, type Use, useAt } from '../../../engine/run/selector-probe.ts';
import { tokenValues, withTokens } from '../../../language/scenario/editing/selector-sites.ts';
import type { Session, StepOptions, StepResult } from '../../../engine/session/session.ts';
import { openStep, type Step, stepTimeout, withSelectorAt } from '../../../language/steps/step.ts';
import { asLiteral, tokensOf } from '../../../language/steps/schema/tokens.ts';
import { findsOnly, purposeOf, substitutesFor } from '../purpose.ts';
import { judgeCandidates } from '../repair/candidates.ts';
import { valueThatDiffers } from '../repair/objections.ts';

export type Outcome = 'found' | 'missing' | 'ambiguous' | 'another element';

export interface Alternative extends RankedSelector {
  /** With the variables of the selector that it stands in for. */
  withVars: Selector;
}

/** What the first session showed of one use of a selector. */
export interface Subject {
  use: Use;
  action: string;
  bound: Selector;
  fingerprint: Fingerprint | undefined;
  alternatives: Alternative[];
}

export interface Trial {
  outcome: Outcome;
  waitedSeconds: number;
  timeoutSeconds: number;
  /** The alternatives that found the element. */
  held: Alternative[];
}

export const keyOf = ({ text, occurrence }: Use): string => `${occurrence} ${text}`;

export class Probe implements SelectorProbe {
  readonly trials = new Map<string, Trial>();
  /** Why checks failed though their selectors held. The flow goes on after those. */
  readonly failedChecks: { use: Use | undefined; reason: string }[] = [];
  readonly #subjects: Map<string, Subject>;
  readonly #remembered: (use: Use) => Promise<Fingerprint | undefined>;

  /** `subjects` is shared by the probes of one check, and filled by the first that gets there. */
  constructor(
    subjects: Map<string, Subject>,
    remembered: (use: Use) => Promise<Fingerprint | undefined>,
  ) {
    this.#subjects = subjects;
    this.#remembered = remembered;
  }

  async execute(
    written: Step,
    all: Use[],
    session: Session,
    options: StepOptions,
  ): Promise<StepResult> {
    const uses = all.filter(({ path }) => purposeOf(path) !== 'set');
    const { action, definition } = openStep(written);
    const timeoutSeconds = stepTimeout(written) ?? session.target.timeout;
    const swaps = new Map<Use, Selector | undefined>();
    let [step, ownSeconds] = [written, 0];

    const examine = async (use: Use, bound: Selector, found?: UiElement): Promise<Outcome> => {
      const started = performance.now();
      const { trial, substitute } = await this.#examine(
        { use, action, bound },
        found,
        session,
        options,
      );
      this.trials.set(keyOf(use), { ...trial, waitedSeconds: 0, timeoutSeconds });
      if (trial.outcome !== 'found') swaps.set(use, substitute);
      ownSeconds += (performance.now() - started) / 1000;
      return trial.outcome;
    };
    const onFound: StepOptions['onFound'] = async ({ path, selector }, element) => {
      const use = useAt(uses, path);
      if (use && !swaps.has(use) && (await examine(use, selector, element)) !== 'found')
        throw new UserError('The selector finds another element.');
    };

    for (;;) {
      const [started, swapsBefore] = [performance.now(), new Set(swaps.keys())];
      ownSeconds = 0;
      const result = await session.execute(step, { ...options, onFound });
      const waited = result.polls > 0 ? (performance.now() - started) / 1000 - ownSeconds : 0;
      const { culprit, reason, actuations } = result;
      const broken = culprit && culprit.problem !== 'unfit' && useAt(uses, culprit.path);
      if (reason !== null && broken && !swaps.has(broken) && !session.ended)
        await examine(broken, culprit.selector);
      for (const use of uses.filter((one) => !swapsBefore.has(one))) {
        const trial = this.trials.get(keyOf(use));
        if (trial) trial.waitedSeconds = Math.round(Math.min(waited, timeoutSeconds) * 10) / 10;
      }

      const fresh = [...swaps].filter(([use]) => !swapsBefore.has(use));
      const mayRepeat = reason !== null && (actuations.length === 0 || action === 'scroll');
      const earlier = step;
      for (const [use, substitute] of mayRepeat ? fresh : [])
        if (substitute) step = withSelectorAt(step, use.path, substitute);
      if (step !== earlier) continue;
      if (reason === null || !definition.isCheck || session.ended || options.signal?.aborted)
        return result;
      if (![...swaps.values()].includes(undefined)) this.failedChecks.push({ use: all[0], reason });
      return { ...result, reason: null };
    }
  }

  async #examine(
    seen: Pick<Subject, 'use' | 'action' | 'bound'>,
    found: UiElement | undefined,
    session: Session,
    { signal }: StepOptions,
  ): Promise<{ trial: Pick<Trial, 'outcome' | 'held'>; substitute?: Selector }> {
    const { use, bound } = seen;
    const bind = ({ withVars }: Alternative): Selector =>
      session.bindings.bind(withVars, session.vars);
    const read = async (alternatives: Alternative[] = []): Promise<ElementTree> => {
      const css = cssOf([bound, ...alternatives.map(bind)]);
      return new ElementTree(
        await session.app(signal).snapshot({ css, refs: found ? [found.ref] : [] }),
      );
    };
    let subject = this.#subjects.get(keyOf(use));
    let tree = await read(subject?.alternatives);
    const { outcome: resolved } = resolveOne(tree, bound);
    const lost = resolved === 'ambiguous' ? resolved : 'missing';
    const own = tree.get(found?.ref);
    // It has left since, or is a hidden field.
    if (found && !own) return { trial: { outcome: 'found', held: subject?.alternatives ?? [] } };

    const meant = subject
      ? identify(tree, subject, own, subject.alternatives.map(bind))
      : (own ?? (await this.#recall(tree, seen)));
    if (!subject) {
      const fingerprint = meant && fingerprintOf(tree.snapshot, meant.ref);
      const alternatives = meant ? alternativesFor(tree, meant, seen, session) : [];
      this.#subjects.set(keyOf(use), (subject = { ...seen, fingerprint, alternatives }));
      if (cssOf(alternatives.map(bind)).length > 0) tree = await read(alternatives);
    }
    const held = subject.alternatives.filter((one) => meant && findsOnly(tree, bind(one), meant));
    const outcome = !own ? lost : own === meant ? 'found' : 'another element';
    if (outcome === 'found' || !meant) return { trial: { outcome, held } };
    const [now] = substitutesFor(tree, meant, { written: bound, purpose: purposeOf(use.path) });
    return {
      trial: { outcome, held },
      substitute: held[0]?.withVars ?? (now && asLiteral(now.selector)),
    };
  }

  /** In the first session, only the history knows what a broken selector meant. */
  async #recall(
    tree: ElementTree,
    { use, bound }: Pick<Subject, 'use' | 'bound'>,
  ): Promise<UiElement | undefined> {
    const fingerprint = await this.#remembered(use);
    const { outcome, candidates } = judgeCandidates(tree, bound, fingerprint);
    const element = outcome === 'proposed' ? candidates[0]?.element : undefined;
    return element && !valueThatDiffers(tree, element, fingerprint, { bound, path: use.path })
      ? element
      : undefined;
  }
}

/** The element that the first session's is in this one. */
function identify(
  tree: ElementTree,
  { use, fingerprint }: Subject,
  found: UiElement | undefined,
  alternatives: Selector[],
): UiElement | undefined {
  // A steady id means what it finds, and a variable names another element in each session.
  const isTrusted =
    gradeSelector(use.selector).grade === 'stable' || tokensOf(use.selector).length > 0;
  if (!fingerprint || (found && isTrusted)) return found;
  const { outcome, candidates } = judgeCandidates(tree, use.selector, fingerprint);
  const likeliest = candidates[0]?.element;
  const isSeconded = likeliest && alternatives.some((one) => findsOnly(tree, one, likeliest));
  if (!found)
    return outcome === 'proposed' || (isSeconded && !candidates[0]?.was) ? likeliest : undefined;
  const isRelated = (a: UiElement, b: UiElement): boolean => tree.ancestorsOf(a).includes(b);
  const isAnother =
    outcome === 'proposed' &&
    isSeconded &&
    !isRelated(found, likeliest) &&
    !isRelated(likeliest, found);
  return isAnother ? likeliest : found;
}

function alternativesFor(
  tree: ElementTree,
  element: UiElement,
  { use, bound }: Pick<Subject, 'use' | 'bound'>,
  { masker }: Session,
): Alternative[] {
  const [purpose, options] = [purposeOf(use.path), { conceal: masker.text }];
  const patterns =
    purpose === 'presence' && bound.value === undefined
      ? rankSelectors(tree, element, options).filter(({ selector }) => selector.labelMatches)
      : [];
  const values = tokenValues(use.selector, bound) ?? new Map<string, string>();
  return [
    ...substitutesFor(tree, element, { written: bound, purpose }, options),
    ...patterns,
  ].flatMap((one) => {
    const withVars = withTokens(one.selector, values);
    const isPublic = JSON.stringify(withVars) === JSON.stringify(masker.data(withVars));
    return withVars && isPublic ? [{ ...one, withVars }] : [];
  });
}

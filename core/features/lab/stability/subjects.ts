// What each selector meant in the first session, and what it and its alternatives find in another.
import { describeElement } from '../../../language/element/describe.ts';
import { collapseSpace, type Snapshot, type UiElement } from '../../../language/element/element.ts';
import { type Fingerprint, fingerprintOf, trimmed } from '../../../language/element/fingerprint.ts';
import { gradeSelector } from '../../../language/element/ranking/grade.ts';
import { probablyMeant } from '../../../language/element/nearest.ts';
import { resolveOne } from '../../../language/element/match.ts';
import { type RankedSelector, rankSelectors } from '../../../language/element/ranking/rank.ts';
import { cssOf, type Selector, wordsIn } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Use } from '../../../engine/run/selector-probe.ts';
import { tokenValues, withTokens } from '../../../language/scenario/editing/selector-sites.ts';
import type { Session } from '../../../engine/session/session.ts';
import { asLiteral, tokensOf } from '../../../language/steps/schema/tokens.ts';
import { findsOnly, purposeOf, substitutesFor } from '../purpose.ts';
import { judgeCandidates } from '../repair/candidates.ts';
import { valueThatDiffers } from '../repair/objections.ts';

export type Match = 'found' | 'missing' | 'ambiguous' | 'another element';

export interface Alternative extends RankedSelector {
  /** With the variables of the selector that it stands in for. */
  withVars: Selector;
}

export interface Seen {
  use: Use;
  action: string;
  bound: Selector;
}

/** What the first session showed of one use of a selector. */
export interface Subject extends Seen {
  fingerprint: Fingerprint | undefined;
  alternatives: Alternative[];
  /** It was known only from the history, and has other words now, which may mean another action. */
  isReworded: boolean;
}

export interface Examination {
  tree: ElementTree;
  match: Match;
  /** The alternatives that found the element. */
  held: Alternative[];
  /** The element that was meant, where the selector did not find it. */
  meant?: string;
  /** Where that is not known: one of its kind with nearly its name. */
  similar?: string;
  substitute?: Selector;
  /** Why that element shows another value, and not just another name. */
  objection?: string;
}

export const keyOf = ({ text, occurrence }: Use): string => `${occurrence} ${text}`;

/** Shared by the replays of one check, and filled by the first that gets to each selector. */
export class Subjects {
  readonly all = new Map<string, Subject>();
  readonly #remembered: (use: Use) => Promise<Fingerprint | undefined>;

  constructor(remembered: (use: Use) => Promise<Fingerprint | undefined>) {
    this.#remembered = remembered;
  }

  /** With `wordsVary`, as in another language, other words are no other value. */
  async examine(
    seen: Seen,
    found: UiElement | undefined,
    session: Session,
    { signal, wordsVary }: { signal: AbortSignal | undefined; wordsVary: boolean },
  ): Promise<Examination> {
    const { use, bound } = seen;
    const bind = ({ withVars }: Alternative): Selector =>
      session.bindings.bind(withVars, session.vars);
    const read = async (alternatives: Alternative[] = []): Promise<ElementTree> => {
      const css = cssOf([bound, ...alternatives.map(bind)]);
      const refs = found ? [found.ref] : [];
      return new ElementTree(await session.app(signal).snapshot({ css, refs, detail: true }));
    };
    let subject = this.all.get(keyOf(use));
    let tree = await read(subject?.alternatives);
    const own = tree.get(found?.ref);
    // It has left since, or is a hidden field.
    if (found && !own) return { tree, match: 'found', held: subject?.alternatives ?? [] };

    const known = subject ? subject.fingerprint : own ? undefined : await this.#remembered(use);
    const meant = subject
      ? identify(tree, subject, own, subject.alternatives.map(bind))
      : (own ?? proposedFor(tree, bound, known));
    const lost = resolveOne(tree, bound).outcome === 'ambiguous' ? 'ambiguous' : 'missing';
    const match = !own ? lost : own === meant ? 'found' : 'another element';
    const purpose = purposeOf(use.path);
    // A count or a date in the label of a control is the selector's weakness.
    const expected =
      subject && purpose === 'action'
        ? { ...bound, name: undefined, label: undefined, text: undefined }
        : bound;
    // What is cut or quoted must be masked first.
    const masked = (): Snapshot => session.masker.screen(tree.snapshot).tree;
    const shown =
      meant && match === 'missing' && !wordsVary ? new ElementTree(masked()) : undefined;
    const candidate = shown?.get(meant?.ref);
    const objection =
      shown && candidate
        ? valueThatDiffers(shown, candidate, known, { bound: expected, path: use.path })
        : undefined;
    if (!subject) {
      const element = objection ? undefined : meant;
      const alternatives = element ? alternativesFor(tree, element, seen, session) : [];
      subject = {
        ...seen,
        fingerprint: element && fingerprintOf(masked(), element.ref),
        alternatives,
        isReworded: !own && element !== undefined && isReworded(element, bound, known),
      };
      this.all.set(keyOf(use), subject);
      if (cssOf(alternatives.map(bind)).length > 0) tree = await read(alternatives);
    }
    const held = subject.alternatives.filter((one) => meant && findsOnly(tree, bind(one), meant));
    if (match === 'found') return { tree, match, held };
    if (!meant) {
      const near = probablyMeant(tree, bound, false);
      return {
        tree,
        match,
        held,
        similar: near && describeElement(near, session.masker.text),
      };
    }
    const [now] = substitutesFor(tree, meant, { written: bound, purpose });
    return {
      tree,
      match,
      held,
      meant: describeElement(meant, session.masker.text),
      objection,
      substitute: objection ? undefined : (held[0]?.withVars ?? (now && asLiteral(now.selector))),
    };
  }
}

function proposedFor(
  tree: ElementTree,
  bound: Selector,
  fingerprint: Fingerprint | undefined,
): UiElement | undefined {
  const { outcome, candidates } = judgeCandidates(tree, bound, fingerprint);
  return outcome === 'proposed' ? candidates[0]?.element : undefined;
}

function isReworded(element: UiElement, bound: Selector, known: Fingerprint | undefined): boolean {
  const old = known?.screen.elements.find(({ ref }) => ref === known.ref);
  const words = old?.label ?? wordsIn(bound) ?? bound.text;
  return words !== undefined && collapseSpace(words) !== trimmed(element).label;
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
  { use, bound }: Seen,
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

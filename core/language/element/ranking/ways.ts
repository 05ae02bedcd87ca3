// Every selector that finds an element alone. No weight decides which, so the weights can be learned on them.
import type { Conceal } from '../describe.ts';
import type { UiElement } from '../element.ts';
import { appearanceOf, findCounted, findDistinct } from '../match.ts';
import { cssOf, type Selector } from '../selector.ts';
import { ElementTree } from '../tree.ts';
import {
  type Candidate,
  candidate,
  idCandidates,
  kindCandidates,
  labelCandidates,
  labelIsContent,
  nameCandidates,
  namingRole,
  roleCandidates,
  textCandidates,
  valueCandidates,
} from './candidates.ts';
import { type CssCandidate, cssCandidates, htmlIdCandidates } from './css-candidates.ts';
import { captionScopes, containerScopes, containersOf, type Scope } from './scopes.ts';
import { held, leadsNowhere, type Sign, signsOf } from './signs.ts';

export interface RankOptions {
  /** For a check of the element's text, which must find the element when the text is wrong. */
  ignoreOwnText?: boolean;
  /** For a step that acts, which may find its element by `name`. A check keeps to the very words. */
  isForInput?: boolean;
  /** Text that this would change is quoted whole or not at all, as no one would know a piece of it. */
  conceal?: Conceal;
}

export interface Way {
  selector: Selector;
  reason: string;
  signs: Sign[];
}

const CONTAINERS_KEPT = 6;

export function waysToName(
  source: ElementTree,
  target: UiElement,
  options: RankOptions = {},
): Way[] {
  const isOpen = ({ selector }: Candidate): boolean =>
    !cssOf([selector]).some((css) => holdsSecret(css, options));
  const styled = cssCandidates(target).filter(isOpen);
  const anchors = containersOf(source, target).flatMap(({ attributes }) =>
    htmlIdCandidates(attributes),
  );
  const tree = withCssApplied(source, [...styled, ...anchors]);
  const element = tree.get(target.ref) ?? target;
  const isTarget = (match: UiElement): boolean =>
    match === element || appearanceOf(match) === appearanceOf(element);
  const isAlone = (matches: UiElement[]): boolean =>
    matches.length === 1 && matches.every(isTarget);
  const byPosition = (own: Candidate): Candidate[] => {
    const index = findCounted(tree, own.selector).findIndex(isTarget);
    const reason = 'Its position among look-alikes';
    return index < 0 ? [] : [candidate({ ...own.selector, index }, reason, own.seen)];
  };

  const containers = containerScopes(tree, element, options.ignoreOwnText).filter(isOpen);
  const captions = captionScopes(tree, element, mayName(element, options) ? 'name' : 'label');
  const found = [...ownCandidates(tree, element, options), ...styled].flatMap((own) => {
    const matches = findDistinct(tree, own.selector);
    const needsScope = isKindAlone(own);
    const isUnique = isAlone(matches);
    if (isUnique && !saysLittle(own) && !needsScope) return [markHiddenTwin(tree, own)];
    const narrow = (scopes: Scope[], kept: number): Candidate[] =>
      scopes
        .values()
        .map((scope) => combine(own, scope))
        .filter(({ selector }) => isAlone(findDistinct(tree, selector)))
        .take(kept)
        .toArray();
    // The only heading or dialog owes nothing to the words that happen to stand beside it.
    const standsAlone = isUnique && !needsScope && !element.control;
    const narrowed = [
      ...narrow(withoutTwins(tree, containers, matches, isTarget), CONTAINERS_KEPT),
      ...narrow(standsAlone || isTag(own) ? [] : captions, 2),
    ];
    if (needsScope) return narrowed;
    const unscoped = { ...own, seen: [...own.seen, ...held({ onlySoFar: element.control })] };
    return isUnique ? [unscoped, ...narrowed] : [...narrowed, ...byPosition(own)];
  });
  const ways = found.length > 0 ? found : byPosition(candidate({ traits: element.traits }, ''));
  // Where no `name` is on offer the words are wanted as they are, so their change is not held against a label.
  const asOffered = (sign: Sign): Sign =>
    sign === 'label' && !mayName(element, options) ? 'name' : sign;
  return ways.map(({ selector, reason, seen }) => ({
    selector,
    reason,
    signs: [...signsOf(selector).map(asOffered), ...seen, ...doubtsOf(selector, element)],
  }));
}

function ownCandidates(tree: ElementTree, element: UiElement, options: RankOptions): Candidate[] {
  if (element.unlisted) return [];
  const skipLabel = options.ignoreOwnText && labelIsContent(tree, element);
  return [
    ...idCandidates(element),
    ...valueCandidates(element),
    ...(mayName(element, options) && !holdsSecret(element.label, options)
      ? nameCandidates(tree, element)
      : []),
    ...(skipLabel ? [] : labelCandidates(tree, element)).filter(
      ({ selector }) => selector.label !== undefined || !holdsSecret(element.label, options),
    ),
    ...(options.ignoreOwnText ? [] : textCandidates(tree, element)),
    ...roleCandidates(element),
    ...kindCandidates(element),
  ];
}

/** Only on the web, where it was measured. */
function mayName({ attributes }: UiElement, { isForInput = false }: RankOptions): boolean {
  return isForInput && attributes.tag !== undefined;
}

function holdsSecret(text: string | null | undefined, { conceal = String }: RankOptions): boolean {
  return Boolean(text) && conceal(text ?? '') !== text;
}

/** Spares trying the containers that are known to hold a twin too. */
function withoutTwins(
  tree: ElementTree,
  scopes: Scope[],
  matches: UiElement[],
  isTarget: (match: UiElement) => boolean,
): Scope[] {
  if (tree.snapshot.withinByFrame) return scopes;
  const shared = new Set(
    matches.filter((match) => !isTarget(match)).flatMap((twin) => tree.ancestorsOf(twin)),
  );
  return scopes.filter(({ container }) => !container || !shared.has(container));
}

function combine(own: Candidate, scope: Candidate): Candidate {
  return {
    selector: { ...own.selector, ...scope.selector },
    reason: `${own.reason}, ${scope.reason}`,
    seen: [...own.seen, ...scope.seen],
  };
}

function isTag({ selector: { css } }: Candidate): boolean {
  return css === 'a' || css === 'button';
}

function isKindAlone(own: Candidate): boolean {
  return isTag(own) || own.selector.traits !== undefined;
}

/** Unique only until the app shows a second of its kind, so a scope is tried even then. */
function saysLittle({ selector }: Candidate): boolean {
  return selector.role !== undefined && Object.keys(selector).length === 1;
}

function doubtsOf(selector: Selector, element: UiElement): Sign[] {
  const { id, role, name, label, within, near, index } = selector;
  return held({
    repeatedId: id !== undefined && (within ?? near ?? index) !== undefined,
    noRole: !role && (name ?? label) !== undefined && namingRole(element) !== undefined,
    // A link that leads nowhere is a button in all but its markup, and tends to become one.
    idleLink: role === 'link' && leadsNowhere(element.attributes.href ?? '/'),
  });
}

function markHiddenTwin(tree: ElementTree, own: Candidate): Candidate {
  const { id, name, label = name } = own.selector;
  const hasTwin = tree.snapshot.hidden?.some((twin) =>
    id === undefined ? twin.label === label : twin.identifier === id,
  );
  if (!hasTwin) return own;
  const reason = `${own.reason}; a hidden element has it too`;
  return candidate(own.selector, reason, [
    ...own.seen,
    id === undefined ? 'hiddenTwin' : 'sharedId',
  ]);
}

function withCssApplied(tree: ElementTree, candidates: CssCandidate[]): ElementTree {
  if (candidates.length === 0) return tree;
  const cssIn = (some: CssCandidate[]): string[] => some.flatMap((one) => one.selector.css ?? []);
  const elements = tree.elements.map((element) => {
    const fitsCss = cssIn(candidates.filter(({ fits }) => fits(element.attributes)));
    return fitsCss.length > 0 ? { ...element, fitsCss } : element;
  });
  return new ElementTree({ ...tree.snapshot, elements, css: cssIn(candidates) });
}

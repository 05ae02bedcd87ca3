import {
  type Candidate,
  COST,
  type Grade,
  idCandidates,
  isShortName,
  kindCandidates,
  labelCandidates,
  labelIsContent,
  moderate,
  roleCandidates,
  textCandidates,
  valueCandidates,
} from './candidates.ts';
import { type CssCandidate, cssCandidates } from './css-candidates.ts';
import { type Conceal, kindOf } from '../describe.ts';
import { collapseSpace, type UiElement } from '../element.ts';
import { appearanceOf, findCounted, findDistinct } from '../match.ts';
import type { Selector } from '../selector.ts';
import { ElementTree } from '../tree.ts';
import { holdsFigures } from './volatility.ts';

export interface RankedSelector {
  selector: Selector;
  grade: Grade;
  reason: string;
}

export interface RankOptions {
  /** For a check of the element's text, which must find the element when the text is wrong. */
  ignoreOwnText?: boolean;
  /** Text that this would change is quoted whole or not at all, as no one would know a piece of it. */
  conceal?: Conceal;
}

const ANCESTORS_TRIED = 6;
const CAPTIONS_TRIED = 4;
const CONTAINERS_KEPT = 2;
const GRADES: Grade[] = ['stable', 'moderate', 'fragile'];

/**
 * The selectors that resolve to this element alone, best first. Those with `css` are judged on
 * stored attributes, so a live page has the last word on them.
 */
export function rankSelectors(
  source: ElementTree,
  target: UiElement,
  options: RankOptions = {},
): RankedSelector[] {
  const styled = cssCandidates(target).filter(
    ({ selector }) => !holdsSecret(selector.css, options),
  );
  const tree = withCssApplied(source, styled);
  const element = tree.get(target.ref) ?? target;
  const isTarget = (match: UiElement): boolean =>
    match === element || appearanceOf(match) === appearanceOf(element);
  const isUnique = ({ selector }: Candidate): boolean => {
    const matches = findDistinct(tree, selector);
    return matches.length === 1 && matches.every(isTarget);
  };

  const containers = containerScopes(tree, element, options);
  const captions = captionsOf(tree, element).map((label, order) =>
    moderate({ near: { label } }, COST.near + COST.label / 4 + order, 'beside its caption'),
  );
  const ranked = [...ownCandidates(tree, element, options), ...styled].flatMap((own) => {
    const needsScope = own.selector.traits !== undefined;
    if (isUnique(own) && !isRoleAlone(own) && !needsScope) return [markHiddenTwin(tree, own)];
    const narrow = (by: Candidate[], kept: number): Candidate[] =>
      by
        .values()
        .map((scope) => combine(own, scope))
        .filter(isUnique)
        .take(kept)
        .toArray();
    // The only heading or dialog owes nothing to the words that happen to stand beside it.
    const standsAlone = isUnique(own) && isRoleAlone(own) && !element.control;
    const narrowed = [
      ...narrow(containers, CONTAINERS_KEPT),
      ...narrow(standsAlone ? [] : captions, 1),
    ];
    if (needsScope) return narrowed;
    if (isUnique(own)) return [own, ...narrowed];
    const index = findCounted(tree, own.selector).findIndex(isTarget);
    return index < 0 ? narrowed : [...narrowed, byPosition(own, index)];
  });
  const sorted = ranked.sort((a, b) => a.cost - b.cost);
  const bestByPosition = sorted.find(({ selector }) => selector.index !== undefined);
  const kept = sorted.filter((one) => one.selector.index === undefined || one === bestByPosition);
  return (kept.length > 0 ? kept : lastResort(tree, element, isTarget)).map(
    ({ selector, grade, reason }) => ({ selector, grade, reason }),
  );
}

/** A test id for the app's developers to add. */
export function suggestIdentifier(tree: ElementTree, element: UiElement): string {
  const scope = tree.ancestorsOf(element).find(({ identifier }) => identifier)?.identifier;
  const { name, tag } = element.attributes;
  const classes = tag && element.attributes.class;
  const words = (element.label ?? name ?? classes ?? '').toLowerCase().match(/\p{L}+/gu) ?? [];
  return [scope, words.slice(0, 3).join('-') || kindOf(element)].filter(Boolean).join('.');
}

function ownCandidates(tree: ElementTree, element: UiElement, options: RankOptions): Candidate[] {
  if (element.unlisted) return [];
  const skipLabel = options.ignoreOwnText && labelIsContent(tree, element);
  return [
    ...idCandidates(element),
    ...valueCandidates(element),
    ...(skipLabel ? [] : labelCandidates(tree, element)).filter(
      ({ selector }) => selector.labelMatches === undefined || !holdsSecret(element.label, options),
    ),
    ...(options.ignoreOwnText ? [] : textCandidates(tree, element)),
    ...roleCandidates(element),
    ...kindCandidates(element),
  ];
}

function holdsSecret(text: string | null | undefined, { conceal = String }: RankOptions): boolean {
  return Boolean(text) && conceal(text ?? '') !== text;
}

/** The `within` clauses that could tell the element from its twins, best first. */
function containerScopes(tree: ElementTree, element: UiElement, options: RankOptions): Candidate[] {
  const ownText = tree.visibleText(element);
  const quotesOwnText = ({ selector: { text, label } }: Candidate): boolean =>
    ownText !== '' && [text, label].some((name) => name?.includes(ownText));
  const containers = tree
    .ancestorsOf(element)
    .filter((above) => !above.unlisted)
    .slice(0, ANCESTORS_TRIED)
    .flatMap((above, distance) =>
      [
        ...idCandidates(above),
        ...textCandidates(tree, above).filter(({ selector }) => selector.text !== ownText),
        // A container's label is mostly just all of its text, which `text` names more briefly.
        ...labelCandidates(tree, above)
          .filter(({ selector }) => selector.label !== undefined)
          .map((one) => ({ ...one, cost: one.cost + (labelIsContent(tree, above) ? 60 : 0) })),
        ...roleCandidates(above).filter(
          ({ selector }) => findDistinct(tree, selector).length === 1,
        ),
      ]
        .filter((anchor) => !(options.ignoreOwnText && quotesOwnText(anchor)))
        .map((anchor) => ({
          ...anchor,
          selector: { within: anchor.selector },
          cost: COST.within + anchor.cost / 4 + distance * 2 + fragility(anchor),
          reason: `inside its ${kindOf(above)}`,
        })),
    );
  return containers.sort((a, b) => a.cost - b.cost);
}

/** An anchor that will not last is no better for being only an anchor. */
function fragility({ cost }: Candidate): number {
  return cost >= COST.longLabel ? cost * 0.75 : 0;
}

function captionsOf(tree: ElementTree, element: UiElement): string[] {
  const closeness = tree.closenessTo([element]);
  // On a device, a control's description is often that of an icon inside it.
  const isNamedBelow = tree.snapshot.withinByFrame && element.label === null;
  const related = new Set([
    ...tree.ancestorsOf(element),
    ...(isNamedBelow ? [] : tree.descendantsOf(element)),
    element,
  ]);
  const place = tree.elements.indexOf(element);
  return (
    tree.elements
      .map((other, at) => ({ other, label: collapseSpace(other.label ?? ''), apart: at - place }))
      .filter(
        ({ other, label }) =>
          !other.accepts && other.role !== 'button' && !other.unlisted && isShortName(label),
      )
      .filter(({ other, label }) => !related.has(other) && !holdsFigures(label))
      // A table's label is all of its data.
      .filter(({ other }) => !/[\n\t]/.test(other.label ?? ''))
      .sort(
        (a, b) =>
          (closeness.get(b.other) ?? 0) - (closeness.get(a.other) ?? 0) ||
          Number(a.other.control) - Number(b.other.control) ||
          Math.abs(a.apart + 0.5) - Math.abs(b.apart + 0.5),
      )
      .slice(0, CAPTIONS_TRIED)
      .map(({ label }) => label)
  );
}

function combine(own: Candidate, scope: Candidate): Candidate {
  return {
    selector: { ...own.selector, ...scope.selector },
    // A role says too little alone, but enough once a scope says where.
    cost: own.cost + scope.cost - (isRoleAlone(own) ? COST.scopedRoleRebate : 0),
    grade: GRADES.findLast((grade) => grade === own.grade || grade === scope.grade) ?? own.grade,
    reason: `${own.reason}, ${scope.reason}`,
  };
}

/** Unique only until the app shows a second of its kind, so a scope is tried even then. */
function isRoleAlone({ selector }: Candidate): boolean {
  return selector.role !== undefined && Object.keys(selector).length === 1;
}

function byPosition(own: Candidate, index: number): Candidate {
  return {
    selector: { ...own.selector, index },
    cost: COST.position + own.cost,
    grade: 'fragile',
    reason: 'Its position among look-alikes',
  };
}

function markHiddenTwin(tree: ElementTree, candidate: Candidate): Candidate {
  const { id, label } = candidate.selector;
  const hasTwin = tree.snapshot.hidden?.some((twin) =>
    id === undefined ? twin.label === label : twin.identifier === id,
  );
  if (!hasTwin) return candidate;
  return {
    ...candidate,
    cost: candidate.cost + COST.hiddenTwin,
    reason: `${candidate.reason}; a hidden element has it too`,
  };
}

function lastResort(
  tree: ElementTree,
  element: UiElement,
  isTarget: (match: UiElement) => boolean,
): Candidate[] {
  const selector = { traits: element.traits };
  const index = findCounted(tree, selector).findIndex(isTarget);
  return index < 0 ? [] : [byPosition(moderate(selector, 0, ''), index)];
}

function withCssApplied(tree: ElementTree, candidates: CssCandidate[]): ElementTree {
  if (candidates.length === 0) return tree;
  const cssOf = (fitting: CssCandidate[]): string[] => fitting.flatMap((c) => c.selector.css ?? []);
  const elements = tree.elements.map((element) => {
    const fitsCss = cssOf(candidates.filter(({ fits }) => fits(element)));
    return fitsCss.length > 0 ? { ...element, fitsCss } : element;
  });
  return new ElementTree({ ...tree.snapshot, elements, css: cssOf(candidates) });
}

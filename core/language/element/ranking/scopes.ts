// What tells an element from its twins: a container, or a caption beside it.
import { kindOf } from '../describe.ts';
import { collapseSpace, type UiElement } from '../element.ts';
import { findDistinct } from '../match.ts';
import type { ElementTree } from '../tree.ts';
import {
  type Candidate,
  candidate,
  idCandidates,
  isShortName,
  labelCandidates,
  roleCandidates,
  textCandidates,
} from './candidates.ts';
import { htmlIdCandidates } from './css-candidates.ts';
import { held } from './signs.ts';
import { holdsFigures, tellsAge } from './volatility.ts';

export interface Scope extends Candidate {
  container?: UiElement;
}

const ANCESTORS_TRIED = 6;
const CAPTIONS_TRIED = 4;

/** Nearest first. */
export function containersOf(tree: ElementTree, element: UiElement): UiElement[] {
  return tree
    .ancestorsOf(element)
    .filter((above) => !above.unlisted)
    .slice(0, ANCESTORS_TRIED);
}

export function containerScopes(
  tree: ElementTree,
  element: UiElement,
  ignoreOwnText = false,
): Scope[] {
  const ownText = tree.visibleText(element);
  const quotesOwnText = ({ selector: { text, label } }: Candidate): boolean =>
    ownText !== '' && [text, label].some((name) => name?.includes(ownText));
  return containersOf(tree, element).flatMap((container, distance) =>
    [
      ...idCandidates(container),
      ...textCandidates(tree, container).filter(({ selector }) => selector.text !== ownText),
      ...labelCandidates(tree, container).filter(isOwnLabel),
      ...roleCandidates(container).filter(
        ({ selector }) => findDistinct(tree, selector).length === 1,
      ),
      ...htmlIdCandidates(container.attributes),
    ]
      .filter(({ seen }) => !seen.includes('age'))
      .filter((anchor) => !(ignoreOwnText && quotesOwnText(anchor)))
      .map(({ selector, seen }) => ({
        container,
        selector: { within: selector },
        reason: `inside its ${kindOf(container)}`,
        seen: [
          ...seen.filter((sign) => sign !== 'unseenLabel'),
          ...held({
            farScope: distance > 1,
            otherRowText:
              selector.text !== undefined &&
              /^(list|table|grid|tree|rowgroup)$/.test(selector.role ?? ''),
          }),
        ],
      })),
  );
}

/** A container with no name has all that it holds for a label, which nobody would call it by. */
function isOwnLabel({ selector: { label }, seen }: Candidate): boolean {
  return label !== undefined && (isShortName(label) || !seen.includes('joinedLabel'));
}

export function captionScopes(
  tree: ElementTree,
  element: UiElement,
  key: 'name' | 'label',
): Scope[] {
  const all = captionsOf(tree, element);
  const counts = Map.groupBy(all, (label) => label);
  const nearest = all.slice(0, CAPTIONS_TRIED);
  // What stands beside each of the twins tells none of them apart.
  const single = all.filter((label) => counts.get(label)?.length === 1).slice(0, CAPTIONS_TRIED);
  return [...new Set([...nearest, ...single])].map((label, order) =>
    candidate(
      { near: { [key]: label } },
      'beside its caption',
      held({ farScope: order > 0, distantCaption: !nearest.includes(label) }),
    ),
  );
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
      .filter(({ other, label }) => !related.has(other) && !holdsFigures(label) && !tellsAge(label))
      // A table's label is all of its data.
      .filter(({ other }) => !/[\n\t]/.test(other.label ?? ''))
      .sort(
        (a, b) =>
          (closeness.get(b.other) ?? 0) - (closeness.get(a.other) ?? 0) ||
          Number(a.other.control) - Number(b.other.control) ||
          Math.abs(a.apart + 0.5) - Math.abs(b.apart + 0.5),
      )
      .map(({ label }) => label)
  );
}

// The inspector's answers for a stored screen, which needs no app.
import type { UiElement } from '../../core/element/element.ts';
import { UserError } from '../../core/element/errors.ts';
import { findAll } from '../../core/element/match.ts';
import { rankSelectors, suggestIdentifier } from '../../core/element/rank.ts';
import { cssOf } from '../../core/element/selector.ts';
import type { ElementTree } from '../../core/element/tree.ts';
import { parseSelector } from '../../core/scenario/typed-selector.ts';
import { tokensOf } from '../../core/steps/tokens.ts';
import type { ElementDetails } from '../../core/studio/contract/inspection.ts';

export function detailsIn(tree: ElementTree, element: UiElement): ElementDetails {
  const selectors = rankSelectors(tree, element);
  const isStable = selectors.some(({ grade }) => grade === 'stable');
  return {
    element,
    selectors,
    suggestedId: isStable ? null : suggestIdentifier(tree, element),
    tap: null,
    offers: [],
  };
}

export async function findIn(tree: ElementTree, typed: string): Promise<UiElement[]> {
  const selector = parseSelector(typed);
  if (cssOf([selector]).length > 0)
    throw new UserError('`css` needs the live page. A stored screen has only its elements.');
  if (tokensOf(selector).length > 0)
    throw new UserError('A stored screen has no variables. Type the value in its place.');
  return findAll(tree, selector);
}

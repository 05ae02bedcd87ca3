// The inspector's answers for a stored screen, which needs no app.
import type { UiElement } from '../../core/language/element/element.ts';
import { UserError } from '../../core/base/errors.ts';
import { findAll } from '../../core/language/element/match.ts';
import { rankSelectors, suggestIdentifier } from '../../core/language/element/ranking/rank.ts';
import { cssOf } from '../../core/language/element/selector.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';
import { parseSelector } from '../../core/language/scenario/editing/typed-selector.ts';
import { tokensOf } from '../../core/language/steps/schema/tokens.ts';
import type { ElementDetails } from '../../core/features/record/studio/inspection.ts';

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

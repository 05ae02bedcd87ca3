import type { UiElement } from '../../core/language/element/element.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';

export function idMarks({ elements }: ElementTree): Record<'missing' | 'duplicate', UiElement[]> {
  const byId = Map.groupBy(elements, ({ identifier }) => identifier);
  return {
    missing: byId.get(null)?.filter(({ control }) => control) ?? [],
    duplicate: [...byId].flatMap(([id, twins]) => (id !== null && twins.length > 1 ? twins : [])),
  };
}

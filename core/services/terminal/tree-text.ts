import { describeElement, quote } from '../../language/element/describe.ts';
import { holdsCredential } from '../../language/element/credential.ts';
import type { UiElement } from '../../language/element/element.ts';

export function treeText(elements: UiElement[]): string {
  const depths = new Map<string | null, number>();
  const lines = elements.map((element) => {
    const depth = (depths.get(element.parent) ?? -1) + 1;
    depths.set(element.ref, depth);
    return '  '.repeat(depth) + lineOf(element);
  });
  return lines.join('\n') || 'The screen has no elements.';
}

function lineOf(element: UiElement): string {
  const { value, label, traits, frame } = element;
  return [
    describeElement(element),
    value && value !== label && !holdsCredential(element) && `= ${quote(value)}`,
    traits.includes('notEnabled') && 'disabled',
    traits.includes('selected') && 'selected',
    ` [${frame.map(Math.round).join(', ')}]`,
  ]
    .filter(Boolean)
    .join(' ');
}

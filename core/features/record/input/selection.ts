import type { UiElement } from '../../../language/element/element.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { occurrences } from '../../../language/element/place.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';

const LONGEST_QUOTE = 80;

/** The step that selects what the field has selected, or puts the caret where it has it. */
export function selectingStep(
  field: UiElement,
  sel: Selector,
  secrets: SecretStore,
): Step | undefined {
  if (!field.detail?.selection) return undefined;
  const { from, to, within } = field.detail.selection;
  const text = within.slice(from, to);
  const isQuotable =
    text !== '' &&
    text.length <= LONGEST_QUOTE &&
    !secrets.hides(field) &&
    secrets.conceal(within) === within;
  if (!isQuotable) return { selectText: { in: sel, range: [from, to] } };
  const starts = occurrences(within, text);
  return {
    selectText: {
      in: sel,
      text: secrets.phrase(text),
      ...(starts.length > 1 && { index: starts.indexOf(from) }),
    },
  };
}

export function hasSelection(field: UiElement | undefined): boolean {
  const { from = 0, to = 0 } = field?.detail?.selection ?? {};
  return from < to;
}

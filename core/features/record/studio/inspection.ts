import type { UiElement } from '../../../language/element/element.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import type { Offer } from '../offers.ts';
import type { ListOption } from '../../../language/steps/app.ts';

export type { Offer };

export interface ElementDetails {
  element: UiElement;
  /** Best first. Each finds this element alone. */
  selectors: RankedSelector[];
  /** An id for the app's developers to add, when no selector is stable. */
  suggestedId: string | null;
  /** Whether a tap would land, and if not, why. Null on a frozen screen. */
  tap: { lands: boolean; explanation: string } | null;
  /** In each group the likeliest comes first. */
  offers: Offer[];
}

/** A `<select>`, or a date, time or colour field, was pressed. A headless page cannot paint its picker, so the Studio does. */
export type OpenPicker =
  | { kind: 'list'; element: UiElement; multiple: boolean; options: ListOption[] }
  | { kind: 'value'; element: UiElement; limits: { min?: string; max?: string; step?: string } };

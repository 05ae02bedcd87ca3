import type { UiElement } from '../../../language/element/element.ts';

export interface Candidate {
  element: UiElement;
  /** From 0 to 1. */
  score: number;
  /** The element of the passing screen that it is, if that is not the target. */
  was?: UiElement;
}

export interface Judgement {
  outcome: 'proposed' | 'declined';
  reason: string;
  /** Best first. With `proposed`, the first is the one. */
  candidates: Candidate[];
}

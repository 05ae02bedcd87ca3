import type { UiElement } from '../../element/element.ts';
import type { Fingerprint } from '../../element/fingerprint.ts';
import { nearestElements } from '../../element/nearest.ts';
import type { Selector } from '../../element/selector.ts';
import type { ElementTree } from '../../element/tree.ts';

export interface Judgement {
  outcome: 'proposed' | 'declined';
  reason: string;
  /** Best first. With `proposed`, the first is the one. */
  candidates: { element: UiElement; score: number }[];
}

export function judgeCandidates(
  tree: ElementTree,
  selector: Selector,
  _fingerprint: Fingerprint | undefined,
): Judgement {
  const candidates = nearestElements(tree, selector).map((element) => ({ element, score: 0 }));
  return { outcome: 'declined', reason: 'None is close enough.', candidates };
}

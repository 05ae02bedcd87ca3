import type { Sign } from './signs.ts';
import { WEIGHTS } from './weights.ts';

export type Weights = Partial<Record<Sign, number>>;

/**
 * What two still pages cannot show, in the weights' unit: that a value differs from run to run,
 * that a selector does not read as what the person did, and that a test id is a team's promise.
 */
const UNMEASURED: Weights = {
  testId: -4,
  anchorTestId: -0.6,
  partOfId: 0.6,
  value: -1,

  age: 9,
  generatedId: 4,
  generatedName: 4,
  recordKey: 2,
  figure: 1,
  shortcut: 2,
  onlySoFar: 1.5,
  hiddenTwin: 0.5,
  sharedId: 4,
  repeatedId: 3.3,
  numbered: 1.5,

  structure: 6,
  position: 4,
  styleClass: 3,
  otherAttribute: 2.2,
  kindAlone: 1,
  class: 0.8,
  dataAttribute: 0.8,
  wordAttribute: 0.8,
  href: 1,
  nameAttribute: 0.6,
  htmlId: 0.6,
  pattern: 0.6,
  noRole: 0.6,
  joinedLabel: 0.6,
  trait: 0.8,
  path: 0.3,
  within: 0.5,
  near: 0.7,
  text: 0.3,
  laterText: 0.5,
  otherRowText: 0.6,
};

/** Of two selectors, the one with less is likelier to outlast a release. The unit is log odds. */
export function riskOf(signs: Sign[], weights: Weights = WEIGHTS): number {
  return signs.reduce((sum, sign) => sum + (weights[sign] ?? 0) + (UNMEASURED[sign] ?? 0), 0);
}

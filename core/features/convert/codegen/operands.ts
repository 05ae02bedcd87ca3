// What the arguments of steps and checks come to, whichever framework spells them.
import { DIRECTIONS } from '../../../language/steps/actions/scroll.ts';
import type { Comparison } from '../../../language/steps/assertions/compare.ts';
import type { Step } from '../../../language/steps/step.ts';
import { fixed } from './language.ts';

export type Bound = { equals?: number; atLeast?: number; atMost?: number };
export type Stroke = NonNullable<Step['drag']>;

export function operatorOf({ equals, contains, matches }: Comparison): [keyof Comparison, string] {
  if (equals !== undefined) return ['equals', equals];
  return contains === undefined ? ['matches', matches ?? ''] : ['contains', contains];
}

export function boundOf({ equals, atLeast, atMost }: Bound): ['==' | '>=' | '<=', number] {
  if (equals !== undefined) return ['==', equals];
  return atLeast === undefined ? ['<=', atMost ?? 0] : ['>=', atLeast];
}

/** Across and down, as shares of the screen. */
export function offsetOf({ direction, amount = 0.125 }: Stroke): number[] {
  return DIRECTIONS[direction].map((sign) => sign * fixed(amount));
}

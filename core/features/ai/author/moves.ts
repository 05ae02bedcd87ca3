// All that a model can ask for. No field can hold a selector, an address, a point or code.
import { z } from 'zod';
import type { Selector } from '../../../language/element/selector.ts';
import type { Assertion } from '../../../language/steps/assertion.ts';
import type { Step } from '../../../language/steps/step.ts';

export const KEYS = ['Enter', 'Escape', 'Tab', 'Backspace', 'ArrowDown', 'ArrowUp'];
// prettier-ignore
const VERBS = [
  'tap', 'tapAndConfirm', 'doubleTap', 'longPress', 'hover', 'fill', 'fillSecret', 'select', 'press',
  'scrollDown', 'scrollUp', 'back', 'wait',
] as const;
const KINDS = [
  'exists',
  'absent',
  'text',
  'contains',
  'value',
  'enabled',
  'disabled',
  'selected',
] as const;

export const ref = z.string().regex(/^e\d+$/);
const text = z.string().max(2000);

const act = z.strictObject({
  move: z.literal('act'),
  verb: z.enum(VERBS),
  ref: ref.nullable(),
  text: text.nullable(),
});
export const check = z.strictObject({
  move: z.literal('check'),
  kind: z.enum(KINDS),
  ref,
  text: text.nullable(),
});

export const turn = z.strictObject({
  moves: z
    .array(
      z.union([
        act,
        check,
        z.strictObject({ move: z.literal('look') }),
        z.strictObject({ move: z.literal('ask'), question: text, ref: ref.nullable() }),
        z.strictObject({ move: z.literal('done'), reason: text }),
        z.strictObject({ move: z.literal('blocked'), reason: text, expected: text, seen: text }),
      ]),
    )
    .min(1)
    .max(8),
});

export type Move = z.output<typeof turn>['moves'][number];
export type Act = z.output<typeof act>;
export type Check = z.output<typeof check>;

/** For the verbs that take an element. `text` is as a scenario spells it. */
export function stepFor(
  verb: Exclude<Act['verb'], 'back' | 'wait'>,
  sel: Selector,
  text: string,
): Step {
  switch (verb) {
    case 'tapAndConfirm':
      return { tap: sel, dialog: { accept: true } };
    case 'longPress':
      return { longPress: { sel, duration: 1 } };
    case 'fill':
    case 'fillSecret':
      return { fill: { into: sel, text } };
    case 'select':
      return { selectOption: { sel, label: text } };
    case 'press':
      return { press: { keys: text, on: sel } };
    case 'scrollDown':
    case 'scrollUp':
      return { swipe: { on: sel, direction: verb === 'scrollUp' ? 'down' : 'up', amount: 0.5 } };
    default:
      return { [verb]: sel };
  }
}

export function assertionFor(kind: Check['kind'], sel: Selector, literal: string): Assertion {
  if (kind === 'absent') return { exists: { ...sel, negate: true } };
  if (kind === 'contains') return { text: { sel, contains: literal } };
  return { [kind]: kind === 'text' || kind === 'value' ? { sel, equals: literal } : sel };
}

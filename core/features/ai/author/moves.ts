// All that a model can ask for. No field can hold a selector, an address, a point or code.
import { z } from 'zod';
import type { Selector } from '../../../language/element/selector.ts';
import type { Step } from '../../../language/steps/step.ts';
import { VERBS } from '../../../language/steps/short-forms.ts';

export const KEYS = ['Enter', 'Escape', 'Tab', 'Backspace', 'ArrowDown', 'ArrowUp'];
/** The steps that are open to models, and a few variations on them. */
const ACTS = new Map<string, { note?: string; step?(sel: Selector, text: string): Step }>([
  ...VERBS.flatMap(({ forModels, verb, step }) =>
    forModels ? [[forModels.verb ?? verb, { note: forModels.note, step }] as const] : [],
  ),
  [
    'tapAndConfirm',
    {
      note: "accepts the browser's confirm dialog",
      step: (tap) => ({ tap, dialog: { accept: true } }),
    },
  ],
  [
    'fillSecret',
    {
      note: '"text" is one of the names in "secrets"',
      step: (into, text) => ({ fill: { into, text } }),
    },
  ],
  [
    'scrollDown',
    { note: 'from that ref', step: (on) => ({ swipe: { on, direction: 'up', amount: 0.5 } }) },
  ],
  ['scrollUp', { step: (on) => ({ swipe: { on, direction: 'down', amount: 0.5 } }) }],
  // It is never written into the scenario, so it has no step.
  ['wait', { note: 'until the screen changes' }],
]);

export const ACTS_HELP = [...ACTS]
  .map(([verb, { note }]) => (note ? `${verb} (${note})` : verb))
  .join(', ');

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
  verb: z.enum([...ACTS.keys()]),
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

/** `text` is as a scenario spells it. */
export function stepFor(verb: string, sel: Selector, text: string): Step {
  return ACTS.get(verb)?.step?.(sel, text) ?? {};
}

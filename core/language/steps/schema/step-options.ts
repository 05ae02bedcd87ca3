// The keys that may stand beside a step's action.
import { z } from 'zod';
import {
  fields,
  filledText,
  flag,
  mapOf,
  oneOf,
  oneOrMore,
  regex,
  seconds,
  text,
} from './fields.ts';
import { selector } from './selector-schema.ts';

// prettier-ignore
const CAPTURE_KINDS = [
  'screenshot', 'elements', 'actionLog', 'network', 'rawTree', 'video', 'deviceLog', 'appTrace',
];
const CAPTURE_MODIFIERS = ['before', 'after', 'around', 'onError'];

export const captureTokens = oneOrMore(
  text.regex(
    new RegExp(`^(${CAPTURE_KINDS.join('|')})(\\.(${CAPTURE_MODIFIERS.join('|')}))?$`),
    `takes ${CAPTURE_KINDS.join(', ')}, each alone or with .${CAPTURE_MODIFIERS.join(', .')}`,
  ),
);

export const stepOptions = z.object({
  name: filledText
    .refine((name) => !/[/\\]|^\.\.?$/.test(name), 'must not hold / or \\, or be . or ..')
    .optional()
    .describe('Names the step in reports, and its folder of evidence.'),
  target: filledText
    .optional()
    .describe("Which of the scenario's `targets` does it, and the steps inside it."),
  timeout: seconds.optional().describe('Seconds that it may wait, in place of `run.timeout`.'),
  force: flag
    .optional()
    .describe(
      'Acts even on an element that is disabled or covered, and never aims again at one that slides away.',
    ),
  dialog: fields(
    { accept: flag, text: text.optional(), messageMatches: regex.optional() },
    { example: '{ accept: true }' },
  )
    .optional()
    .describe(
      '`{ accept, text, messageMatches }` answers the JavaScript dialog that the action opens, and fails if none does. Any other dialog is [dismissed, and may fail the scenario](waiting.md#unexpected-dialogs).',
    ),
  extract: mapOf(
    fields({ sel: selector, prop: oneOf(['value', 'label', 'identifier', 'text']).optional() }),
  )
    .optional()
    .describe(
      "`{ <var>: { sel, prop } }` stores an element's `value` (the default), `label`, `identifier` or `text` after the action.",
    ),
  capture: captureTokens
    .optional()
    .describe('More evidence to keep, such as `[video, screenshot.after]`.'),
  from: text.optional().describe('The words that the step came from.'),
});

export type StepOptions = z.output<typeof stepOptions>;

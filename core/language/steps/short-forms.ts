// Steps and assertions in a few words, as coding agents and models ask for them.
import type { Selector } from '../element/selector.ts';
import type { Assertion, AssertionKind } from './assertion.ts';
import type { ShortForm, StepDefinition } from './definition.ts';
import { type Step, STEPS } from './step.ts';

export interface Verb extends ShortForm {
  verb: string;
  step: (sel: Selector | undefined, text: string) => Step;
}

export const VERBS: Verb[] = Object.entries<StepDefinition>(STEPS).flatMap(([action, { short }]) =>
  short
    ? { verb: action, ...short, step: (sel, text) => ({ [action]: short.args(sel, text) }) }
    : [],
);

const ON_ELEMENT = [
  'exists',
  'visible',
  'enabled',
  'disabled',
  'selected',
] satisfies AssertionKind[];
const EQUALITIES = ['text', 'value', 'count'] satisfies AssertionKind[];

export const TEXT_CONDITIONS: string[] = [...EQUALITIES, 'contains'];
export const CONDITIONS: string[] = [...ON_ELEMENT, 'gone', ...TEXT_CONDITIONS];

export function assertionFor(condition: string, sel: Selector, text: string): Assertion {
  if (condition === 'gone') return { exists: { ...sel, negate: true } };
  if (condition === 'contains') return { text: { sel, contains: text } };
  return { [condition]: TEXT_CONDITIONS.includes(condition) ? { sel, equals: text } : sel };
}

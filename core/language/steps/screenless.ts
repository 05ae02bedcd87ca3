import { openAssertion, type Assertion, type AssertionKind } from './assertion.ts';
import { isMap } from './schema/fields.ts';
import { openStep, type Action, type Step } from './step.ts';

const API_ACTIONS: Action[] = ['http', 'publish', 'negative', 'replay', 'tool'];
const API_KINDS: AssertionKind[] = ['message', 'contract', 'drift'];
// prettier-ignore
const ACTIONS: Action[] = [...API_ACTIONS, 'email', 'parseJson', 'totp', 'generate', 'sleep', 'manual', 'use', 'group'];
// prettier-ignore
const KINDS: AssertionKind[] = [...API_KINDS, 'request', 'requestSequence', 'event', 'responseSchema', 'compare'];

/** Those of an `assert`, a `wait` or an `if`. */
export function assertionsOf({ assert = [], wait, if: branch }: Step): Assertion[] {
  const awaited = isMap(wait?.until) && !('gone' in wait.until) ? [wait.until] : [];
  return [...assert, ...awaited, ...(branch ? [branch.condition] : [])];
}

export function needsScreen(step: Step): boolean {
  const kinds = assertionsOf(step).map((entry) => openAssertion(entry).kind);
  if (step.extract) return true;
  return kinds.length > 0
    ? kinds.some((kind) => !KINDS.includes(kind))
    : !ACTIONS.includes(openStep(step).action);
}

export function usesApi(step: Step): boolean {
  return (
    API_ACTIONS.includes(openStep(step).action) ||
    assertionsOf(step).some((entry) => API_KINDS.includes(openAssertion(entry).kind))
  );
}

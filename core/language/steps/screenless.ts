import { openAssertion, type Assertion } from './assertion.ts';
import { isMap } from './schema/fields.ts';
import { openStep, type Step } from './step.ts';
import type { AssertionDefinition, StepDefinition } from './definition.ts';

/** Those of an `assert`, a `wait` or an `if`. */
export function assertionsOf({ assert = [], wait, if: branch }: Step): Assertion[] {
  const awaited = isMap(wait?.until) && !('gone' in wait.until) ? [wait.until] : [];
  return [...assert, ...awaited, ...(branch ? [branch.condition] : [])];
}

export function needsScreen(step: Step): boolean {
  const checks = assertionsOf(step).map(openAssertion);
  const parts = checks.length > 0 ? checks : [openStep(step)];
  return step.extract !== undefined || parts.some(({ definition }) => !definition.isScreenless);
}

/** The session's add-ons that carry out the step, or its assertions. */
export function addOnsOf(step: Step): string[] {
  return partsOf(step).flatMap(({ definition }) => definition.addOn ?? []);
}

export function schemaFilesOf(step: Step): string[] {
  return partsOf(step).flatMap(({ args, definition }) => definition.schemaFiles?.(args) ?? []);
}

function partsOf(
  step: Step,
): { args: unknown; definition: StepDefinition | AssertionDefinition }[] {
  return [openStep(step), ...assertionsOf(step).map(openAssertion)];
}

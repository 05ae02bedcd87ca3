import { openAssertion, type Assertion } from './assertion.ts';
import { type Exchange, fitsExchange } from './requests.ts';
import { isMap } from './schema/fields.ts';
import { tokensOf } from './schema/tokens.ts';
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

/** Tells, of each request in turn, whether a step will judge the body of its response. */
export function bodiesJudgedBy(steps: Step[]): (exchange: Exchange) => boolean {
  const wanted = new Set(
    steps.flatMap(partsOf).flatMap(({ args, definition }) => definition.readsBodies?.(args) ?? []),
  );
  return (exchange) =>
    [...wanted].filter((one) => {
      // What a token stands for is not known yet.
      if (tokensOf(one.matcher).length > 0) return true;
      return fitsExchange(one.matcher, exchange) && (!one.isFirstOnly || wanted.delete(one));
    }).length > 0;
}

function partsOf(
  step: Step,
): { args: unknown; definition: StepDefinition | AssertionDefinition }[] {
  return [openStep(step), ...assertionsOf(step).map(openAssertion)];
}

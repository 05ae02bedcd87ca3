import { UserError } from '../../base/errors.ts';
import { refusalOf } from '../../language/scenario/fill.ts';
import { step as stepSchema, type Step } from '../../language/steps/step.ts';
import type { Bindings, Vars } from './bindings.ts';

/** The step with its tokens replaced, and its values checked again. */
export function bindStep(written: Step, bindings: Bindings, vars?: Vars): Step {
  const result = stepSchema.safeParse(bindings.bind(written, vars));
  if (result.success) return result.data;
  throw new UserError(refusalOf(result.error));
}

/** An undo is bound only once its step has saved its variables. */
export function withoutUndo(step: Step): Step {
  if (step.http) return { ...step, http: { ...step.http, undo: undefined } };
  return step.negative ? { ...step, negative: { ...step.negative, undo: undefined } } : step;
}

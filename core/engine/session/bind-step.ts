import { UserError } from '../../base/errors.ts';
import { refusalOf } from '../../language/scenario/fill.ts';
import { openStep, step as stepSchema, type Step } from '../../language/steps/step.ts';
import type { Bindings, Vars } from './bindings.ts';

/** The step with its tokens replaced, and its values checked again. */
export function bindStep(written: Step, bindings: Bindings, vars?: Vars): Step {
  const result = stepSchema.safeParse(bindings.bind(written, vars));
  if (result.success) return result.data;
  throw new UserError(refusalOf(result.error));
}

/** Such as an undo, which is bound only once its step has saved its variables. */
export function withoutLateKeys(step: Step): Step {
  const { action, args, definition } = openStep(step);
  if (!definition.boundLater) return step;
  const blanks = Object.fromEntries(definition.boundLater.map((key) => [key, undefined]));
  return { ...step, [action]: { ...(args as object), ...blanks } };
}

import type { Backend } from '../driver/driver.ts';
import { credentialWord } from '../element/element.ts';
import { explainError } from '../element/errors.ts';
import type { Located, Scenario } from '../scenario/scenario.ts';
import { type Bindings, tokensOf } from '../session/bindings.ts';
import { openStep, type Step, stepNeeds, stepSelectors } from '../steps/step.ts';
import { interpolate, tokensIn } from '../steps/tokens.ts';

/** The scenario's steps, then each expectation as a step of its own. */
export function allSteps({ steps, expect }: Scenario): Located<Step>[] {
  return [...steps, ...expect.map((entry) => ({ ...entry, value: { assert: [entry.value] } }))];
}

/** Everything that is sure to fail, found before the app starts. */
export function preflight(
  scenario: Scenario,
  backend: Backend,
  bindings: Bindings,
): { line: number; reason: string }[] {
  return allSteps(scenario).flatMap(({ value: step, at: { line } }) => {
    const lacking = stepNeeds(step).filter((need) => !backend.capabilities.has(need));
    const reasons = lacking.map(
      (need) => `${openStep(step).action} needs ${need}, which the ${backend.name} backend lacks.`,
    );
    for (const token of tokensOf(step)) {
      try {
        bindings.valueOf(token);
      } catch (error) {
        reasons.push(explainError(error));
      }
    }
    return [...new Set(reasons)].map((reason) => ({ line, reason }));
  });
}

/** Text written out for a field that is named as a credential. It is masked even if its step never runs. */
export function literalCredentials({ steps }: Scenario): string[] {
  return steps.flatMap(({ value: step }) => {
    const { args, definition } = openStep(step);
    const typed = definition.typed?.(args);
    const { id, idMatches, label, labelMatches, css, traits } =
      stepSelectors(step)[0]?.selector ?? {};
    const isCredential =
      traits?.includes('secureTextField') ??
      [id, idMatches, label, labelMatches, css].flat().some(credentialWord);
    return typed && isCredential && tokensIn(typed).length === 0
      ? [interpolate(typed, () => '')]
      : [];
  });
}

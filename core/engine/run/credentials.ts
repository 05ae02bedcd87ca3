import { distance } from 'fastest-levenshtein';
import type { Target } from '../../project/target.ts';
import { siblingsIn } from '../../project/parties.ts';
import { blankElement } from '../../language/element/element.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import { ownSteps, type Scenario } from '../../language/scenario/scenario.ts';
import type { Bindings } from '../session/bindings.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';
import { interpolate, tokensIn } from '../../language/steps/schema/tokens.ts';

/** A step with a misspelt label never finds its field, but its text is still a password. */
function withTyposMended(name: string): string {
  return name.replace(/[a-z]{6,10}/gi, (word) =>
    distance(word.toLowerCase(), 'password') <= 2 && !/^passport/i.test(word) ? 'password' : word,
  );
}

/** Credentials that the step spells out, and text that it spells out for a field that is named as one. */
export function literalCredentials(step: Step, masker: Masker): string[] {
  const { args, definition } = openStep(step);
  const {
    id,
    idMatches,
    name,
    label = name ?? null,
    labelMatches,
    css,
    traits = [],
  } = stepSelectors(step)[0]?.selector ?? {};
  const identifier = withTyposMended([id, idMatches, label, labelMatches, css].flat().join(' '));
  const typed = definition.typed?.(args);
  const isHidden = masker.hides({
    ...blankElement('', null),
    accepts: 'text',
    identifier,
    label,
    traits,
  });
  return [...(typed && isHidden ? [typed] : []), ...(definition.credentials?.(args) ?? [])]
    .filter((text) => tokensIn(text).length === 0)
    .map((text) => interpolate(text, () => ''));
}

/** Before anything is named or printed, and even for steps that will never run. */
export function learnSecrets(
  scenarios: Scenario[],
  target: Target,
  bindings: Bindings,
  masker: Masker,
): void {
  const ofTarget = masker.with(target.redact);
  ofTarget.notice(target.vars);
  for (const [scenario, located] of ownSteps(scenarios)) {
    const steps = located.map(({ value }) => value);
    const own = ofTarget.with(scenario.redact);
    const literals = steps.flatMap((step) => literalCredentials(step, own));
    const declared = bindings.also(siblingsIn(scenario, target)).secretValues(steps);
    for (const secret of [...declared.values(), ...literals]) masker.learn(secret);
  }
}

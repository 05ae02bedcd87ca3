// What a scenario asks to keep, beyond what every run keeps.
import type { Target } from '../../../project/target.ts';
import { compileGlob } from '../../../language/element/patterns.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { openStep, type Step, stepSelectors } from '../../../language/steps/step.ts';

export type CaptureRule = NonNullable<Scenario['capturePolicy']>[number];

export interface Outcome {
  failed: boolean;
  screenChanged: boolean;
}

export function firesOnAction({ on }: CaptureRule, step: Step): boolean {
  const [id = ''] = [stepSelectors(step)[0]?.selector.id ?? []].flat();
  return (
    on.action === openStep(step).action && (!on.idMatches || compileGlob(on.idMatches).test(id))
  );
}

export class CapturePolicy {
  readonly #always: string[];
  readonly #rules: CaptureRule[];
  readonly #named: string[];

  constructor(scenario: Scenario, target: Target) {
    this.#always = target.capture;
    this.#rules = scenario.capturePolicy ?? [];
    const ofSteps = allSteps(scenario).map(({ value }) => value.capture ?? []);
    this.#named = [this.#always, ...ofSteps, ...this.#rules.map(({ capture }) => capture)].flat();
  }

  get watchesChanges(): boolean {
    return this.#rules.some(({ on }) => on.event);
  }

  /** Whether the kind is named anywhere. With `failed` false, `onError` does not count. */
  names(kind: string, failed = true): boolean {
    return this.#named.some(
      (token) => token.split('.')[0] === kind && (failed || !token.endsWith('.onError')),
    );
  }

  /** With no outcome yet, whether any outcome would want it. */
  wantsPictureBefore(
    step: Step,
    outcome: Outcome = { failed: true, screenChanged: true },
  ): boolean {
    return this.#tokens(step, outcome).some((token) => /^screenshot\.(before|around)$/.test(token));
  }

  wantsAfter(kind: 'screenshot' | 'elements' | 'rawTree', step: Step, outcome: Outcome): boolean {
    return this.#tokens(step, outcome).some((token) => {
      const [named, when] = token.split('.');
      return (
        named === kind &&
        (when === 'onError' ? outcome.failed : when !== 'before' || kind !== 'screenshot')
      );
    });
  }

  #tokens(step: Step, { failed, screenChanged }: Outcome): string[] {
    const fired = this.#rules.filter((rule) =>
      rule.on.result ? failed : rule.on.event ? screenChanged : firesOnAction(rule, step),
    );
    return [this.#always, step.capture ?? [], ...fired.map(({ capture }) => capture)].flat();
  }
}

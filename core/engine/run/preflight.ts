import { commandRefusal } from '../../project/host-policy.ts';
import type { Target } from '../../project/target.ts';
import { siblingFor } from '../../project/parties.ts';
import { explainError } from '../../base/errors.ts';
import type { Location } from '../../language/scenario/problem.ts';
import { allSteps, type LocatedStep, type Scenario } from '../../language/scenario/scenario.ts';
import { assertionNeeds, openAssertion } from '../../language/steps/assertion.ts';
import { CAPABILITIES, type Capability } from '../../language/steps/capabilities.ts';
import {
  openStep,
  runsCode,
  type Step,
  stepNeeds,
  stepVariables,
  withNested,
} from '../../language/steps/step.ts';
import { type Token, tokensOf } from '../../language/steps/schema/tokens.ts';
import type { RunPlan } from './plan.ts';

/** What needs these is a part of the step, and not its action. */
const USERS: Partial<Record<Capability, string>> = {
  css: 'A css selector',
  dialogs: 'dialog',
  cookies: '`cookies`',
};

export interface Fault {
  at: Location;
  reason: string;
}

/** What the scenario uses and the backend lacks, even in a branch that would not be taken. */
export function unsupported(
  scenario: Scenario,
  target: Target,
  capabilities: ReadonlySet<Capability>,
): Fault[] {
  const { at, permissions, preconditions, mocks } = scenario;
  const isDevice = capabilities.has('device');
  const keys: [name: string, value: unknown, need: Capability][] = [
    ['permissions', permissions && Object.keys(permissions).length, 'device'],
    ['session', preconditions?.session, 'navigation'],
    ['clock', preconditions?.clock, 'navigation'],
    ['The permission for notifications', isDevice && permissions?.notifications, 'android'],
    ['mocks', isDevice && mocks?.length, 'mocks'],
    ['mocks', (!isDevice || capabilities.has('mocks')) && mocks?.length, 'network'],
    ['launchEnv', Object.keys(preconditions?.launchEnv ?? {}).length, 'device'],
    ['launchArgs', preconditions?.launchArgs?.length, 'ios'],
    ['deeplink', preconditions?.deeplink, 'device'],
    ['locale, unlike runsOn.browser.locale,', preconditions?.locale, 'ios'],
    [
      'A mock that matches by query or body',
      capabilities.has('mocks') && mocks?.some(({ match }) => match.query ?? match.body),
      'navigation',
    ],
  ];
  const own = allSteps(scenario).filter(({ value }) => !siblingFor(scenario, value.target, target));
  return [
    ...keys
      .filter(([, value, need]) => value && !capabilities.has(need))
      .map(([name, , need]) => lacking(at, name, need)),
    ...unsupportedSteps(own, capabilities),
  ];
}

export function unsupportedSteps(
  steps: LocatedStep[],
  capabilities: ReadonlySet<Capability>,
): Fault[] {
  // A kit reads its mocks once, as the app starts.
  const needsOf = (step: Step): Capability[] =>
    capabilities.has('device') && step.setMocks ? ['navigation'] : stepNeeds(step);
  return steps.flatMap(({ value, at }) =>
    [...new Set(needsOf(value))]
      .filter((need) => !capabilities.has(need))
      .map((need) => lacking(at, USERS[need] ?? nameOf(value, need), need)),
  );
}

function lacking(at: Location, name: string, need: Capability): Fault {
  return { at, reason: `${name} needs ${CAPABILITIES[need]}.` };
}

/** The steps that only a model can carry out. */
export function unpinned(scenario: Scenario): Fault[] {
  const reason =
    'An `explore` step needs a model, and a run has none. `reins explore --pin` replaces it by steps.';
  return allSteps(scenario).flatMap(({ value, at }) => (value.explore ? [{ at, reason }] : []));
}

/** The tokens that must have a value before the scenario starts: all but the variables that it sets. */
export function outsideTokens(
  scenario: Scenario,
  knownVars: string[] = [],
): { at: Location; token: Token }[] {
  const steps = allSteps(scenario);
  const set = new Set([...knownVars, ...steps.flatMap(({ value }) => stepVariables(value))]);
  return [
    ...tokensOf(scenario.mocks).map((token) => ({ at: scenario.at, token })),
    ...steps.flatMap(({ value, at }) =>
      tokensOf(withNested(value, () => []))
        .filter(({ namespace, name }) => namespace !== 'vars' || !set.has(name))
        .map((token) => ({ at, token })),
    ),
  ];
}

/** Everything that is sure to fail, found before the app starts. */
export function preflight(
  scenario: Scenario,
  target: Target,
  capabilities: ReadonlySet<Capability>,
  { bindings, knownVars, explorer }: Pick<RunPlan, 'bindings' | 'knownVars' | 'explorer'>,
): Fault[] {
  const unbound = outsideTokens(scenario, knownVars).flatMap(({ at, token }) => {
    try {
      bindings.valueOf(token);
      return [];
    } catch (error) {
      return [{ at, reason: explainError(error) }];
    }
  });
  const mailless = allSteps(scenario)
    .filter(({ value }) => value.email && !target.mailbox)
    .map(({ at }) => ({ at, reason: 'email needs services.mailbox in the config.' }));
  const forbidden = allSteps(scenario).flatMap(({ value, at }) => {
    const refusal = runsCode(value) && commandRefusal(target, openStep(value).action);
    return refusal ? [{ at, reason: explainError(refusal) }] : [];
  });
  // The steps of an api target send their own requests, which no mock answers.
  const unmocked = target.platform === 'api' && scenario.mocks?.length;
  const faults = [
    ...(unmocked ? [{ at: scenario.at, reason: `mocks needs ${CAPABILITIES.mocks}.` }] : []),
    ...unsupported(scenario, target, capabilities),
    ...unbound,
    ...mailless,
    ...forbidden,
    ...(explorer ? [] : unpinned(scenario)),
  ];
  return [...new Map(faults.map((fault) => [JSON.stringify(fault), fault])).values()];
}

function nameOf(step: Step, need: Capability): string {
  const check = step.assert?.find((entry) => assertionNeeds(entry).includes(need));
  return check ? openAssertion(check).kind : openStep(step).action;
}

// For a framework whose own calls spell out each step and assertion.
import { loadError } from '../../../language/scenario/fill.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import {
  type Assertion,
  openAssertion,
  type OwnAssertionKind,
} from '../../../language/steps/assertion.ts';
import { openStep, type OwnAction, type Step } from '../../../language/steps/step.ts';
import type { Target } from '../../../project/target.ts';
import {
  type Beginning,
  type Language,
  type Lines,
  type Place,
  refuse,
  type Style,
} from './language.ts';
import { assertionsOfGolden } from './stored.ts';

type Writer<Args> = (
  args: NonNullable<Args>,
  place: Place & { check: (assertion: Assertion) => Lines },
) => string | Lines;

/** Every step needs an entry, but those that the walk writes. Null says that it has no equivalent. */
export type StepWriters = {
  [Name in Exclude<OwnAction, 'assert' | 'manual' | 'use' | 'group'>]: Writer<Step[Name]> | null;
};
export type CheckWriters = {
  [Kind in Exclude<OwnAssertionKind, 'golden'>]: Writer<Assertion[Kind]> | null;
};

export function lacking<const Name extends string>(...names: Name[]): Record<Name, null> {
  return Object.fromEntries(names.map((name) => [name, null])) as Record<Name, null>;
}

interface Calls extends Omit<Language, keyof Style> {
  steps: StepWriters;
  checks: CheckWriters;
  /** The step's own lines, with what its options add. */
  withOptions(lines: Lines, place: Place): Lines;
  /** Throws for a setting that it cannot honour. */
  opening(scenario: Scenario, target: Target): Lines;
}

export function spelled(calls: Calls): Language {
  return {
    ...calls,
    begin: (beginning) => ({ opening: openingOf(beginning, calls), signIn: signInOf(beginning) }),
    step: (place) => calls.withOptions(actionOf(place, calls), place),
    expectations: (entries) => entries.map((one) => [one]),
  };
}

function openingOf(
  { scenario, target, interrupts, steps, attempt }: Beginning,
  calls: Calls,
): Lines {
  const { at, name, mocks, preconditions: { session } = {} } = scenario;
  if (scenario.targets)
    throw loadError(at, `A scenario with \`targets\` cannot be exported to ${calls.title}.`);
  return [
    ...attempt(at, name, () =>
      session && 'manual' in session
        ? refuse('A sign-in by hand')
        : calls.opening(scenario, target),
    ),
    ...steps(mocks?.length ? [{ setMocks: mocks }] : []),
    ...interrupts.flatMap(({ condition }) =>
      attempt(condition.at, 'interrupts', () => refuse('An interrupt')),
    ),
  ];
}

function signInOf({ scenario, steps }: Beginning): Lines {
  const session = scenario.preconditions?.session;
  if (!session || !('component' in session)) return [];
  const { component, with: values, stay, validWhen } = session;
  return steps([
    { use: { component, with: values } },
    ...(stay ? [] : [{ relaunch: {} }]),
    ...(validWhen ? [{ assert: [validWhen] }] : []),
  ]);
}

function actionOf(place: Place, calls: Calls): Lines {
  const { step } = place;
  const written = (writer: unknown, args: unknown, what: string): Lines =>
    [
      (writer as Writer<unknown> | null)?.(args as object, { ...place, check }) ?? refuse(what),
    ].flat();
  function check(assertion: Assertion): Lines {
    if (assertion.golden) return assertionsOfGolden(assertion.golden.path, place).flatMap(check);
    const { kind, args } = openAssertion(assertion);
    return written(calls.checks[kind as keyof CheckWriters], args, `The assertion ${kind}`);
  }
  if (step.manual) return [calls.fail(`This step needs a person: ${step.manual.label}`)];
  if (step.assert) return step.assert.flatMap(check);
  const { for: wanted, until } = step.wait ?? {};
  if (wanted) return check({ exists: wanted });
  if (typeof until === 'object') {
    if ('gone' in until) return check({ exists: { sel: until.gone, negate: true } });
    if (!until.request) return check(until);
  }
  const { action, args } = openStep(step);
  return written(calls.steps[action as keyof StepWriters], args, 'This step');
}

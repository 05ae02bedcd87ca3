import type { Assertion } from '../steps/assertion.ts';
import type { Path } from '../steps/schema/fields.ts';
import type { Step } from '../steps/step.ts';
import type { Location } from './problem.ts';
import { type Party, scenarioSettings } from './settings.ts';
import { type ScenarioSettings } from './other-spellings.ts';

export const MAX_STEPS = 10_000;

export interface Located<Value> {
  value: Value;
  at: Location;
  lastLine: number;
  /** Where it stands in its file's data. */
  path?: Path;
}

export interface LocatedStep extends Located<Step> {
  /** The steps inside it, by their key in its arguments. */
  nested?: Record<string, LocatedStep[]>;
  /** After expansion: the groups and components that it came out of, outermost first. */
  groups?: string[];
  /** After expansion: the index of the entry of the scenario's own `steps` that it came from. */
  position?: number;
}

export interface Hooks {
  setup: LocatedStep[];
  cleanup: { on: 'always' | 'success' | 'failure'; steps: LocatedStep[] }[];
  /** One with a `target` came from the config of that entry of `targets`, and watches only it. */
  interrupts: { condition: Located<Assertion>; steps: LocatedStep[]; target?: string }[];
}

export interface Component {
  params: string[];
  steps: LocatedStep[];
}

export interface Scenario extends ScenarioSettings, Hooks {
  name: string;
  tags: string[];
  steps: LocatedStep[];
  /** Checked once all steps pass. */
  expect: Located<Assertion>[];
  at: Location;
  /** After expansion: the steps of `preconditions.session`. */
  signIn?: LocatedStep[];
  /** After expansion: the same for each entry of `targets`. */
  signIns?: Record<string, LocatedStep[]>;
  /** After expansion: the row that it was made from. */
  row?: Record<string, string>;
}

export const NO_HOOKS: Hooks = { setup: [], cleanup: [], interrupts: [] };

/** The hooks with each of their lists of steps replaced. */
export async function mapHooks(
  { setup, cleanup, interrupts }: Hooks,
  change: (steps: LocatedStep[]) => LocatedStep[] | Promise<LocatedStep[]>,
): Promise<Hooks> {
  const each = async <Entry extends { steps: LocatedStep[] }>(
    entries: Entry[],
  ): Promise<Entry[]> => {
    const changed = [];
    for (const entry of entries) changed.push({ ...entry, steps: await change(entry.steps) });
    return changed;
  };
  return {
    setup: await change(setup),
    cleanup: await each(cleanup),
    interrupts: await each(interrupts),
  };
}

/** Those who take part beside the run's own target, by their names. */
export function partiesOf({ targets = {} }: Pick<Scenario, 'targets'>): [string, Party][] {
  return Array.isArray(targets)
    ? targets.map((name) => [name, { target: name }])
    : Object.entries(targets);
}

/** Every step that the scenario may run, nested ones too, and each assertion as a step of its own. */
export function allSteps(scenario: Scenario): LocatedStep[] {
  const { signIn = [], signIns = {}, setup, steps, expect, cleanup, interrupts, at } = scenario;
  const asStep = (entry: Located<Assertion>, target?: string): LocatedStep => ({
    ...entry,
    value: { assert: [entry.value], ...(target && { target }) },
  });
  const validity = (session: Party['session'], target?: string): LocatedStep[] =>
    session && 'validWhen' in session && session.validWhen
      ? [asStep({ value: session.validWhen, at, lastLine: at.line }, target)]
      : [];
  const all: LocatedStep[] = [];
  const add = (step: LocatedStep): void => {
    all.push(step);
    if (step.nested) Object.values(step.nested).flat().forEach(add);
  };
  [
    ...signIn,
    ...validity(scenario.preconditions?.session),
    ...partiesOf(scenario).flatMap(([name, { session }]) => [
      ...(signIns[name] ?? []),
      ...validity(session, name),
    ]),
    ...setup,
    ...steps,
    ...expect.map((entry) => asStep(entry)),
    ...interrupts.flatMap((entry) => [asStep(entry.condition, entry.target), ...entry.steps]),
    ...cleanup.flatMap((entry) => entry.steps),
  ].forEach(add);
  return all;
}

/** Each scenario with its steps, but for those that it shares with the data row before it. */
export function* ownSteps(scenarios: Scenario[]): Generator<[Scenario, LocatedStep[]]> {
  let before: LocatedStep[] = [];
  for (const scenario of scenarios) {
    const steps = allSteps(scenario);
    yield [scenario, steps.filter((step, at) => !scenario.row || step !== before[at])];
    before = scenario.row ? steps : [];
  }
}

export function settingsOf(scenario: Scenario): ScenarioSettings {
  const entries = Object.entries(scenario).filter(
    ([key, value]) => key in scenarioSettings.shape && value !== undefined,
  );
  return Object.fromEntries(entries);
}

/** The scenario as plain data, in the shape that a file gives it. */
export function scenarioData(scenario: Scenario): object {
  const { name, tags, setup, steps, expect, cleanup, interrupts } = scenario;
  const values = <Value>(entries: Located<Value>[]): Value[] => entries.map(({ value }) => value);
  const unlessEmpty = (key: string, entries: unknown[]): object =>
    entries.length > 0 ? { [key]: entries } : {};
  return {
    name,
    ...unlessEmpty('tags', tags),
    ...settingsOf(scenario),
    ...unlessEmpty(
      'interrupts',
      interrupts.map((one) => ({ condition: one.condition.value, steps: values(one.steps) })),
    ),
    ...unlessEmpty('setup', values(setup)),
    steps: values(steps),
    ...unlessEmpty('expect', values(expect)),
    ...unlessEmpty(
      'cleanup',
      cleanup.map((one) => ({ on: one.on, steps: values(one.steps) })),
    ),
  };
}

/** Only the steps before that position, and nothing of what comes after the steps. */
export function upTo(scenario: Scenario, end: number): Scenario {
  const steps = scenario.steps.filter(({ position = -1 }) => position < end);
  return { ...scenario, steps, expect: [], cleanup: [] };
}

/** For an app that has been through what comes before the steps. */
export function withoutOpening(scenario: Scenario): Scenario {
  const preconditions = { ...scenario.preconditions, session: undefined };
  return { ...scenario, setup: [], signIn: undefined, preconditions };
}

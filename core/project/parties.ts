// Who takes part in a scenario beside the run's own target, and on which app.
import { loadError } from '../language/scenario/fill.ts';
import {
  allSteps,
  type LocatedStep,
  partiesOf,
  type Scenario,
} from '../language/scenario/scenario.ts';
import { unknownName } from '../language/steps/schema/fields.ts';
import type { Target } from './target.ts';

/** The other target of the config on which that entry of `targets` acts, if it is not the run's own. */
export function siblingFor(
  scenario: Pick<Scenario, 'targets'>,
  name: string | undefined,
  { siblings, guest }: Target,
): Target | undefined {
  const [, party] = partiesOf(scenario).find(([own]) => own === name) ?? [];
  const sibling = party && siblings.find((one) => one.name === (party.target ?? name));
  return sibling && { ...sibling, guest };
}

/** With the names under which the scenario knows them. */
export function siblingsIn(
  scenario: Pick<Scenario, 'targets'>,
  target: Target,
): [string, Target][] {
  return partiesOf(scenario).flatMap(([name]) => {
    const sibling = siblingFor(scenario, name, target);
    return sibling ? [[name, sibling]] : [];
  });
}

/** Throws a `LoadError` where an expanded scenario names someone who does not take part. */
export function checkParties(scenario: Scenario, target: Target): void {
  const { at, signIn = [], signIns = {}, interrupts } = scenario;
  const parties = partiesOf(scenario);
  const configured = [target, ...target.siblings].map(({ name }) => name);
  for (const [name, { target: app = target.name, session }] of parties) {
    if (!configured.includes(app)) throw loadError(at, unknownName('target', app, configured));
    if (name === target.name && (app !== name || session))
      throw loadError(at, `"${name}" is the run's own target. Give this entry another name.`);
    if (siblingFor(scenario, name, target)?.prelude)
      throw loadError(
        at,
        `"${name}" has a prelude. To take part here, it needs \`hooks.setup\` in its place.`,
      );
  }
  const known = [...new Set([target.name, ...parties.map(([name]) => name)])];
  for (const step of allSteps(scenario)) {
    const { target: name = target.name } = step.value;
    if (known.includes(name)) continue;
    const advice = `The scenario has no \`targets\`. Add \`targets: { ${name}: {} }\` to it.`;
    throw loadError(step.at, parties.length > 0 ? unknownName('target', name, known) : advice);
  }
  const stay = (steps: LocatedStep[], owner: string | undefined): void => {
    for (const step of steps) {
      if (step.value.target !== owner)
        throw loadError(step.at, 'The steps of a sign-in or an interrupt take no `target`.');
      stay(Object.values(step.nested ?? {}).flat(), owner);
    }
  };
  stay(signIn, undefined);
  for (const [name, steps] of Object.entries(signIns)) stay(steps, name);
  for (const entry of interrupts) stay(entry.steps, entry.target);
}

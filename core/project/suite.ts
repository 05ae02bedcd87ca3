// The scenarios that a run takes: found, loaded, expanded, and given the target's hooks.
import path from 'node:path';
import { explainError } from '../base/errors.ts';
import { Expander, type FileReader } from '../language/scenario/expand.ts';
import { doneBy, loadError } from '../language/scenario/fill.ts';
import type { LoadedFile } from '../language/scenario/load.ts';
import { errorsIn, LoadError, type Problem } from '../language/scenario/problem.ts';
import {
  allSteps,
  mapHooks,
  partiesOf,
  scenarioData,
  type Hooks,
  type LocatedStep,
  type Scenario,
} from '../language/scenario/scenario.ts';
import type { Party } from '../language/scenario/settings.ts';
import { needsScreen } from '../language/steps/screenless.ts';
import { stepTitle } from '../language/steps/step.ts';
import { tokensOf } from '../language/steps/schema/tokens.ts';
import {
  confined,
  displayPath,
  isInside,
  portablePath,
  readUserFile,
  realPlace,
} from '../base/files.ts';
import { checkParties, siblingFor, siblingsIn } from './parties.ts';
import { findScenarioFiles, loadScenarioFile } from './scenario-files.ts';
import type { Target } from './target.ts';

const MAX_SCENARIOS = 100_000;

export interface Suite {
  scenarios: Scenario[];
  /** With an error among them, nothing may run. */
  problems: Problem[];
  /** Of the file, when there is only one. */
  description?: string;
}

/** The project, or for a scenario that lies outside it, that scenario's own directory. */
export function projectFile(root: string, scenarioFile: string, reference: string): string {
  const directory = path.dirname(path.resolve(scenarioFile));
  return confined(
    isInside(root, directory) ? root : directory,
    path.resolve(directory, reference),
    'the project',
  );
}

/** The text of each file that an expansion has read, by its path. */
export type Sources = Map<string, string>;

function readerBeside(file: string, { root, guest }: Target, sources?: Sources): FileReader {
  return async (reference, kind) => {
    const found =
      kind === 'prelude' && !guest
        ? path.resolve(path.dirname(file), reference)
        : projectFile(root, file, reference);
    const text = await readUserFile(found);
    sources?.set(found, text);
    return { file: displayPath(found), text };
  };
}

function targetHooks(target: Target, sources?: Sources): Promise<Hooks> {
  const { hooks, root } = target;
  const refuse = ({ value, at, nested }: LocatedStep): void => {
    if (value.group ?? value.setMocks)
      throw loadError(at, "A target's hooks take no `group` or `setMocks`.");
    Object.values(nested ?? {})
      .flat()
      .forEach(refuse);
  };
  return mapHooks(hooks, async (steps) => {
    steps.forEach(refuse);
    const expander = new Expander(readerBeside(steps[0]?.at.file ?? root, target, sources));
    const { setup } = await expander.hooks({ setup: steps, cleanup: [], interrupts: [] });
    for (const { value, at } of setup) {
      const token = tokensOf(value).find(({ namespace }) => /^(row|params)$/.test(namespace));
      if (!token) continue;
      const advice = "A target's hooks have only secrets and vars.";
      throw loadError(at, `Nothing binds \${${token.namespace}.${token.name}} here. ${advice}`);
    }
    return setup;
  });
}

function withHooks(scenario: Scenario, hooks: Hooks): Scenario {
  const inherits = scenario.preconditions?.inheritSetup ?? true;
  return {
    ...scenario,
    setup: [...(inherits ? hooks.setup : []), ...scenario.setup],
    cleanup: [...scenario.cleanup, ...hooks.cleanup],
    interrupts: [...hooks.interrupts, ...scenario.interrupts],
  };
}

function signInOf({ signIn, root }: Target, { at }: Scenario): Party['session'] {
  const folder = path.dirname(path.resolve(at.file));
  return (
    signIn && { ...signIn, component: portablePath(folder, path.resolve(root, signIn.component)) }
  );
}

/** With the target's sign-in, unless it has its own or wants none. */
export function withTargetSignIn(written: Scenario, target: Target): Scenario {
  const { preconditions } = written;
  if (!target.signIn || preconditions?.session || preconditions?.signedOut) return written;
  return { ...written, preconditions: { ...preconditions, session: signInOf(target, written) } };
}

/** The same for the config's other targets. Another person on the same app gets no one's sign-in. */
export function withSiblingSignIns(written: Scenario, target: Target): Scenario {
  if (!written.targets) return written;
  const parties = partiesOf(written).map(([name, party]): [string, Party] => {
    const sibling = party.signedOut ? undefined : siblingFor(written, name, target);
    return [name, { ...party, session: party.session ?? (sibling && signInOf(sibling, written)) }];
  });
  return { ...written, targets: Object.fromEntries(parties) };
}

/** One written scenario as it runs, a scenario for each row. Throws a `LoadError`. */
export async function expandScenario(
  written: Scenario,
  { components }: LoadedFile,
  target: Target,
  sources?: Sources,
): Promise<Scenario[]> {
  const expander = new Expander(readerBeside(written.at.file, target, sources), components);
  const hooks = [await targetHooks(target, sources)];
  for (const [name, sibling] of siblingsIn(written, target)) {
    const own = await mapHooks(await targetHooks(sibling, sources), (steps) => doneBy(name, steps));
    hooks.unshift({ ...own, interrupts: own.interrupts.map((one) => ({ ...one, target: name })) });
  }
  const signedIn = withSiblingSignIns(withTargetSignIn(written, target), target);
  const scenarios = (await expander.scenarios(signedIn, target.prelude)).map((one) =>
    hooks.reduce(withHooks, one),
  );
  const [first] = scenarios;
  if (!first) return scenarios;
  for (const one of first.targets ? scenarios : [first]) checkParties(one, target);
  for (const { value, at } of allSteps(first)) {
    const { name, platform } = siblingFor(first, value.target, target) ?? target;
    if (platform === 'api' && needsScreen(value))
      throw loadError(at, `${stepTitle(value)} needs a screen, and ${name} is an api target.`);
  }
  return scenarios;
}

/** Of a prelude only the steps are taken, so one with any other key is a test too. */
function isOnlySteps(scenario: Scenario): boolean {
  return Object.keys(scenarioData(scenario)).every((key) =>
    /^(name|description|from|steps)$/.test(key),
  );
}

/** A component has no scenarios. In a folder, a prelude runs only within the scenarios that name it. */
export async function loadSuite(
  sources: string[],
  target: Target,
  passedOver: string[] = [],
): Promise<Suite> {
  const files = new Map<string, LoadedFile>();
  for (const file of await findScenarioFiles(sources)) {
    if (!passedOver.includes(file))
      files.set(file, await loadScenarioFile(file).catch(unreadable(file)));
  }
  const preludes = new Set(
    [...files].flatMap(([file, { scenarios }]) =>
      scenarios.flatMap(({ preconditions }, position) => {
        const name = preconditions?.setup ?? target.prelude;
        const prelude =
          name === undefined ? [] : [realPlace(path.resolve(path.dirname(file), name))];
        return position === 0 && prelude[0] === realPlace(file) ? [] : prelude;
      }),
    ),
  );
  for (const named of sources) preludes.delete(realPlace(named));

  const suite: Suite = { scenarios: [], problems: [] };
  for (const [file, loaded] of files) {
    suite.problems.push(...loaded.problems);
    if (errorsIn(loaded.problems).length > 0) continue;
    const [first, ...others] = loaded.scenarios;
    const isPrelude = first && preludes.size > 0 && preludes.has(realPlace(file));
    for (const written of isPrelude && isOnlySteps(first) ? others : loaded.scenarios) {
      try {
        suite.scenarios.push(...(await expandScenario(written, loaded, target)));
      } catch (error) {
        if (!(error instanceof LoadError)) throw error;
        suite.problems.push(...error.problems);
      }
      if (suite.scenarios.length > MAX_SCENARIOS) {
        throw loadError(
          written.at,
          `A run is limited to ${MAX_SCENARIOS.toLocaleString('en')} scenarios.`,
        );
      }
    }
  }
  return {
    ...suite,
    description: files.size === 1 ? [...files.values()][0]?.description : undefined,
  };
}

function unreadable(file: string): (error: unknown) => LoadedFile {
  return (error) => {
    const at = { file: displayPath(file), line: 1, column: 1 };
    return {
      scenarios: [],
      problems: loadError(at, explainError(error).replace('\n', ' ')).problems,
    };
  };
}

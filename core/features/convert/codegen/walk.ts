// The one walk over a file's scenarios. Components stay functions, and rows stay data.
import path from 'node:path';
import { displayPath, readUserFileSync } from '../../../base/files.ts';
import {
  expandScenario,
  projectFile,
  withSiblingSignIns,
  withTargetSignIn,
} from '../../../project/suite.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { type LoadedFile, loadScenarios } from '../../../language/scenario/load.ts';
import { doneBy } from '../../../language/scenario/fill.ts';
import { errorsIn, LoadError, type Location } from '../../../language/scenario/problem.ts';
import { allSteps, type LocatedStep, type Scenario } from '../../../language/scenario/scenario.ts';
import { isPatternAt } from '../../../language/steps/schema/embedding.ts';
import { type Step, stepTimeout, stepTitle } from '../../../language/steps/step.ts';
import {
  asLiteral,
  interpolate,
  isWholeToken,
  mapFields,
  tokensIn,
} from '../../../language/steps/schema/tokens.ts';
import {
  camelCase,
  Inexpressible,
  type Language,
  type Lines,
  type Place,
  proofKey,
  type Proofs,
  refuse,
  type Routine,
  type Test,
  type Use,
  withEscapes,
} from './language.ts';

export interface Gap {
  at: Location;
  message: string;
}

export interface Generated {
  /** Each gap in it is a statement that fails. */
  code: string;
  gaps: Gap[];
}

/** Where names of components are looked up, and where their paths start. */
interface Scope {
  file: string;
  components: LoadedFile['components'][];
}

export async function generate(
  text: string,
  file: string,
  name: string,
  language: Language,
  target: Target,
  proofs?: Proofs,
): Promise<Generated> {
  const loaded = loadScenarios(text, file);
  if (errorsIn(loaded.problems).length > 0) throw new LoadError(loaded.problems);
  if (loaded.scenarios.length === 0)
    throw new UserError(
      `${displayPath(file)} holds no scenario.`,
      loaded.component && 'a file that uses this component',
    );
  // Expanding finds every fault of the components and the rows, which the walk can then trust.
  const expanded = [];
  for (const written of loaded.scenarios)
    expanded.push({
      written: withSiblingSignIns(withTargetSignIn(written, target), target),
      runs: await expandScenario(written, loaded, target),
    });
  const switchesTabs = expanded.some(({ runs }) =>
    runs
      .slice(0, 1)
      .flatMap(allSteps)
      .some(({ value }) => value.switchTab ?? value.closeTab),
  );
  const walk = new Walk(language, target, file, switchesTabs, proofs);
  const tests = expanded.map(({ written, runs }) =>
    walk.test(written, runs, { file, components: [loaded.components] }),
  );
  return {
    code: language.file({ name, source: file, target, tests, routines: walk.routines }),
    gaps: [...walk.gaps.values()],
  };
}

class Walk {
  readonly routines: Routine[] = [];
  readonly gaps = new Map<string, Gap>();
  readonly #language: Language;
  readonly #shared: Pick<Place, 'target' | 'file' | 'switchesTabs'>;
  readonly #proofs: Proofs | undefined;
  readonly #routineAt = new Map<unknown, Routine>();
  readonly #names: Set<string>;
  readonly #titles = new Set<string>();
  /** Of the test or component at hand, and of each component: the tokens that are a whole pattern. */
  #patterns = new Set<string>();
  readonly #patternsOf = new Map<Routine, Set<string>>();

  constructor(
    language: Language,
    target: Target,
    file: string,
    switchesTabs: boolean,
    proofs?: Proofs,
  ) {
    this.#proofs = proofs;
    this.#language = language;
    this.#shared = { target, file, switchesTabs };
    this.#names = new Set(language.reserved.map((name) => name.toLowerCase()));
  }

  test(scenario: Scenario, runs: Scenario[], scope: Scope): Test {
    const [{ target }, language] = [this.#shared, this.#language];
    this.#patterns = new Set();
    const { at, preconditions: { setup: prelude = target.prelude, inheritSetup = true } = {} } =
      scenario;
    const here = (value: Step): LocatedStep => ({ value, at, lastLine: at.line });
    const inConfig: Scope = {
      file: target.hooks.setup[0]?.at.file ?? target.configFile,
      components: [],
    };
    const both = <Key extends 'cleanup' | 'interrupts'>(
      key: Key,
    ): [Scenario[Key][number], Scope][] => [
      ...scenario[key].map((entry): [typeof entry, Scope] => [entry, scope]),
      ...target.hooks[key].map((entry): [typeof entry, Scope] => [entry, inConfig]),
    ];
    const { opening, signIn } = language.begin({
      scenario,
      expanded: runs[0] ?? scenario,
      target,
      interrupts: both('interrupts')
        .toSorted(([, one], [, other]) => Number(one === scope) - Number(other === scope))
        .map(([{ condition, steps }, home]) => ({
          condition,
          write: () => this.#steps(steps, home),
        })),
      steps: (steps) => this.#steps(steps.map(here), scope),
      use: (component) => this.#component(component, scope),
      marked: (value) => this.#marked(value),
      attempt: (...given) => this.#attempt(...given),
    });
    const expectations = language
      .expectations(scenario.expect)
      .flatMap((group) =>
        group
          .slice(0, 1)
          .map((first) => ({ ...first, value: { assert: group.map(({ value }) => value) } })),
      );
    const test: Test = {
      scenario,
      title: unique(scenario.name, this.#titles, ' '),
      name: unique(
        camelCase(
          interpolate(scenario.name, () => ''),
          'scenario',
        ),
        this.#names,
      ),
      rows:
        (scenario.data ?? scenario.dataFile) === undefined
          ? undefined
          : runs.map(({ row = {} }) => row),
      opening,
      body: [
        ...signIn,
        ...(inheritSetup ? this.#steps(target.hooks.setup, inConfig) : []),
        ...this.#steps(scenario.setup, scope),
        ...(prelude === undefined ? [] : this.#prelude(prelude, scope)),
        ...this.#steps(scenario.steps, scope),
        ...this.#steps(expectations, scope),
      ],
      cleanup: both('cleanup').map(([{ on, steps }, home]) => ({
        on,
        lines: this.#steps(steps, home),
      })),
    };
    const unfit = this.#attempt(at, scenario.name, () => {
      for (const row of test.rows ?? []) this.#passOn(row, 'row', this.#patterns);
      return [];
    });
    return { ...test, opening: [...unfit, ...opening] };
  }

  #marked<Value>(value: Value): Value {
    mapFields(value, (text, keys) => {
      if (isWholeToken(text) && isPatternAt(keys)) this.#notePattern(text);
      return text;
    });
    return withEscapes(value);
  }

  #notePattern(text: string): void {
    for (const { namespace, name } of tokensIn(text)) this.#patterns.add(`${namespace}.${name}`);
  }

  /** Code joins a value's parts before it meets the pattern, and then cannot tell which were tokens. */
  #passOn(values: Record<string, string>, namespace: string, patterns?: Set<string>): void {
    for (const [name, text] of Object.entries(values)) {
      if (!patterns?.has(`${namespace}.${name}`)) continue;
      if (!isWholeToken(text) && tokensIn(text).length > 0)
        refuse('A pattern that is passed on with a token inside');
      this.#notePattern(text);
    }
  }

  #steps(entries: LocatedStep[], scope: Scope): Lines {
    const language = this.#language;
    return entries.flatMap((written) => {
      const [entry = written] = doneBy(written.value.target, [written]);
      const { value: step } = entry;
      const place = this.#place(entry, scope);
      const remarks = [step.from, step.name, step.group?.name].flatMap(
        (text) => text?.split(/[\p{Cc}\p{Zl}\p{Zp}]+/u) ?? [],
      );
      return [
        ...remarks.map((line) => this.#language.comment(line)),
        ...this.#attempt(entry.at, stepTitle(step), () => {
          if (step.use) {
            const { routine, values } = this.#component(step.use, scope);
            return language.call(routine, values, step.target);
          }
          if (step.group) return place.nested('steps');
          return language.step(place);
        }),
      ];
    });
  }

  #place({ value: step, nested, at }: LocatedStep, scope: Scope): Place {
    return {
      ...this.#shared,
      step: this.#marked(step),
      proven: this.#proofs?.get(proofKey(at)),
      timeout: stepTimeout(step),
      nested: (key) => this.#steps(nested?.[key] ?? [], scope),
    };
  }

  #component({ component: name, with: given = {} }: NonNullable<Step['use']>, scope: Scope): Use {
    const file = /\/|\.ya?ml$/i.test(name)
      ? projectFile(this.#shared.target.root, scope.file, name)
      : undefined;
    const local = scope.components.map((named) => named?.get(name)).find(Boolean);
    const routine = this.#routine(file ?? local, name, () => {
      const { params = [], steps = [] } = (file ? load(file).component : local) ?? {};
      return { params, body: this.#steps(steps, scope) };
    });
    this.#passOn(given, 'params', this.#patternsOf.get(routine));
    return {
      routine: routine.name,
      values: routine.params.map((param) => [param, given[param] ?? '']),
    };
  }

  #prelude(name: string, scope: Scope): Lines {
    const file = path.resolve(path.dirname(scope.file), name);
    const routine = this.#routine(file, name, () => {
      const { scenarios, components } = load(file);
      return {
        params: [],
        body: this.#steps(scenarios[0]?.steps ?? [], {
          ...scope,
          components: [components, ...scope.components],
        }),
      };
    });
    return this.#language.call(routine.name, []);
  }

  #routine(key: unknown, name: string, write: () => Omit<Routine, 'name'>): Routine {
    let routine = this.#routineAt.get(key);
    if (!routine) {
      const outer = this.#patterns;
      this.#patterns = new Set();
      routine = {
        name: unique(camelCase(path.parse(name).name, 'steps'), this.#names),
        ...write(),
      };
      this.#patternsOf.set(routine, this.#patterns);
      const ofRows = [...this.#patterns].filter((token) => token.startsWith('row.'));
      this.#patterns = new Set([...outer, ...ofRows]);
      this.#routineAt.set(key, routine);
      this.routines.push(routine);
    }
    return routine;
  }

  #attempt(at: Location, title: string, write: () => Lines): Lines {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof Inexpressible)) throw error;
      const message = `${title}: ${error.message} in ${this.#language.title}.`;
      this.gaps.set(JSON.stringify([at, message]), { at, message });
      return [this.#language.fail(asLiteral(message))];
    }
  }
}

const load = (file: string): LoadedFile => loadScenarios(readUserFileSync(file), displayPath(file));

/** Whatever the letter case, which some frameworks ignore. */
function unique(name: string, taken: Set<string>, joint = ''): string {
  let free = name;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}${joint}${count}`;
  taken.add(free.toLowerCase());
  return free;
}

// From a scenario as it is written to the scenarios that run: prelude, components, groups, rows.
import { explainError } from '../../base/errors.ts';
import { unknownName } from '../steps/schema/fields.ts';
import type { Step } from '../steps/step.ts';
import { tokensOf } from '../steps/schema/tokens.ts';
import { readTable, type Row } from './csv.ts';
import { doneBy, Filler, loadError, withInner } from './fill.ts';
import { type LoadedFile, loadScenarios } from './load.ts';
import { errorsIn, LoadError, type Location } from './problem.ts';
import {
  type Component,
  type Hooks,
  type LocatedStep,
  mapHooks,
  MAX_STEPS,
  partiesOf,
  type Scenario,
  scenarioData,
} from './scenario.ts';
import type { Party } from './settings.ts';

const MAX_DEPTH = 25;
/** Components with no steps in them still cost time to expand. */
const MAX_USES = 10 * MAX_STEPS;

/** Reads a file by its path from the scenario's directory. All but a prelude must lie in the project. */
export type FileReader = (
  reference: string,
  kind: 'prelude' | 'component' | 'data',
) => Promise<{ file: string; text: string }>;

type Scope = LoadedFile['components'];

/** Expands the scenarios of one file, or the hooks of one config. Its faults are `LoadError`s. */
export class Expander {
  readonly #read: FileReader;
  readonly #scope: Scope;
  readonly #files = new Map<string, LoadedFile>();
  #steps = 0;
  #uses = 0;

  constructor(read: FileReader, components?: Scope) {
    this.#read = read;
    this.#scope = components;
  }

  hooks(hooks: Hooks): Promise<Hooks> {
    return mapHooks(hooks, (steps) => this.#expand(steps, this.#scope, []));
  }

  /** One scenario for each row. The target's prelude gives way to the scenario's own. */
  async scenarios(written: Scenario, defaultPrelude?: string): Promise<Scenario[]> {
    [this.#steps, this.#uses] = [0, 0];
    const { at, preconditions: { setup: preludeName = defaultPrelude, session } = {} } = written;
    const prelude = preludeName === undefined ? [] : await this.#prelude(preludeName, at);
    const own = written.steps.map((entry, position) => ({ ...entry, position }));
    const signIns: NonNullable<Scenario['signIns']> = {};
    for (const [name, party] of partiesOf(written))
      signIns[name] = doneBy(name, (await this.#signIn(party.session, at)) ?? []);
    const scenario: Scenario = {
      ...written,
      ...(await this.hooks(written)),
      signIn: await this.#signIn(session, at),
      ...(written.targets && { signIns }),
      steps: [...prelude, ...(await this.#expand(own, this.#scope, []))],
      data: undefined,
      dataFile: undefined,
    };

    const rows =
      written.dataFile === undefined ? written.data : await this.#table(written.dataFile, scenario);
    if (!rows) return [await new Filler('row', undefined).scenario(scenario)];
    if (rows.length === 0)
      throw loadError(
        at,
        `${written.dataFile ?? '`data`'} has no rows, so this scenario would test nothing.`,
      );
    const scenarios = [];
    for (const [index, row] of rows.entries()) {
      const filled = await new Filler('row', row).scenario(scenario);
      const cells = Object.entries(row).map(([key, value]) => `${key}=${value}`);
      scenarios.push({
        ...filled,
        row,
        name: `${filled.name} [row ${index + 1}: ${cells.join(', ')}]`,
      });
    }
    return scenarios;
  }

  async #signIn(session: Party['session'], at: Location): Promise<LocatedStep[] | undefined> {
    if (!session || 'manual' in session) return undefined;
    const use = { component: session.component, with: session.with };
    return this.#expand([{ value: { use }, at, lastLine: at.line }], this.#scope, []);
  }

  async #prelude(name: string, at: Location): Promise<LocatedStep[]> {
    const {
      scenarios: [first],
      components,
    } = await this.#load(name, 'prelude', at);
    if (!first) throw loadError(at, `The prelude ${name} has no scenario.`);
    // The target's prelude may run as a test too, and then only once.
    if (first.at.file === at.file && first.at.line === at.line && first.at.column === at.column)
      return [];
    return this.#expand(
      first.steps.map((entry) => ({ ...entry, groups: [name] })),
      components,
      [],
    );
  }

  async #table(name: string, scenario: Scenario): Promise<Row[]> {
    const signIns = [scenario.signIn ?? [], ...Object.values(scenario.signIns ?? {})].flat();
    const tokens = tokensOf([scenarioData(scenario), signIns.map(({ value }) => value)]);
    const wanted = tokens.flatMap((token) => (token.namespace === 'row' ? [token.name] : []));
    return this.#at(scenario.at, async () => {
      const { file, text } = await this.#read(name, 'data');
      return readTable(text, file, [...new Set(wanted)]);
    });
  }

  async #expand(entries: LocatedStep[], scope: Scope, callers: string[]): Promise<LocatedStep[]> {
    const expanded: LocatedStep[] = [];
    for (const entry of entries) {
      const { value, at, nested, groups = [], position } = entry;
      const inside = (steps: LocatedStep[], ...names: string[]): LocatedStep[] =>
        doneBy(value.target, steps).map((inner) => ({
          ...inner,
          position,
          groups: [...groups, ...names],
        }));
      if (value.group) {
        const steps = inside(nested?.steps ?? [], value.group.name);
        expanded.push(...(await this.#expand(steps, scope, callers)));
      } else if (value.use) {
        const { component } = value.use;
        const steps = inside(
          await this.#call(value.use, at, scope, callers),
          value.name ?? component,
        );
        expanded.push(...(await this.#expand(steps, scope, [...callers, component])));
      } else {
        if (++this.#steps > MAX_STEPS) throw overLimit(at);
        const lists: Record<string, LocatedStep[]> = {};
        for (const [key, steps] of Object.entries(nested ?? {})) {
          lists[key] = await this.#expand(inside(steps), scope, callers);
        }
        expanded.push(withInner(entry, nested && lists));
      }
    }
    return expanded;
  }

  async #call(
    { component: name, with: given = {} }: NonNullable<Step['use']>,
    at: Location,
    scope: Scope,
    callers: string[],
  ): Promise<LocatedStep[]> {
    if (++this.#uses > MAX_USES) throw overLimit(at);
    if (callers.includes(name)) {
      throw loadError(
        at,
        `These components use each other in a circle: ${[...callers, name].join(' → ')}.`,
      );
    }
    if (callers.length >= MAX_DEPTH)
      throw loadError(at, `Components are limited to ${MAX_DEPTH} levels.`);
    const { params, steps } = await this.#component(name, at, scope);
    const stray = Object.keys(given).find((key) => !params.includes(key));
    if (stray !== undefined) throw loadError(at, unknownName('param', stray, params));
    const missing = params.filter((key) => !Object.hasOwn(given, key));
    if (missing.length > 0)
      throw loadError(at, `${name} needs \`with\` to give: ${missing.join(', ')}.`);
    return new Filler('params', given).steps(steps);
  }

  async #component(name: string, at: Location, scope: Scope): Promise<Component> {
    const isFile = /\/|\.ya?ml$/i.test(name);
    const component = isFile
      ? (await this.#load(name, 'component', at)).component
      : (scope?.get(name) ?? this.#scope?.get(name));
    if (component) return component;
    if (isFile)
      throw loadError(at, `${name} is not a component: a map of \`steps\` and \`params\`.`);
    const known = [...(scope?.keys() ?? [])];
    const advice = `This file has no \`components\`; a file's name ends in .yaml.`;
    throw loadError(
      at,
      known.length > 0
        ? unknownName('component', name, known)
        : `Unknown component "${name}". ${advice}`,
    );
  }

  async #load(name: string, kind: 'prelude' | 'component', at: Location): Promise<LoadedFile> {
    const key = `${kind} ${name}`;
    const loaded =
      this.#files.get(key) ??
      (await this.#at(at, async () => {
        const { file, text } = await this.#read(name, kind);
        return loadScenarios(text, file);
      }));
    this.#files.set(key, loaded);
    if (errorsIn(loaded.problems).length > 0) throw new LoadError(loaded.problems);
    return loaded;
  }

  /** Blames a fault on the line that named the file. */
  async #at<Result>(at: Location, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      throw loadError(at, explainError(error).replace('\n', ' '));
    }
  }
}

function overLimit(at: Location): LoadError {
  return loadError(
    at,
    `With its components, a scenario is limited to ${MAX_STEPS.toLocaleString('en')} steps.`,
  );
}

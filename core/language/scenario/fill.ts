// Puts the values of `${params.*}` and `${row.*}` into what was loaded.
import type { z } from 'zod';
import { UserError } from '../../base/errors.ts';
import { assertion } from '../steps/assertion.ts';
import { fillTokens } from '../steps/schema/embedding.ts';
import { step, withNested } from '../steps/step.ts';
import { type Namespace, tokensOf } from '../steps/schema/tokens.ts';
import type { Row } from './csv.ts';
import { LoadError, type Location } from './problem.ts';
import { type Located, type LocatedStep, mapHooks, type Scenario, settingsOf } from './scenario.ts';
import { scenarioSettings } from './settings.ts';

export function loadError(at: Location, message: string): LoadError {
  return new LoadError([{ ...at, severity: 'error', message }]);
}

/** Why a value no longer loads once its tokens are filled in. */
export function refusalOf({ issues }: z.ZodError): string {
  const faults = issues.map(({ path, message }) =>
    /^[a-z]/.test(message)
      ? `"${String(path.findLast((key) => typeof key === 'string'))}" ${message}`
      : message.replace(/\.$/, ''),
  );
  return `With its \${…} values filled in, ${faults.join('; ')}.`;
}

/** The step with other steps inside it, in its value as in its places. */
export function withInner(entry: LocatedStep, nested: LocatedStep['nested']): LocatedStep {
  if (!nested) return entry;
  const value = withNested(entry.value, (key) => nested[key]?.map((inner) => inner.value) ?? []);
  return { ...entry, value, nested };
}

/** The steps, and those inside them, as done by that target unless they name another. */
export function doneBy(target: string | undefined, entries: LocatedStep[]): LocatedStep[] {
  if (target === undefined) return entries;
  return entries.map((entry) => {
    const value = { ...entry.value, target: entry.value.target ?? target };
    const lists = Object.entries(entry.nested ?? {}).map(
      ([key, inner]) => [key, doneBy(value.target, inner)] as const,
    );
    return withInner({ ...entry, value }, entry.nested && Object.fromEntries(lists));
  });
}

const namespaces = new WeakMap<LocatedStep, Set<string>>();

function namespacesIn(entry: LocatedStep): Set<string> {
  const known = namespaces.get(entry);
  if (known) return known;
  const found = new Set(tokensOf(entry.value).map(({ namespace }) => namespace));
  namespaces.set(entry, found);
  return found;
}

export class Filler {
  readonly #namespace: Namespace;
  readonly #values: Row | undefined;

  constructor(namespace: Namespace, values: Row | undefined) {
    this.#namespace = namespace;
    this.#values = values;
  }

  steps(entries: LocatedStep[]): LocatedStep[] {
    return entries.map((entry) => {
      // Rows share the steps that they leave as they are.
      if (!namespacesIn(entry).has(this.#namespace)) return entry;
      const own = this.#located(step, { ...entry, value: withNested(entry.value, () => []) });
      const lists = Object.entries(entry.nested ?? {}).map(
        ([key, inner]) => [key, this.steps(inner)] as const,
      );
      return withInner(own, entry.nested && Object.fromEntries(lists));
    });
  }

  async scenario(scenario: Scenario): Promise<Scenario> {
    const { at, name, tags, steps, signIn, signIns, expect } = scenario;
    const hooks = await mapHooks(scenario, (entries) => this.steps(entries));
    return {
      ...scenario,
      ...this.#fill(scenarioSettings, settingsOf(scenario), at),
      ...hooks,
      name: this.#filled(name, at),
      tags: this.#filled(tags, at),
      signIn: signIn && this.steps(signIn),
      signIns:
        signIns &&
        Object.fromEntries(Object.entries(signIns).map(([who, own]) => [who, this.steps(own)])),
      steps: this.steps(steps),
      expect: expect.map((entry) => this.#located(assertion, entry)),
      interrupts: hooks.interrupts.map((one) => ({
        ...one,
        condition: this.#located(assertion, one.condition),
      })),
    };
  }

  #located<Entry extends Located<unknown>>(schema: z.ZodType<Entry['value']>, entry: Entry): Entry {
    return { ...entry, value: this.#fill(schema, entry.value, entry.at) };
  }

  #fill<Value>(schema: z.ZodType<Value>, value: Value, at: Location): Value {
    if (!tokensOf(value).some(({ namespace }) => namespace === this.#namespace)) return value;
    const result = schema.safeParse(this.#filled(value, at));
    if (result.success) return result.data;
    throw loadError(at, refusalOf(result.error));
  }

  #filled<Value>(value: Value, at: Location): Value {
    const values = this.#values;
    try {
      return fillTokens(value, ({ namespace, name }) => {
        if (namespace !== this.#namespace) return undefined;
        if (values && Object.hasOwn(values, name)) return values[name];
        const cause = values
          ? `A row has only: ${Object.keys(values).join(', ')}`
          : 'The scenario has no `data` or `dataFile`';
        throw new UserError(`Nothing binds \${${namespace}.${name}} here. ${cause}.`);
      });
    } catch (error) {
      throw error instanceof UserError ? loadError(at, error.message) : error;
    }
  }
}

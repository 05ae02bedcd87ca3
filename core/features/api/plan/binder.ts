// Gives each input of an operation a value, adding the steps that make those values.
import { wordsOf } from '../../../base/wording.ts';
import type { HttpArgs } from '../steps/fields.ts';
import { camelCase, unknownName } from '../../../language/steps/schema/fields.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { GENERATED_LENGTH } from '../discover/inputs.ts';
import type { Input, Operation, Output } from '../discover/graph.ts';
import { shapeOf, type Catalog } from './catalog.ts';
import { keyOf } from './keys.ts';
import { isFreeValue, isKeyName, isSoleKey, mayFindOne, pathOf } from './naming.ts';
import { needsEvidence, Unplanned, unsupported } from './outcomes.ts';
import type { Values } from './request.ts';

const GIVE_A_VALUE = 'an example in the contract, or `values` in the intent';
const MOST_ATTEMPTS = 60;

export interface Rules {
  chosen: string[];
  disposable: boolean;
  /** The names in `api.headers`, in lower case. */
  headers: string[];
  /** The ids of operations that a plan must not add for another's sake. */
  skipped: Set<string>;
}

/** Something that an earlier step created or listed. */
export interface Thing {
  operation: Operation;
  values: Values;
  /** The step's arguments, whose `save` grows as later steps need values. */
  args: Pick<HttpArgs, 'save' | 'contract' | 'status'>;
}

export class Binder {
  readonly steps: Step[] = [];
  /** The newest of each resource. */
  things = new Map<string, Thing>();
  /** The thing that each input was last taken from. */
  readonly origins = new Map<Input, Thing>();
  readonly #catalog: Catalog;
  readonly #rules: Rules;
  readonly #produce: (operation: Operation) => Thing;
  #names = new Set<string>();
  readonly #producing: string[] = [];
  #attempts = 0;

  /** `produce` adds a step that carries the operation out. */
  constructor(catalog: Catalog, rules: Rules, produce: (operation: Operation) => Thing) {
    this.#catalog = catalog;
    this.#rules = rules;
    this.#produce = produce;
  }

  /** By the names of its inputs. */
  valuesFor(
    operation: Operation,
    given: Record<string, unknown> = {},
    omitted: string[] = [],
  ): Values {
    const names = operation.inputs.map(({ name }) => name);
    const stranger = [...Object.keys(given), ...omitted].find((name) => !names.includes(name));
    if (stranger !== undefined)
      needsEvidence(`${operation.id}: ${unknownName('input', stranger, names)}`);
    const isConfigured = (input: Input): boolean =>
      input.in === 'header' && this.#rules.headers.includes(input.name.toLowerCase());
    // An intent that gives values says itself which optional ones are sent.
    const isSent = (input: Input): boolean =>
      Object.hasOwn(given, input.name) ||
      ((input.required || (input.usual === true && Object.keys(given).length === 0)) &&
        !isConfigured(input));
    return new Map(
      operation.inputs
        .filter((input) => isSent(input) && !omitted.includes(input.name))
        .map((input) => {
          this.origins.delete(input);
          return [
            input,
            Object.hasOwn(given, input.name) ? given[input.name] : this.#valueOf(input, operation),
          ];
        }),
    );
  }

  /** Undefined unless they name just what was created, as an undo must remove nothing else. */
  valuesToUndo(undo: Operation, thing: Thing): Values | undefined {
    const keys = undo.inputs.filter((one) => one.in === 'path');
    const sent = [...thing.values].filter(([one]) => one.in === 'path');
    const isBelow = shapeOf(undo.path).startsWith(shapeOf(thing.operation.path));
    const given = keys.map((key, at): [string, unknown] => {
      if (isBelow && sent[at]) return [key.name, sent[at][1]];
      const isSubject = key === keys.at(-1) && undo.resource === thing.operation.resource;
      const source = isSubject ? thing : this.things.get(key.resource ?? '');
      const isOwn = source?.operation.effect === 'create' || key !== keys.at(-1);
      return [
        key.name,
        (isOwn ? this.#keyValue(source, key, undo) : undefined)?.value ??
          (key === keys.at(-1) ? undefined : asLiteral(key.example)),
      ];
    });
    if (given.some(([, value]) => value === undefined)) return undefined;
    return this.valuesFor(undo, Object.fromEntries(given));
  }

  #keyValue(
    thing: Thing | undefined,
    input: Input,
    user: Operation,
  ): { value: unknown } | undefined {
    const key = thing && keyOf(thing.operation, input, isSoleKey(input, user));
    if (!key || (key.input && !thing.values.has(key.input))) return undefined;
    this.origins.set(input, thing);
    return { value: key.output ? this.saved(thing, key.output) : thing.values.get(key.input) };
  }

  /** The token of a variable that holds that output of the thing. */
  saved({ operation, args }: Thing, output: Output): string {
    const path = pathOf(output, operation.items ? `${operation.items}[0]` : '$');
    const known = Object.entries(args.save ?? {}).find(([, one]) => one === path)?.[0];
    const name =
      known ??
      this.#newName(
        output.name === 'id' ? operation.resource : `${operation.resource} ${output.name}`,
      );
    args.save = { ...args.save, [name]: path };
    return `\${vars.${name}}`;
  }

  /** Adds the steps that carry the operation out. If it cannot, it leaves no trace and says why. */
  attempt(operation: Operation): Thing | Unplanned {
    const saves = this.steps.flatMap(({ http }) => (http ? [[http, http.save] as const] : []));
    const [length, things, names] = [this.steps.length, new Map(this.things), new Set(this.#names)];
    const chain = [...this.#producing, operation.id];
    this.#producing.push(operation.id);
    try {
      if (chain.indexOf(operation.id) < chain.length - 1)
        unsupported(`These operations each need what the next one makes: ${chain.join(', ')}.`);
      if (this.#rules.skipped.has(operation.id))
        needsEvidence(`It needs ${operation.id}, which api.skip leaves out.`, GIVE_A_VALUE);
      if (++this.#attempts > MOST_ATTEMPTS)
        unsupported(
          `${operation.id} is beyond the ${MOST_ATTEMPTS} requests that a plan tries for one scenario.`,
        );
      return this.#produce(operation);
    } catch (error) {
      if (!(error instanceof Unplanned)) throw error;
      [this.steps.length, this.things, this.#names] = [length, things, names];
      for (const [http, save] of saves) http.save = save;
      return error;
    } finally {
      this.#producing.pop();
    }
  }

  #valueOf(input: Input, operation: Operation): unknown {
    const { name, resource, example, generate, sample, unfit } = input;
    const isOwnKey =
      operation.effect === 'create' &&
      resource === operation.resource &&
      input.type !== 'array' &&
      (input.in !== 'path' || operation.path.endsWith(`{${name}}`));
    const isReference =
      resource !== undefined &&
      !isOwnKey &&
      (input.in === 'path' || this.#catalog.of(resource).length > 0);
    const found = isReference ? this.#referenceFor(input, operation) : undefined;
    if (found && !(found instanceof Unplanned))
      return input.type === 'array' ? [found.value] : found.value;
    // Under any other name than a random one, it may replace what is there.
    const mustBeNew = isOwnKey && input.in === 'path' && !this.#rules.disposable;
    if (mustBeNew && !generate)
      needsEvidence(
        `${operation.id} may replace an existing ${resource}.`,
        '`values` in the intent, or api.disposable: true',
      );
    // Only a 201 says that what came back is new, and so may be deleted.
    const mayGiveOld =
      mayFindOne(operation) ||
      (operation.effect === 'create' &&
        !this.#rules.disposable &&
        !operation.statuses.includes(201));
    const mayBeTaken = generate && !isReference && isKeyName(name) && mayGiveOld;
    if (example !== undefined && !mustBeNew && !mayBeTaken) return asLiteral(example);
    // A made-up key would name nothing.
    if (isReference && !input.choice && !isFreeValue(name)) {
      if (found) throw found;
      needsEvidence(
        `Nothing gives ${operation.id} an existing ${resource} for ${name}.`,
        GIVE_A_VALUE,
      );
    }
    if (generate) {
      const variable = this.#newName(name);
      const random =
        generate === 'uuid'
          ? { uuid: {} }
          : { string: { length: GENERATED_LENGTH, charset: 'alpha' as const } };
      this.steps.push({ generate: { random, into: { var: variable } } });
      return `\${vars.${variable}}${generate === 'email' ? '@example.com' : ''}`;
    }
    if (sample !== undefined) return asLiteral(sample);
    if (input.in === 'wholeBody' && unfit === undefined)
      unsupported(
        `${operation.id} takes ${operation.mediaType}, and has no example of it as text.`,
      );
    return needsEvidence(
      `No valid value is known for ${unfit ?? name} of ${operation.id}.`,
      GIVE_A_VALUE,
    );
  }

  /** One of its own is safer to act on than the one that an example names. */
  #referenceFor(input: Input, user: Operation): { value: unknown } | Unplanned | undefined {
    const { resource = '', example, choice } = input;
    const { chosen, disposable } = this.#rules;
    const known = this.#keyValue(this.things.get(resource), input, user);
    if (known) return known;
    let refusal: Unplanned | undefined;
    for (const source of this.#catalog.sourcesFor(input, user, chosen)) {
      const creates = source.effect === 'create' && source.resource === resource;
      if (source.effect === 'create' && source.undo === undefined && !disposable) continue;
      if (!creates && (example !== undefined || choice || isFreeValue(input.name))) continue;
      const earlier = this.things.get(source.resource);
      const thing = earlier?.operation === source ? earlier : this.#carryOut(source);
      if (!(thing instanceof Unplanned)) {
        if (!this.things.has(resource)) this.things.set(resource, thing);
        return this.#keyValue(thing, input, user);
      }
      if (source.resource === resource) refusal ??= thing;
    }
    return refusal;
  }

  /** A list may be empty until something is added to it. */
  #carryOut(source: Operation): Thing | Unplanned {
    const adder = source.effect === 'read' ? this.#catalog.adderTo(source.path) : undefined;
    if (adder && this.things.get(adder.resource)?.operation !== adder) this.attempt(adder);
    const thing = this.attempt(source);
    if (adder && !(thing instanceof Unplanned)) this.things.set(source.resource, thing);
    return thing;
  }

  #newName(words: string): string {
    const base = camelCase(wordsOf(words).join('_')) || 'value';
    let name = base;
    for (let count = 2; this.#names.has(name); count++) name = `${base}${count}`;
    this.#names.add(name);
    return name;
  }
}

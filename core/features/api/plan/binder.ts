// Gives each input of an operation a value, adding the steps that make those values.
import { asParam } from '../contract/mutations.ts';
import { FORM_TYPE, JSON_TYPE } from '../contract/openapi.ts';
import { wordsOf } from '../../../base/wording.ts';
import type { HttpArgs, Request } from '../steps/fields.ts';
import { camelCase, unknownName } from '../../../language/steps/schema/fields.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral, isWholeToken } from '../../../language/steps/schema/tokens.ts';
import { GENERATED_LENGTH } from '../discover/facts.ts';
import type { Graph, Input, Operation } from '../discover/graph.ts';
import { needsEvidence, theOne, unsupported } from './outcomes.ts';

const GIVE_A_VALUE = 'an example in the contract, or `values` in the intent';

export interface Rules {
  chosen: string[];
  disposable: boolean;
}

/** Something that an earlier step created or listed. */
export interface Thing {
  operation: Operation;
  /** The step's arguments, whose `save` grows as later steps need values. */
  args: Pick<HttpArgs, 'save'>;
}

export function member(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(asLiteral(name))}]`;
}

export class Binder {
  readonly steps: Step[] = [];
  /** The newest of each resource. */
  readonly things = new Map<string, Thing>();
  readonly #graph: Graph;
  readonly #rules: Rules;
  readonly #produce: (operation: Operation) => void;
  readonly #names = new Set<string>();
  readonly #producing: string[] = [];

  /** `produce` adds a step that carries the operation out, and enters its thing. */
  constructor(graph: Graph, rules: Rules, produce: (operation: Operation) => void) {
    this.#graph = graph;
    this.#rules = rules;
    this.#produce = produce;
  }

  /** By the names of its inputs. */
  valuesFor(
    operation: Operation,
    given: Record<string, unknown> = {},
    omitted: string[] = [],
  ): Map<Input, unknown> {
    const names = operation.inputs.map(({ name }) => name);
    const stranger = [...Object.keys(given), ...omitted].find((name) => !names.includes(name));
    if (stranger !== undefined)
      needsEvidence(`${operation.id}: ${unknownName('input', stranger, names)}`);
    return new Map(
      operation.inputs
        .filter(({ name, required }) => (required || name in given) && !omitted.includes(name))
        .map((input) => [
          input,
          input.name in given ? given[input.name] : this.#valueOf(input, operation),
        ]),
    );
  }

  requestOf(operation: Operation, values: Map<Input, unknown>): Request {
    const { op, method, path, mediaType } = operation;
    const at = (...places: Input['in'][]): [string, unknown][] =>
      [...values].flatMap(([input, value]): [string, unknown][] =>
        places.includes(input.in) ? [[input.name, value]] : [],
      );
    const texts = (pairs: [string, unknown][]): Request['query'] =>
      pairs.length > 0
        ? Object.fromEntries(pairs.map(([name, value]) => [name, asParam(value)]))
        : undefined;
    const takesJson =
      mediaType === undefined
        ? operation.inputs.some((one) => one.in === 'body')
        : JSON_TYPE.test(mediaType);
    if (!takesJson && mediaType !== FORM_TYPE && at('body', 'wholeBody').length > 0)
      unsupported(`${operation.id} takes ${mediaType}, and a plan writes only JSON and forms.`);
    const body = takesJson
      ? { json: at('wholeBody')[0]?.[1] ?? Object.fromEntries(at('body')) }
      : { form: texts(at('body')) };
    if (op)
      return { op: asLiteral(op), params: texts(at('path', 'query', 'header', 'cookie')), ...body };
    const inPath = new Map(
      at('path').map(([name, value]) => [
        name,
        isWholeToken(value) ? value : encodeURIComponent(String(asParam(value))),
      ]),
    );
    const url = asLiteral(path).replace(
      /\{([^}]*)\}/g,
      (_match, name: string) => inPath.get(name) ?? '',
    );
    return {
      method,
      url,
      query: texts(at('query')),
      headers: texts(at('header')) as Request['headers'],
      ...body,
    };
  }

  /** The output that an input of that name and type refers to the thing by. */
  keyOf(
    { outputs, resource }: Operation,
    { name, type }: Pick<Input, 'name' | 'type'>,
  ): Operation['outputs'][number] | undefined {
    const fitting = outputs.filter(
      (one) =>
        !type ||
        !one.type ||
        one.type === type ||
        (one.type === 'integer' && /string|number/.test(type)),
    );
    const [words, last] = [wordsOf(name).join('-'), wordsOf(name).at(-1)];
    return [words, last, ...(last === 'id' ? [`${resource}-id`] : [])]
      .flatMap((wanted) => fitting.filter((one) => wordsOf(one.name).join('-') === wanted))
      .at(0);
  }

  /** The token of a variable that holds that output of the thing. */
  saved({ operation, args }: Thing, output: string): string {
    const path = `${operation.items ? `${operation.items}[0]` : '$'}${member(output)}`;
    const known = Object.entries(args.save ?? {}).find(([, one]) => one === path)?.[0];
    const name =
      known ??
      this.#newName(output === 'id' ? operation.resource : `${operation.resource} ${output}`);
    args.save = { ...args.save, [name]: path };
    return `\${vars.${name}}`;
  }

  #valueOf(input: Input, operation: Operation): unknown {
    const { name, resource, example, generate, sample } = input;
    const isOwnKey = operation.effect === 'create' && resource === operation.resource;
    const isReference =
      resource !== undefined &&
      !isOwnKey &&
      (input.in === 'path' || this.#graph.operations.some((one) => one.resource === resource));
    const thing = isReference ? this.#thingFor(input) : undefined;
    const key = thing && this.keyOf(thing.operation, input);
    if (thing && key) return this.saved(thing, key.name);
    if (example !== undefined) return asLiteral(example);
    // A made-up key would name nothing.
    const isChoice = sample !== undefined && generate === undefined && input.type === 'string';
    if (isReference && !isChoice)
      needsEvidence(
        `Nothing gives ${operation.id} an existing ${resource} for ${name}.`,
        GIVE_A_VALUE,
      );
    if (generate) {
      const variable = this.#newName(name);
      const random = generate === 'uuid' ? { uuid: {} } : { string: { length: GENERATED_LENGTH } };
      this.steps.push({ generate: { random, into: { var: variable } } });
      return `\${vars.${variable}}`;
    }
    if (sample !== undefined) return asLiteral(sample);
    return needsEvidence(`No valid value is known for ${name} of ${operation.id}.`, GIVE_A_VALUE);
  }

  /** One of its own is safer to act on than the one that an example names. */
  #thingFor(input: Input): Thing | undefined {
    const { resource = '', example } = input;
    if (this.things.has(resource)) return this.things.get(resource);
    const sources = this.#graph.operations.filter(
      (one) => one.resource === resource && this.keyOf(one, input),
    );
    const canCreate = ({ effect, undo }: Operation): boolean =>
      effect === 'create' && (undo !== undefined || this.#rules.disposable);
    const producer =
      theOne(sources.filter(canCreate), this.#rules.chosen, `create the ${resource}`) ??
      (example === undefined
        ? theOne(
            sources.filter(({ verb, items }) => verb === 'list' && items),
            this.#rules.chosen,
            `find a ${resource}`,
          )
        : undefined);
    if (!producer) return undefined;
    if (this.#producing.includes(producer.id))
      unsupported(
        `These operations each need what the next one makes: ${[...this.#producing, producer.id].join(', ')}.`,
      );
    this.#producing.push(producer.id);
    this.#produce(producer);
    this.#producing.pop();
    return this.things.get(resource);
  }

  #newName(words: string): string {
    const base = camelCase(wordsOf(words).join('_')) || 'value';
    let name = base;
    for (let count = 2; this.#names.has(name); count++) name = `${base}${count}`;
    this.#names.add(name);
    return name;
  }
}

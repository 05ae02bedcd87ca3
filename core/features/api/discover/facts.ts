// What each kind of witness says about operations.
import type { DeclaredOperation } from '../declared-operations.ts';
import { negativeCases, validRequest, validValue } from '../contract/mutations.ts';
import {
  exampleOf,
  FORM_TYPE,
  JSON_TYPE,
  routeFor,
  routeKey,
  type ContractOperation,
  type OpenApi,
} from '../contract/openapi.ts';
import {
  breachesOf,
  flattened,
  requiredOf,
  sampleOf,
  typeOf,
  type Schema,
} from '../contract/schemas.ts';
import { UserError } from '../../../base/errors.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import type { Fact, Input, Operation } from './graph.ts';

const ID_LIKE = /^(\d+|[\da-f]{8}-[\da-f-]{27}|(?=.*\d)[\w-]{16,})$/i;
export const GENERATED_LENGTH = 8;

function generatorFor(schema: Schema): Input['generate'] {
  const { format, pattern, minLength = 0, maxLength = Infinity, oneOf, anyOf } = schema;
  if (typeOf(schema) !== 'string' || (schema.enum ?? schema.const ?? pattern ?? oneOf ?? anyOf))
    return undefined;
  if (format) return format === 'uuid' ? format : undefined;
  return Number(minLength) <= GENERATED_LENGTH && Number(maxLength) >= GENERATED_LENGTH
    ? 'string'
    : undefined;
}

function inputOf(
  name: string,
  place: Input['in'],
  required: boolean,
  schema: Schema = {},
  example: unknown,
): Input {
  const about = { name, in: place, required, type: typeOf(schema) };
  if (!required) return about;
  if (example !== undefined && breachesOf(example, schema, 'request').length === 0)
    return { ...about, example };
  return { ...about, generate: generatorFor(flattened(schema)), sample: sampleOf(schema) };
}

function bodyInputs({ body }: ContractOperation): Input[] {
  if (!body || (!body.required && !JSON_TYPE.test(body.type))) return [];
  if (!JSON_TYPE.test(body.type) && body.type !== FORM_TYPE)
    return [{ name: 'body', in: 'wholeBody', required: true, sample: '' }];
  const schema = flattened(body.schema);
  const { properties = {}, oneOf, anyOf, minProperties } = schema;
  // Its parts depend on each other, so they are taken from one value that is known to fit.
  if (typeOf(schema) !== 'object' || (oneOf ?? anyOf ?? minProperties ?? schema.if ?? schema.not)) {
    const value = validValue(body);
    if (!isMap(value)) return [{ name: 'body', in: 'wholeBody', required: true, sample: value }];
    return Object.entries(value).map(([name, example]) => ({
      name,
      in: 'body',
      required: true,
      example,
    }));
  }
  const [whole, required] = [exampleOf(body), requiredOf(schema, 'request')];
  return [...new Set([...Object.keys(properties), ...required])]
    .filter((name) => !properties[name]?.readOnly)
    .map((name) => {
      const part = properties[name];
      return inputOf(
        name,
        'body',
        required.includes(name),
        part,
        (isMap(whole) ? whole[name] : undefined) ?? exampleOf({ schema: part }),
      );
    });
}

function outputsOf(written: Schema | undefined): Pick<Operation, 'outputs' | 'items'> {
  const schema = flattened(written);
  const fieldsOf = ({ properties = {} }: Schema): Operation['outputs'] =>
    Object.entries(properties).map(([name, part]) => ({ name, type: typeOf(part) }));
  if (typeOf(schema) === 'array') return { items: '$', outputs: fieldsOf(flattened(schema.items)) };
  const fields = fieldsOf(schema);
  const envelope = fields.find(
    ({ name, type }) => type === 'array' && /^(items|data|results)$/.test(name),
  );
  if (!envelope || fields.some(({ name }) => name === 'id')) return { outputs: fields };
  return {
    items: `$.${envelope.name}`,
    outputs: fieldsOf(flattened(flattened(schema.properties?.[envelope.name]).items)),
  };
}

export function contractFacts({ operations }: OpenApi, origin: string): Fact[] {
  const counts = Map.groupBy(operations, ({ id }) => id);
  return operations.map((operation) => {
    const { id, method, path, tags, parameters, body, responses, emits } = operation;
    const statuses = Object.keys(responses).filter((key) => /^[1-5](\d\d|xx)$/i.test(key));
    const content = responses[statuses.find((key) => key.startsWith('2')) ?? '']?.content ?? {};
    const name = counts.get(id)?.length === 1 ? id : `${method} ${path}`;
    const fact: Fact = {
      id: name,
      op: name,
      method,
      path,
      tags,
      emits,
      mediaType: body?.type,
      authority: 'contract',
      origin,
    };
    try {
      return {
        ...fact,
        inputs: [
          ...parameters.map((one) =>
            inputOf(
              one.name,
              one.in as Input['in'],
              one.required === true || one.in === 'path',
              one.schema,
              exampleOf(one),
            ),
          ),
          ...bodyInputs(operation),
        ],
        ...outputsOf(Object.entries(content).find(([type]) => JSON_TYPE.test(type))?.[1]?.schema),
        statuses: statuses.map((key) => Number(key) || key.toLowerCase()),
        breakable:
          (!body?.required || JSON_TYPE.test(body.type)) &&
          !negativeCases(operation, validRequest(operation, {})).next().done,
      };
    } catch (error) {
      if (error instanceof UserError) return { ...fact, blocked: error.message };
      throw error;
    }
  });
}

function jsonTypeOf(value: unknown): string | undefined {
  if (value === null) return undefined;
  return Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
}

/** `known` routes lend their templates. Values that were sent are left out, as they may be secrets. */
export function observedFacts(
  log: Exchange[],
  known: Fact[],
  prefix: string,
  origin: string,
): Fact[] {
  const calls = log
    .filter(({ path }) => path.startsWith(`${prefix}/`))
    .map((exchange) => {
      const own = exchange.path.slice(prefix.length);
      let count = 0;
      const guess = own
        .split('/')
        .map((part) => (ID_LIKE.test(part) ? `{id${count++ || ''}}` : part))
        .join('/');
      return {
        ...exchange,
        path:
          routeFor(
            known.filter(({ method }) => method === exchange.method),
            own,
          )?.path ?? guess,
      };
    });
  return [...Map.groupBy(calls, routeKey).values()].flatMap((group): Fact[] => {
    const best = group.find(({ status }) => Number(status) < 300) ?? group[0];
    if (!best) return [];
    const [sent, answer] = [parseJson(best.requestBody ?? ''), parseJson(best.responseBody ?? '')];
    const item: unknown = Array.isArray(answer) ? answer[0] : answer;
    const fieldsOf = (value: unknown): Operation['outputs'] =>
      Object.entries(isMap(value) ? value : {}).map(([name, part]) => ({
        name,
        type: jsonTypeOf(part),
      }));
    return [
      {
        method: best.method,
        path: best.path,
        inputs: fieldsOf(sent).map((field) => ({ ...field, in: 'body', required: true })),
        outputs: fieldsOf(item),
        items: Array.isArray(answer) ? '$' : undefined,
        statuses: [...new Set(group.map(({ status }) => Number(status)))].sort(),
        authority: 'observed',
        origin,
      },
    ];
  });
}

/** One that gives no method and path speaks of the known operation with its id. */
export function declaredFacts(
  declared: Record<string, DeclaredOperation>,
  known: Fact[],
  origin: string,
): Fact[] {
  return Object.entries(declared).map(([id, { inputs, outputs, emits, ...given }]) => {
    const same = known.find((one) => one.id === id || `${one.method} ${one.path}` === id);
    const { method = same?.method, path = same?.path } = given;
    if (!method || !path)
      throw new UserError(
        `api.operations.${id} needs a \`method\` and a \`path\`, as no evidence has that id.`,
      );
    const own = Object.entries(inputs ?? {}).map(([name, said]): Input => {
      const earlier = same?.inputs?.find((one) => one.name === name);
      const example =
        said.example === undefined || (said.type ?? earlier?.type ?? 'string') === 'string'
          ? said.example
          : parseJson(said.example);
      return {
        name,
        in: path.includes(`{${name}}`) ? 'path' : 'body',
        required: true,
        ...earlier,
        ...said,
        example: example ?? earlier?.example,
      };
    });
    return {
      ...given,
      id,
      method: method.toUpperCase(),
      path,
      inputs: inputs && [...(same?.inputs ?? []).filter(({ name }) => !(name in inputs)), ...own],
      outputs: outputs && Object.entries(outputs).map(([name, type]) => ({ name, type })),
      emits: emits === undefined ? undefined : [emits].flat(),
      authority: 'declared',
      origin,
    };
  });
}

// The schemas in OpenAPI and AsyncAPI documents.
import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { sample } from 'openapi-sampler';
import { messageOf, UserError } from '../../../base/errors.ts';
import { compileRegex } from '../../../language/element/patterns.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { isJsonObject, parseJson, parseSafeJson } from '../../../language/steps/schema/json.ts';

export interface Schema {
  type?: string | string[];
  format?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  allOf?: Schema[];
  readOnly?: boolean;
  writeOnly?: boolean;
  [keyword: string]: unknown;
}

/** A request leaves out what is `readOnly`, and a response what is `writeOnly`. */
export type Direction = 'request' | 'response';

const BREACHES_LISTED = 10;
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'];
// prettier-ignore
const PARTS = ['items', 'prefixItems', 'additionalProperties', 'unevaluatedProperties', 'unevaluatedItems', 'contains', 'propertyNames', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'];
// prettier-ignore
const RULES = ['type', 'format', 'enum', 'const', 'required', 'pattern', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems', 'uniqueItems', 'minProperties', 'maxProperties', 'dependentRequired'];

const ajv = new Ajv2020({
  strict: false,
  allErrors: true,
  logger: false,
  validateSchema: false,
  multipleOfPrecision: 8,
  code: { regExp: Object.assign((pattern: string) => compileRegex(pattern), { code: '' }) },
});
formats(ajv);

const validators = {
  request: new WeakMap<Schema, ValidateFunction>(),
  response: new WeakMap<Schema, ValidateFunction>(),
};

/** As JSON Schema 2020-12 with no cycle: each part that has parts becomes a definition. */
function toJsonSchema(root: Schema, direction: Direction): object {
  const [$defs, numbers] = [{} as Record<number, object>, new Map<Schema, number>()];
  const refer = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(refer);
    if (!isMap(part)) return part;
    if (![...MAPS, ...PARTS].some((key) => key in part)) return convert(part);
    if (!numbers.has(part)) {
      const number = numbers.size;
      numbers.set(part, number);
      $defs[number] = convert(part);
    }
    return { $ref: `#/$defs/${numbers.get(part)}` };
  };
  const convert = (schema: Schema): object => {
    const result: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(schema)) {
      if (RULES.includes(key)) result[key] = value;
      if (PARTS.includes(key))
        result[key === 'items' && Array.isArray(value) ? 'prefixItems' : key] = refer(value);
      if (MAPS.includes(key) && isMap(value))
        result[key] = Object.fromEntries(
          Object.entries(value).map(([name, part]) => [name, refer(part)]),
        );
    }
    result.required = requiredOf(schema, direction, flattened(schema).properties);
    // In OpenAPI 3.0 these are flags on the plain bound.
    for (const [flag, bound] of [
      ['exclusiveMinimum', 'minimum'],
      ['exclusiveMaximum', 'maximum'],
    ] as const)
      if (typeof schema[flag] === 'boolean')
        result[flag] = schema[flag] ? schema[bound] : undefined;
    if (schema.nullable !== true) return result;
    if (!schema.type || schema.allOf || schema.oneOf || schema.anyOf)
      return { if: { type: 'null' }, else: result };
    return {
      ...result,
      type: [schema.type, 'null'].flat(),
      enum: schema.enum && [...schema.enum, null],
    };
  };
  return { allOf: [refer(root)], $defs };
}

export function requiredOf(
  schema: Schema,
  direction: Direction,
  properties = schema.properties,
): string[] {
  const absent = direction === 'request' ? 'readOnly' : 'writeOnly';
  return Array.isArray(schema.required)
    ? schema.required.filter((name) => !properties?.[name]?.[absent])
    : [];
}

function wording({ instancePath, message, params }: ErrorObject, subject: string): string {
  const place = instancePath
    .split('/')
    .slice(1)
    .map((part) => (/^\d+$/.test(part) ? `[${part}]` : `.${part}`));
  const { additionalProperty, allowedValues } = params as {
    additionalProperty?: string;
    allowedValues?: unknown[];
  };
  const detail = additionalProperty ?? allowedValues?.join(', ');
  return `${place.length > 0 ? `$${place.join('')}` : subject} ${message}${detail ? `: ${detail}` : ''}`;
}

/** How the value breaks the schema, if it does. */
export function breachesOf(
  value: unknown,
  schema: Schema,
  direction: Direction,
  subject = 'the body',
): string[] {
  let validate = validators[direction].get(schema);
  try {
    validate ??= ajv.compile(toJsonSchema(schema, direction));
  } catch (error) {
    throw new UserError(
      `A schema of the contract cannot be used: ${messageOf(error)}.`,
      'reins lint',
    );
  }
  validators[direction].set(schema, validate);
  if (validate(parseJson(JSON.stringify(value) ?? ''))) return [];
  const errors = (validate.errors ?? []).filter(({ keyword }) => keyword !== 'if');
  return [...new Set(errors.map((error) => wording(error, subject)))].slice(0, BREACHES_LISTED);
}

/** With the keywords of its `allOf` as its own. */
export function flattened(schema: Schema = {}, depth = 0): Schema {
  if (!Array.isArray(schema.allOf) || depth > 8) return schema;
  const parts = [...schema.allOf.map((part) => flattened(part, depth + 1)), schema];
  return {
    ...(Object.assign({}, ...parts) as Schema),
    allOf: undefined,
    properties: Object.assign(
      {},
      ...parts.map(({ properties }) => properties),
    ) as Schema['properties'],
    required: parts.flatMap(({ required }) => (Array.isArray(required) ? required : [])),
  };
}

export function typeOf(schema: Schema = {}): string | undefined {
  const { type, properties = {}, items } = flattened(schema);
  const named = [type ?? []].flat().find((one) => one !== 'null');
  return named ?? (items ? 'array' : Object.keys(properties).length > 0 ? 'object' : undefined);
}

/** The same value each time, and only what is required. Undefined if it finds none that fits. */
export function sampleOf(schema: Schema): unknown {
  const fitting = (value: unknown): boolean =>
    value !== undefined && breachesOf(value, schema, 'request').length === 0;
  const made = [true, false].values().map((skipNonRequired) => {
    try {
      return sample(schema as object, {
        skipNonRequired,
        skipReadOnly: true,
        quiet: true,
        enablePatterns: true,
        maxSampleDepth: 5,
      });
    } catch {
      return undefined;
    }
  });
  return made.find(fitting);
}

/** Text becomes a number or a truth value where the schema wants one, as a variable is always text. */
export function coerced(value: unknown, written: Schema | undefined): unknown {
  const schema = flattened(written);
  if (Array.isArray(value)) return value.map((item) => coerced(item, schema.items));
  if (isJsonObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, coerced(item, schema.properties?.[key])]),
    );
  if (typeof value !== 'string' || [schema.type].flat().includes('string')) return value;
  const type = typeOf(schema);
  return type && typeof parseJson(value) === (type === 'integer' ? 'number' : type)
    ? parseSafeJson(value)
    : value;
}

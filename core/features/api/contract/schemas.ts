// Judges values by the schemas in OpenAPI and AsyncAPI documents.
import type { SchemaValidateFunction } from 'ajv';
import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { messageOf, UserError } from '../../../base/errors.ts';
import { compileRegex } from '../../../language/element/patterns.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { flattened, requiredOf, type Direction, type Schema } from './shape.ts';
import { listedVariants } from './variants.ts';

const BREACHES_LISTED = 10;
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'];
/** These speak of the value itself, and the others of what it holds. */
const IN_PLACE = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas'];
// prettier-ignore
const PARTS = ['items', 'prefixItems', 'additionalProperties', 'unevaluatedProperties', 'unevaluatedItems', 'contains', 'propertyNames', ...IN_PLACE, ...MAPS];
// prettier-ignore
const RULES = ['type', 'format', 'enum', 'const', 'required', 'pattern', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems', 'uniqueItems', 'minProperties', 'maxProperties', 'dependentRequired'];

const ajv = new Ajv2020({
  strict: false,
  allErrors: true,
  logger: false,
  validateSchema: false,
  multipleOfPrecision: 8,
  code: {
    optimize: false,
    regExp: Object.assign((pattern: string) => compileRegex(pattern), { code: '' }),
  },
});
formats(ajv);

// A schema may lead to the whole document, so each part is compiled only when a value reaches it.
const judgePart: SchemaValidateFunction = (
  part: () => ValidateFunction,
  data,
  _parent,
  context,
) => {
  const validate = part();
  const isValid = validate(data, context);
  judgePart.errors = validate.errors ?? undefined;
  return isValid;
};
ajv.addKeyword({ keyword: 'part', validate: judgePart });

const validators = {
  request: new WeakMap<Schema, ValidateFunction>(),
  response: new WeakMap<Schema, ValidateFunction>(),
};
/** By their text, as a document says `type: string` thousands of times. */
const plainValidators = new Map<string, ValidateFunction>();

const hasParts = (schema: Schema): boolean => PARTS.some((key) => key in schema);

function validatorOf(schema: Schema, direction: Direction): ValidateFunction {
  const known = validators[direction].get(schema);
  if (known) return known;
  try {
    const converted = toJsonSchema(schema, direction);
    const text = hasParts(schema) ? undefined : JSON.stringify(converted);
    const validate = plainValidators.get(text ?? '') ?? ajv.compile(converted);
    if (text) plainValidators.set(text, validate);
    validators[direction].set(schema, validate);
    return validate;
  } catch (error) {
    throw new UserError(
      `A schema of the contract cannot be used: ${messageOf(error)}.`,
      'reins lint',
    );
  }
}

/** As JSON Schema 2020-12 with no cycle. */
function toJsonSchema(root: Schema, direction: Direction): object {
  const open = new Set<Schema>();
  const convert = (schema: Schema, around: Schema['properties']): object => {
    // A variant may extend the schema that lists it.
    if (open.has(schema)) return {};
    open.add(schema);
    const properties = { ...around, ...flattened(schema).properties };
    const refer = (part: unknown, key: string): unknown => {
      if (Array.isArray(part)) return part.map((one) => refer(one, key));
      if (!isMap(part)) return part;
      if (IN_PLACE.includes(key)) return convert(part, properties);
      return { part: () => validatorOf(part, direction) };
    };
    const result: Record<string, unknown> = {};
    const variants = listedVariants(schema);
    for (const [key, value] of Object.entries(schema)) {
      if (RULES.includes(key)) result[key] = value;
      else if (MAPS.includes(key))
        result[key] = Object.fromEntries(
          Object.entries(isMap(value) ? value : {}).map(([name, part]) => [name, refer(part, key)]),
        );
      else if (PARTS.includes(key))
        result[key === 'items' && Array.isArray(value) ? 'prefixItems' : key] = refer(value, key);
    }
    if (variants) {
      const list = schema.oneOf ? 'oneOf' : 'anyOf';
      const tagged = (tags: string[]): object => ({
        type: 'object',
        required: [variants.property],
        properties: { [variants.property]: { enum: tags } },
      });
      const tags = [...variants.schemas.keys()];
      result.allOf = [
        result.allOf ?? [],
        [...variants.schemas].map(([tag, one]) => ({ if: tagged([tag]), then: refer(one, list) })),
        {
          if: tagged(tags),
          else: direction === 'request' ? tagged(tags) : { [list]: result[list] },
        },
      ].flat();
      result[list] = undefined;
    }
    open.delete(schema);
    result.required = requiredOf(schema, direction, properties);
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
  return convert(root, {});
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
  const validate = validatorOf(schema, direction);
  if (validate(parseJson(JSON.stringify(value) ?? ''))) return [];
  const errors = (validate.errors ?? []).filter(({ keyword }) => keyword !== 'if');
  return [...new Set(errors.map((error) => wording(error, subject)))].slice(0, BREACHES_LISTED);
}

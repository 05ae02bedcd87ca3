// What a request of the contract takes, with a value for each part that is sent.
import { isMap } from '../../../language/steps/schema/fields.ts';
import { examplesOf, type Examples } from '../contract/examples.ts';
import {
  FORM_TYPE,
  isRequired,
  JSON_TYPE,
  MULTIPART_TYPE,
  type ContractOperation,
} from '../contract/openapi.ts';
import { sampleOf } from '../contract/samples.ts';
import { flattened, partsOf, requiredOf, typeOf, type Schema } from '../contract/shape.ts';
import { isKeyName, resourceInName } from '../plan/naming.ts';
import type { Input } from './graph.ts';

export const GENERATED_LENGTH = 8;
// prettier-ignore
const TIES = ['oneOf', 'anyOf', 'discriminator', 'minProperties', 'maxProperties', 'dependentRequired', 'dependentSchemas', 'if', 'not'];

const hasTies = (schema: Schema = {}): boolean =>
  partsOf(schema).some((part) => TIES.some((key) => key in part));

function generatorFor(written: Schema | undefined): Input['generate'] {
  const schema = flattened(written);
  const { format, pattern, minLength = 0, maxLength = Infinity } = schema;
  const isFree = (schema.enum ?? schema.const ?? pattern) === undefined && !schema.default;
  if ((typeOf(schema) ?? 'string') !== 'string' || !isFree || hasTies(written)) return undefined;
  const holds = (length: number): boolean =>
    Number(minLength) <= length && Number(maxLength) >= length;
  if (format === 'uuid') return format;
  if (format === 'email')
    return holds(GENERATED_LENGTH + '@example.com'.length) ? format : undefined;
  return (!format || format === 'string') && holds(GENERATED_LENGTH) ? 'string' : undefined;
}

function isFile(written: Schema | undefined): boolean {
  const schema = flattened(flattened(written).items ?? written);
  return schema.format === 'binary' || schema.contentMediaType !== undefined;
}

/** The contract spells its value out, or its schema leaves little open. */
function isChoice(written: Schema | undefined): boolean {
  const schema = flattened(flattened(written).items ?? written);
  return (
    (schema.enum ?? schema.const ?? schema.default) !== undefined ||
    typeOf(schema) === 'boolean' ||
    /^(date|time)/.test(schema.format ?? '')
  );
}

function inputOf(
  name: string,
  place: Input['in'],
  required: boolean,
  holder: Examples,
  isSent = required,
): Input {
  const { schema } = holder;
  const about = {
    name,
    in: place,
    required,
    type: typeOf(schema),
    file: isFile(schema) || undefined,
  };
  if (!isSent) return about;
  const { value, isExample, fault } = sampleOf(holder);
  if (fault !== undefined) return { ...about, unfit: `${name}${fault}` };
  const sent = { ...about, usual: !required || undefined };
  // An empty part of a path would lead to another route.
  if (isExample && (value !== '' || place !== 'path'))
    return {
      ...sent,
      example: value,
      generate: place === 'path' || isKeyName(name) ? generatorFor(schema) : undefined,
    };
  return {
    ...sent,
    generate: generatorFor(schema),
    sample: value,
    choice: isChoice(schema) || undefined,
  };
}

function bodyInputs({ body, method }: ContractOperation): Input[] {
  if (!body || (!body.required && /^(GET|HEAD)$/.test(method))) return [];
  const [schema, isJson] = [flattened(body.schema), JSON_TYPE.test(body.type)];
  const whole = { name: 'body', in: 'wholeBody', required: true } as const;
  if (!isJson && body.type !== FORM_TYPE && body.type !== MULTIPART_TYPE) {
    const text = examplesOf({ ...body, schema: { type: 'string' } }).find(
      (one) => typeof one === 'string',
    );
    const isText = (typeOf(schema) ?? 'string') === 'string';
    const sample = text ?? (isText ? sampleOf(body).value : undefined);
    return body.required || sample !== undefined ? [{ ...whole, sample }] : [];
  }
  const [properties, required] = [schema.properties ?? {}, requiredOf(schema, 'request')];
  const names = [...new Set([...Object.keys(properties), ...required])].filter(
    (name) => !flattened(properties[name]).readOnly,
  );
  const { value, isExample, fault } = sampleOf(
    body.schema ? body : { ...body, schema: { type: 'object' } },
  );
  const isObject = (typeOf(schema) ?? 'object') === 'object';
  if (!isObject || (hasTies(body.schema) && !isMap(value)))
    return [
      {
        ...whole,
        sample: value,
        unfit: fault === undefined ? undefined : fault.replace(/^\./, '') || 'the body',
      },
    ];
  const fields = isMap(value) ? value : {};
  // Its parts depend on each other, so they are taken from one value that is known to fit.
  if (hasTies(body.schema))
    return [...new Set([...Object.keys(fields), ...names])].map((name) => ({
      ...inputOf(name, 'body', false, { schema: properties[name] }),
      ...(name in fields && { required: true, example: fields[name] }),
    }));
  const shown = isExample ? fields : {};
  const isUsual = (name: string): boolean => {
    // An id in an example names nothing on this server.
    if (name === 'id' || resourceInName(name)) return false;
    if (name in shown || (!isJson && isFile(properties[name]))) return true;
    // Few servers take an empty body, whatever their contract says.
    if (isExample || required.length > 0) return false;
    return /^(name|title)$/i.test(name) || examplesOf({ schema: properties[name] }).length > 0;
  };
  const { additionalProperties: rest } = schema;
  return [...new Set([...names, ...Object.keys(shown)])].map((name) => {
    const holder = { schema: properties[name] ?? (isMap(rest) ? rest : undefined) };
    // What had to be made up to complete an example is not an example.
    const isMadeUp = !examplesOf(body).some((example) => isMap(example) && name in example);
    const isNeeded = required.includes(name);
    return inputOf(
      name,
      'body',
      isNeeded,
      { ...holder, example: isMadeUp ? undefined : shown[name] },
      isNeeded || isUsual(name),
    );
  });
}

const asksForName = (description: unknown): boolean =>
  typeof description === 'string' && /\bname\b/i.test(description) && !/\bid\b/i.test(description);

export function inputsOf(operation: ContractOperation): Input[] {
  return [
    ...operation.parameters.map((one) => ({
      ...inputOf(one.name, one.in as Input['in'], isRequired(one), one),
      byName: asksForName(one.description) || undefined,
    })),
    ...bodyInputs(operation),
  ];
}

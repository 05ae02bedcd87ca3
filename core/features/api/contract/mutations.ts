// Requests that each break one rule of an operation.
import { isMap } from '../../../language/steps/schema/fields.ts';
import { isJsonObject, jsonText } from '../../../language/steps/schema/json.ts';
import { isRequired, JSON_TYPE, type ContractOperation } from './openapi.ts';
import { sampleOf } from './samples.ts';
import { breachesOf } from './schemas.ts';
import { coerced, flattened, requiredOf, typeOf, type Schema } from './shape.ts';

const RULES = [
  'required',
  'type',
  'enum',
  'bounds',
  'format',
  'forbidden property',
  'JSON syntax',
] as const;
const DEEPEST = 3;
const LONGEST = 100_000;

type Rule = (typeof RULES)[number];
export type Params = Record<string, string | string[]>;

export interface Case {
  title: string;
  params: Params;
  json?: unknown;
  /** In place of `json`. */
  body?: string;
}

interface Change {
  rule: Rule;
  what: string;
  /** Undefined leaves the value out. */
  value: unknown;
}

export function asParam(value: unknown): string | string[] {
  return Array.isArray(value) ? value.map(jsonText) : jsonText(value);
}

/** What was given, with whatever else the operation requires. */
export function validRequest(
  { parameters, body }: ContractOperation,
  given: Omit<Partial<Case>, 'title'>,
): Case {
  const sampled = parameters
    .filter(isRequired)
    .map((one) => [one.name, asParam(sampleOf(one).value ?? '')] as const);
  return {
    title: 'the valid request',
    params: { ...Object.fromEntries(sampled), ...given.params },
    json: given.json ?? (body && JSON_TYPE.test(body.type) ? sampleOf(body).value : undefined),
  };
}

/** What breaks one variant and fits another is dropped later, as any case that the schema accepts. */
function variantsOf(written: Schema): Schema[] {
  const { anyOf, oneOf, ...common } = flattened(written);
  const variants = ([anyOf ?? [], oneOf ?? []].flat() as Schema[]).filter(
    (one) => typeOf(one) !== undefined,
  );
  return variants.length > 0 ? variants.map((one) => ({ allOf: [common, one] })) : [written];
}

function* changesOf(name: string, value: unknown, written: Schema): Generator<Change> {
  for (const variant of variantsOf(written)) yield* changesOfOne(name, value, variant);
}

function* changesOfOne(name: string, value: unknown, written: Schema): Generator<Change> {
  const [schema, type] = [flattened(written), typeOf(written)];
  const number = (key: string): number[] => (typeof schema[key] === 'number' ? [schema[key]] : []);
  const sized = (key: string, by: number): number[] =>
    number(key)
      .map((limit) => limit + by)
      .filter((size) => size >= 0 && size <= LONGEST);
  const copies = (size: number): unknown[] =>
    Array(size).fill(
      Array.isArray(value) ? value[0] : sampleOf({ schema: schema.items }).value,
    ) as unknown[];
  if (type)
    yield {
      rule: 'type',
      what: `${name} is no ${type}`,
      value: type === 'string' ? 12345 : 'text',
    };
  if (schema.enum)
    yield {
      rule: 'enum',
      what: `${name} is not of its enum`,
      value: type === 'string' ? 'no-such-value' : -987654321,
    };
  const beyond = {
    'too small': [
      ...number('minimum').flatMap((least) => [least, least - 1]),
      ...number('exclusiveMinimum'),
    ],
    'too large': [
      ...number('maximum').flatMap((most) => [most, most + 1]),
      ...number('exclusiveMaximum'),
    ],
    'too short': [
      ...sized('minLength', -1).map((size) => 'x'.repeat(size)),
      ...sized('minItems', -1).map(copies),
    ],
    'too long': [
      ...sized('maxLength', 1).map((size) => 'x'.repeat(size)),
      ...sized('maxItems', 1).map(copies),
    ],
  };
  for (const [how, values] of Object.entries(beyond))
    for (const outside of values)
      yield { rule: 'bounds', what: `${name} is ${how}`, value: outside };
  if (type === 'string' && (schema.format ?? schema.pattern))
    yield { rule: 'format', what: `${name} is not in its format`, value: '? ?' };
}

function* bodyChanges(
  name: string,
  value: unknown,
  written: Schema,
  depth: number,
): Generator<Change> {
  if (value !== undefined || depth > 0) yield* changesOf(name, value, written);
  if (depth >= DEEPEST) return;
  for (const variant of variantsOf(written))
    yield* innerChanges(name, value, flattened(variant), depth);
}

function* innerChanges(
  name: string,
  value: unknown,
  schema: Schema,
  depth: number,
): Generator<Change> {
  if (Array.isArray(value) && value.length > 0 && schema.items)
    for (const change of bodyChanges(`${name}[0]`, value[0], schema.items, depth + 1))
      yield { ...change, value: value.with(0, change.value) };
  if (!isJsonObject(value)) return;
  const inside = (key: string): string => (depth === 0 ? key : `${name}.${key}`);
  for (const key of requiredOf(schema, 'request'))
    yield {
      rule: 'required',
      what: `${inside(key)} is missing`,
      value: { ...value, [key]: undefined },
    };
  for (const [key, part] of Object.entries(schema.properties ?? {}))
    for (const change of isMap(part) && !flattened(part).readOnly
      ? bodyChanges(inside(key), value[key], part, depth + 1)
      : [])
      yield { ...change, value: { ...value, [key]: change.value } };
  yield {
    rule: 'forbidden property',
    what: `${name} has an unknown property`,
    value: { ...value, unknownProperty: true },
  };
}

/** In a fixed order, and without those that the schemas still accept. */
export function* negativeCases(
  { parameters, body }: ContractOperation,
  valid: Case,
): Generator<Case> {
  const cases: (Case & { rule: Rule; breaks: () => boolean })[] = [];
  for (const { name, in: place, required, schema = {} } of parameters) {
    // A path that is wrong is rightly answered with 404.
    if (place !== 'query' || typeOf(schema) === 'object') continue;
    const { [name]: given, ...others } = valid.params;
    if (required)
      cases.push({
        ...valid,
        rule: 'required',
        title: `${name} is missing`,
        params: others,
        breaks: () => true,
      });
    for (const { rule, what, value } of changesOf(name, given, schema)) {
      const text = asParam(value);
      const readings = variantsOf(schema).map((one) =>
        coerced(typeOf(one) === 'array' ? [text].flat() : text, one),
      );
      // An empty parameter is commonly read as an absent one.
      const breaks = (): boolean =>
        text.length > 0 && readings.every((read) => breachesOf(read, schema, 'request').length > 0);
      cases.push({ ...valid, rule, title: what, params: { ...others, [name]: text }, breaks });
    }
  }
  const schema = body?.schema;
  if (schema && valid.json !== undefined) {
    for (const { rule, what, value } of bodyChanges(
      'the body',
      coerced(valid.json, schema),
      schema,
      0,
    ))
      cases.push({
        ...valid,
        rule,
        title: what,
        json: value,
        breaks: () => breachesOf(value, schema, 'request').length > 0,
      });
    cases.push({
      params: valid.params,
      rule: 'JSON syntax',
      title: 'the body is cut short',
      body: '{"',
      breaks: () => true,
    });
  }
  const sent = new Set<string>();
  cases.sort((a, b) => RULES.indexOf(a.rule) - RULES.indexOf(b.rule));
  for (const { rule, breaks, title, ...request } of cases) {
    // Two variants may be broken in the same way.
    const key = JSON.stringify(request);
    if (!sent.has(key) && breaks()) yield { ...request, title: `${rule}: ${title}` };
    sent.add(key);
  }
}

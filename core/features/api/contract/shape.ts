// What a schema of a contract says, read through its `allOf`.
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

const flat = new WeakMap<Schema, Schema>();

/** All that its `allOf` leads to, and itself last. */
export function partsOf(schema: Schema, seen = new Set<Schema>()): Schema[] {
  if (!isMap(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const parts = Array.isArray(schema.allOf) ? schema.allOf : [];
  return [...parts.flatMap((part) => partsOf(part, seen)), schema];
}

/** One schema with the keywords of all. Of two bounds, the narrower counts. */
export function merged(parts: Schema[]): Schema {
  const all = Object.assign({}, ...parts, { allOf: undefined }) as Schema;
  const joined = (schemas: Schema[]): Schema | undefined =>
    schemas.length > 1 ? { allOf: schemas } : schemas[0];
  for (const key of Object.keys(all).filter((one) => /^(min|max)/.test(one))) {
    const bounds = parts.map((part) => part[key]).filter((one) => typeof one === 'number');
    if (bounds.length > 1) all[key] = Math[key.startsWith('min') ? 'max' : 'min'](...bounds);
  }
  const byName = Map.groupBy(
    parts.flatMap(({ properties }) => Object.entries(properties ?? {})),
    ([name]) => name,
  );
  return {
    ...all,
    items: joined(parts.flatMap(({ items }) => (items ? [items] : []))),
    properties: Object.fromEntries(
      [...byName].map(([name, pairs]) => [name, joined(pairs.map(([, part]) => part)) ?? {}]),
    ),
    required: [
      ...new Set(parts.flatMap(({ required }) => (Array.isArray(required) ? required : []))),
    ],
  };
}

/** With the keywords of its `allOf` as its own. */
export function flattened(schema: Schema | undefined): Schema {
  if (!isMap(schema)) return {};
  if (!Array.isArray(schema.allOf)) return schema;
  const result = flat.get(schema) ?? merged(partsOf(schema));
  flat.set(schema, result);
  return result;
}

export function requiredOf(
  schema: Schema,
  direction: Direction,
  properties = schema.properties,
): string[] {
  const absent = direction === 'request' ? 'readOnly' : 'writeOnly';
  return Array.isArray(schema.required)
    ? schema.required.filter((name) => !flattened(properties?.[name])[absent])
    : [];
}

export function typeOf(schema: Schema | undefined): string | undefined {
  const { type, properties, items } = flattened(schema);
  const named = [type ?? []].flat().find((one) => one !== 'null');
  return (
    named ?? (items ? 'array' : Object.keys(properties ?? {}).length > 0 ? 'object' : undefined)
  );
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

// The examples of a contract, in the ways that authors write them.
import { isMap } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { coerced, flattened, typeOf, type Schema } from './shape.ts';

/** A parameter, a body or an answer. */
export interface Examples {
  schema?: Schema;
  example?: unknown;
  examples?: unknown;
}

const WRAPPER_KEY = /^(summary|description|value|externalValue|x-.*)$/;

function unwrapped(example: unknown): unknown[] {
  const isWrapper = isMap(example) && Object.keys(example).every((key) => WRAPPER_KEY.test(key));
  return isWrapper && 'value' in example ? [example.value, example] : [example];
}

function writtenIn(holder: Record<string, unknown>): unknown[] {
  const many = [holder.examples, holder['x-examples']].flatMap((all): unknown[] =>
    typeof all === 'object' ? Object.values(all ?? {}) : [all],
  );
  return [holder.example, holder['x-example'], ...many.flatMap(unwrapped)];
}

/** With the type that the schema wants, where the author wrote the same value in another. */
export function retyped(example: unknown, schema: Schema | undefined): unknown {
  const type = typeOf(schema);
  if (example instanceof Date)
    return example.toISOString().slice(0, flattened(schema).format === 'date' ? 10 : undefined);
  if (type === 'string')
    return typeof example === 'number' || typeof example === 'boolean' ? String(example) : example;
  const parsed = typeof example === 'string' ? parseJson(example) : undefined;
  const value = typeof parsed === 'object' && parsed !== null ? parsed : example;
  if (type === 'array') return Array.isArray(value) ? value : [value];
  return typeof value === 'string' ? coerced(value, schema) : value;
}

/** Its own, and then those of its schema. They may be partial, or wrong. */
export function examplesOf(holder: Examples): unknown[] {
  return [...writtenIn({ ...holder }), ...writtenIn(flattened(holder.schema))]
    .filter((example) => example !== undefined && example !== null)
    .map((example) => retyped(example, holder.schema));
}

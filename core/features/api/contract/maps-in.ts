import { isMap } from '../../../language/steps/schema/fields.ts';

/** Each map of a document, once. */
export function* mapsIn(
  value: unknown,
  seen = new Set<unknown>(),
): Generator<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null || seen.has(value)) return;
  seen.add(value);
  if (isMap(value)) yield value;
  for (const part of Object.values(value)) yield* mapsIn(part, seen);
}

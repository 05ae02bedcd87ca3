// Swagger 2 as OpenAPI 3.0. The library converts; this prepares what it would lose.
import { upgradeFromTwoToThree } from '@scalar/openapi-upgrader/2.0-to-3.0';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { valueAt } from '../../../language/steps/schema/json.ts';
import { mapsIn } from './maps-in.ts';

const SHARED = /^#\/(definitions\/|(parameters|responses)\/[^/]+$)/;

/** `bundled` holds all that its `$ref`s name. */
export function upgraded(bundled: Record<string, unknown>): object {
  const definitions = isMap(bundled.definitions) ? bundled.definitions : {};
  const moved = new Map<string, string>();
  for (const map of [...mapsIn(bundled)]) {
    // The library keeps an `x-example` only if it is a map.
    if (/^(path|query|header)$/.test(String(map.in))) map.example ??= map['x-example'];
    const { $ref } = map;
    if (typeof $ref !== 'string' || SHARED.test($ref)) continue;
    // Such a reference leads into an operation, whose parts are about to move.
    const keys = decodeURIComponent($ref)
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const part = valueAt(bundled, keys);
    if (keys.includes('schema')) {
      const name = moved.get($ref) ?? `moved.${moved.size}`;
      moved.set($ref, name);
      definitions[name] = part;
      map.$ref = `#/definitions/${name}`;
    } else if (isMap(part)) {
      delete map.$ref;
      Object.assign(map, part);
    }
  }
  // The library changes its input, so no part of that may stand in two places.
  const copy = JSON.stringify({ ...bundled, swagger: '2.0', definitions });
  return upgradeFromTwoToThree(JSON.parse(copy) as Record<string, unknown>) as object;
}

// How operations bear on each other: what each input names, and what undoes a creation.
import { routeKey } from '../contract/openapi.ts';
import {
  collectionOf,
  isGenericKey,
  isRole,
  isSoleKey,
  resourceBefore,
  resourceInName,
  resourceName,
  squashed,
} from '../plan/naming.ts';
import type { Input, Operation } from './graph.ts';

/** `/users/{login}` shows that a `login` names a user, wherever it stands. */
function resourcesByKey(operations: Operation[]): Map<string, string> {
  const uses = operations.flatMap(({ path }) =>
    [...path.matchAll(/\{([^}]*)\}/g)].flatMap(([, name = '']) => {
      const [resource, collection] = [resourceBefore(name, path), collectionOf(name, path)];
      const isPlural = resource !== undefined && !squashed(collection).endsWith(squashed(resource));
      return isPlural && !isGenericKey(name) && !collection.includes('{')
        ? [{ name, resource }]
        : [];
    }),
  );
  return new Map(
    [...Map.groupBy(uses, ({ name }) => name)].flatMap(([name, all]) => {
      const [most = []] = [...Map.groupBy(all, ({ resource }) => resource).values()].sort(
        (a, b) => b.length - a.length,
      );
      return most[0] && most.length > all.length / 2 ? [[name, most[0].resource]] : [];
    }),
  );
}

export function linked(operations: Operation[]): Operation[] {
  const byRoute = new Map(operations.map((one) => [routeKey(one), one]));
  const at = (method: string, path: string): Operation | undefined =>
    byRoute.get(routeKey({ method, path }));
  const byResource = Map.groupBy(operations, ({ resource }) => resource);
  const sources = new Set(
    operations.filter((one) => one.effect === 'create' || one.items).map((one) => one.resource),
  );
  const byKey = resourcesByKey(operations);

  const made = new Set(
    operations.filter((one) => one.effect === 'create').map((one) => one.resource),
  );

  const resourceOf = (input: Input, path: string): string | undefined => {
    const { name, in: place, resource, type = 'string' } = input;
    if (resource !== undefined) return resourceName(resource);
    const own = resourceInName(name);
    const isUser =
      isRole(name) &&
      !made.has(resourceName(name)) &&
      (place === 'path' ? sources : made).has('user');
    if (place !== 'path') return own ?? (isUser && type === 'string' ? 'user' : undefined);
    // Not the owner of /repos/{owner}/{repo}, which is half of another thing's key.
    if (isUser && isSoleKey(input, { path })) return 'user';
    const before = resourceBefore(name, path);
    const named = [own, resourceName(name), byKey.get(name)].find(
      (one) => one !== undefined && sources.has(one),
    );
    // As in POST /teams/{id}/members, which makes what DELETE /teams/{id}/members/{userId} removes.
    const isMadeHere = at('POST', collectionOf(name, path))?.effect === 'create';
    return isMadeHere && !own ? before : (named ?? before ?? own);
  };

  /** A PUT whose path takes a new name makes the thing. */
  const isUpsert = ({
    method,
    path,
    statuses,
    inputs,
    resource,
    authority,
  }: Operation): boolean => {
    const key = inputs.find((one) => one.in === 'path' && path.endsWith(`{${one.name}}`));
    if (
      !key ||
      key.resource !== resource ||
      authority === 'declared' ||
      !/^(PUT|POST)$/.test(method)
    )
      return false;
    // Where a path has both, the POST makes what the PUT changes.
    if (at('PUT', path) && at('POST', path)?.statuses.includes(201)) return method === 'POST';
    if (at('POST', collectionOf(key.name, path))) return false;
    const isMadeElsewhere = byResource.get(resource)?.some((one) => one.effect === 'create');
    return (
      statuses.includes(201) ||
      (method === 'PUT' &&
        !isMadeElsewhere &&
        (/(name|key|slug)$/i.test(key.name) || resourceName(key.name) === resource) &&
        at('DELETE', path) !== undefined)
    );
  };

  const undoOf = ({ path, resource, inputs }: Operation): Operation | undefined => {
    const own = at('DELETE', path.endsWith('}') ? path : `${path.replace(/\/$/, '')}/{}`);
    const deletes = (byResource.get(resource) ?? []).filter(
      (one) => one.effect === 'delete' && /\}\/?$/.test(one.path),
    );
    if (own && deletes.includes(own)) return own;
    // A request that names the thing only links it, so the thing must stay.
    if (
      inputs.some(
        (one) =>
          one.required && one.in !== 'path' && (one.resource === resource || one.name === 'id'),
      )
    )
      return undefined;
    const outermost = deletes.filter((one) => !/\}\/[^{]/.test(one.path));
    const [only, second] = deletes.length > 1 ? outermost : deletes;
    return second ? undefined : only;
  };

  return operations
    .map((one) => ({
      ...one,
      inputs: one.inputs.map((input) => ({ ...input, resource: resourceOf(input, one.path) })),
    }))
    .map((one): Operation =>
      one.effect === 'update' && isUpsert(one) ? { ...one, effect: 'create' } : one,
    )
    .map((one) => (one.effect === 'create' && !one.undo ? { ...one, undo: undoOf(one)?.id } : one));
}

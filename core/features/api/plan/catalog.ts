// The operations of a graph, by what a plan looks them up by.
import { routeKey } from '../contract/openapi.ts';
import type { Graph, Input, Operation } from '../discover/graph.ts';
import { keyOf } from './keys.ts';
import { collectionOf, isGenericKey, isSoleKey, resourceAt, squashed } from './naming.ts';

const MOST_SOURCES = 4;

const catalogs = new WeakMap<Graph, Catalog>();

export function catalogOf(graph: Graph): Catalog {
  const catalog = catalogs.get(graph) ?? new Catalog(graph.operations);
  catalogs.set(graph, catalog);
  return catalog;
}

/** The same for paths that differ only in the names of their parameters. */
export const shapeOf = (path: string): string => `${routeKey({ method: '', path })}/`;

export class Catalog {
  readonly #byId: Map<string, Operation[]>;
  readonly #byRoute: Map<string, Operation[]>;
  readonly #byResource: Map<string, Operation[]>;
  /** So GET /orders/search stands under order. */
  readonly #byLastWord: Map<string | undefined, Operation[]>;
  readonly #byOutput = new Map<string, Operation[]>();

  constructor(operations: Operation[]) {
    this.#byId = Map.groupBy(operations, ({ id }) => id);
    this.#byRoute = Map.groupBy(operations, routeKey);
    this.#byResource = Map.groupBy(operations, ({ resource }) => resource);
    this.#byLastWord = Map.groupBy(operations, ({ path }) => resourceAt(path));
    for (const one of operations.filter(({ effect }) => effect === 'read' || effect === 'create'))
      for (const name of new Set(one.outputs.map((output) => squashed(output.name)))) {
        const all = this.#byOutput.get(name) ?? [];
        this.#byOutput.set(name, all);
        all.push(one);
      }
  }

  withId(id: string): Operation[] {
    return this.#byId.get(id) ?? [];
  }

  of(resource: string): Operation[] {
    return this.#byResource.get(resource) ?? [];
  }

  at(method: string, path: string): Operation | undefined {
    return this.#byRoute.get(routeKey({ method, path }))?.[0];
  }

  /** As PUT /teams/{id}/members/{login}: it puts a thing that is made elsewhere on a list. */
  isLink({ method, path, effect, inputs }: Operation): boolean {
    const key = inputs.findLast((one) => one.in === 'path');
    if (method !== 'PUT' || effect !== 'update' || !key || !/\}\/?$/.test(path)) return false;
    const list = collectionOf(key.name, path);
    const [unlink, ofKey] = [this.at('DELETE', path), this.of(key.resource ?? '')];
    const isSource = (one: Operation): boolean =>
      one.effect === 'create'
        ? one.path !== path
        : one.items !== undefined && list.includes('{') && !one.path.includes('{');
    return (
      unlink !== undefined &&
      !this.at('POST', list) &&
      ofKey.some(isSource) &&
      !ofKey.some(({ undo }) => undo === unlink.id)
    );
  }

  /** What puts something on the list. */
  adderTo(list: string): Operation | undefined {
    const post = this.at('POST', list);
    if (post) return post.effect === 'create' ? post : undefined;
    return ['{}', '{}/{}']
      .map((keys) => this.at('PUT', `${list.replace(/\/$/, '')}/${keys}`))
      .find((put) => put && this.isLink(put));
  }

  /** What can create or find the thing that the input names, the nearest first. */
  sourcesFor(input: Input, user: Operation, chosen: string[]): Operation[] {
    const collection = input.in === 'path' ? collectionOf(input.name, user.path) : undefined;
    const own = shapeOf(user.path);
    const isHere = ({ path }: Operation): boolean =>
      collection !== undefined &&
      [shapeOf(collection), `${shapeOf(collection)}{}/`].includes(shapeOf(path));
    /** How many other things it needs. */
    const distance = ({ path }: Operation): number =>
      [...shapeOf(path).matchAll(/\{\}/g)].filter(
        ({ index }) => !own.startsWith(shapeOf(path).slice(0, index + 2)),
      ).length;
    const ranked = (operations: Operation[]): Operation[] =>
      operations
        .map((one) => ({
          one,
          rank: chosen.includes(one.id)
            ? -2
            : isHere(one)
              ? -1
              : distance(one) + one.path.length / 1000,
        }))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, MOST_SOURCES)
        .map(({ one }) => one);
    const isSole = isSoleKey(input, user);
    // What is to be put on a list cannot be taken from it.
    const isLinked =
      this.isLink(user) && input === user.inputs.findLast((one) => one.in === 'path');
    const all = [
      ...new Set(
        [this.of(input.resource ?? ''), this.#byLastWord.get(input.resource) ?? []].flat(),
      ),
    ].filter(
      (one) =>
        one !== user &&
        !(isLinked && isHere(one)) &&
        (one.effect === 'create' || (one.effect === 'read' && !one.path.endsWith('}'))),
    );
    // Hooks that are listed under /orgs are not those under /repos.
    const isScoped = collection?.includes('{') && !isLinked && all.some(isHere);
    const parentOf = (path = ''): string => shapeOf(path.replace(/[^}]*$/, ''));
    const isNear = (one: Operation): boolean =>
      isHere(one) ||
      (one.path.includes('{') && own.startsWith(parentOf(one.path))) ||
      (one.effect === 'create' && shapeOf(one.path).startsWith(parentOf(collection)));
    const near = isScoped ? all.filter(isNear) : all;
    const giving = (operations: Operation[]): Operation[] =>
      ranked(operations).filter((one) => keyOf(one, input, isSole));
    const mentioning = isGenericKey(input.name)
      ? []
      : (this.#byOutput.get(squashed(input.name)) ?? []);
    return [
      ...new Set([
        ...giving(near.filter(({ effect }) => effect === 'create')),
        ...giving(near.filter(({ effect }) => effect === 'read')),
        ...giving(
          mentioning.filter(
            (one) =>
              one !== user &&
              !one.inputs.some(({ name, required }) => required && name === input.name),
          ),
        ),
      ]),
    ];
  }
}

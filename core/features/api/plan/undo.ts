// What takes a step back. Without `disposable`, a step that nothing takes back is refused.
import { tokensOf } from '../../../language/steps/schema/tokens.ts';
import type { Input, Operation } from '../discover/graph.ts';
import type { HttpArgs } from '../steps/fields.ts';
import type { Binder, Rules, Thing } from './binder.ts';
import type { Catalog } from './catalog.ts';
import { keyOf } from './keys.ts';
import { isFreeValue, isIdName, pathOf, squashed } from './naming.ts';
import { needsEvidence } from './outcomes.ts';
import { requestOf, type Values } from './request.ts';

export interface Undo {
  operation: Operation;
  values: Values;
}

export function undoOf(
  thing: Thing,
  binder: Binder,
  catalog: Catalog,
  { disposable }: Rules,
): Undo | undefined {
  const { id, path, effect, inputs, undo: undoId } = thing.operation;
  const [declared] = undoId === undefined ? [] : catalog.withId(undoId);
  if (undoId !== undefined && !declared)
    needsEvidence(`The undo of ${id}, ${undoId}, is no known operation.`, 'check api.operations');
  if (declared && effect !== 'create')
    return { operation: declared, values: binder.valuesFor(declared) };
  const makerOf = (key: Input): Thing | undefined =>
    binder.origins.get(key)?.operation.effect === 'create' ? binder.origins.get(key) : undefined;
  const keys = inputs.filter(
    (one) => one.in === 'path' && (makerOf(one) ?? (!one.choice && !isFreeValue(one.name))),
  );
  // A link with a new end is new itself, and a server may refuse to delete what is still linked.
  const put = catalog.at('PUT', path);
  const isNewLink = put !== undefined && catalog.isLink(put) && keys.some(makerOf);
  if (isNewLink && effect === 'delete') return undefined;
  const operation =
    declared ?? (isNewLink && put === thing.operation ? catalog.at('DELETE', path) : undefined);
  const values = operation && binder.valuesToUndo(operation, thing);
  if (operation && values) return { operation, values };
  if (effect === 'read' || disposable || goesAway(thing, keys, makerOf)) return undefined;
  return needsEvidence(
    `${id} changes data, and nothing is known to undo it.`,
    'its `undo` in api.operations, or api.disposable: true',
  );
}

/** What is done to a thing of the scenario's own goes away with it. */
function goesAway(
  { operation: { effect, statuses, outputs }, values }: Thing,
  keys: Input[],
  makerOf: (key: Input) => Thing | undefined,
): boolean {
  // As a fork or a copy does.
  const makesAnother = statuses.includes(201) && outputs.some(({ name }) => name === 'id');
  if (effect === 'create' || makesAnother || !keys.slice(-1).some(makerOf)) return false;
  // Any other key must be a place where something was made, and not a thing that is acted on.
  const places = new Set(keys.flatMap((key) => [...(makerOf(key)?.values.values() ?? [])]));
  return keys.every((key) => makerOf(key) ?? places.has(values.get(key)));
}

/** The keys of what the undo will delete, if its own is a name that the plan has not made up. */
export function namedBy(
  { values }: Thing,
  { operation, values: undoing }: Undo,
): unknown[] | undefined {
  const keys = operation.inputs.filter((one) => one.in === 'path');
  const own = keys.at(-1);
  if (!own || operation.method !== 'DELETE') return undefined;
  const sent = [...values].find(
    ([{ name }]) => !isIdName(name) && squashed(name) === squashed(own.name),
  );
  const name = sent?.[1] ?? undoing.get(own);
  return tokensOf({ name }).length > 0
    ? undefined
    : [...keys.slice(0, -1).map((key) => undoing.get(key)), name];
}

/** A request that fails if those keys name something. A list may show it where nothing reads one. */
export function absenceOf(
  keys: unknown[],
  { operation: { path } }: Undo,
  binder: Binder,
  catalog: Catalog,
): HttpArgs | undefined {
  const [, list = '', key = ''] = /^(.*)\/\{([^}]*)\}\/?$/.exec(path) ?? [];
  const read = catalog.at('GET', path) ?? catalog.at('GET', list);
  if (!read) return undefined;
  const inPath = read.inputs.filter((one) => one.in === 'path');
  const request = requestOf(
    read,
    binder.valuesFor(read, Object.fromEntries(inPath.map(({ name }, at) => [name, keys[at]]))),
  );
  if (inPath.length === keys.length) return { ...request, status: 404 };
  const field = keyOf(read, { name: key }, true)?.output;
  const at =
    field &&
    read.items &&
    `${read.items}[?${pathOf(field, '@')} == ${JSON.stringify(keys.at(-1))}]`;
  return at ? { ...request, status: '2xx', check: [{ at, exists: false }] } : undefined;
}

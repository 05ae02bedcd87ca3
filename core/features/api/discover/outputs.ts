// What an answer holds, also inside wrappers and lists.
import { isMap } from '../../../language/steps/schema/fields.ts';
import { examplesOf, type Examples } from '../contract/examples.ts';
import { flattened, merged, partsOf, typeOf, type Schema } from '../contract/shape.ts';
import { branchesOf } from '../contract/variants.ts';
import { isKeyName, isSameResource, meaningOf, member } from '../plan/naming.ts';
import type { Operation, Output } from './graph.ts';

const DEEPEST = 3;
const WRAPPER =
  /^_?(data|results?|items?|values?|records?|response|payload|content|embedded|entries|elements|objects?|resources?|list|rows|hits|attributes|entity|body)$/i;
const BESIDE =
  /^_?(meta(data)?|links?|errors?|warnings?|messages?|pag(e|ing|ination).*|included)$/i;

/** The shape of a value. */
export function schemaLike(value: unknown, depth = 0): Schema {
  if (value === null || value === undefined || depth > DEEPEST + 2) return {};
  if (Array.isArray(value)) return { type: 'array', items: schemaLike(value[0], depth + 1) };
  if (!isMap(value)) return { type: Number.isInteger(value) ? 'integer' : typeof value };
  const fields = Object.entries(value).map(([name, part]) => [name, schemaLike(part, depth + 1)]);
  return { type: 'object', properties: Object.fromEntries(fields) as Schema['properties'] };
}

const shapes = new WeakMap<Schema, Schema>();

/** Of several branches, the first stands for all. */
function shapeOf(written: Schema | undefined): Schema {
  const schema = flattened(written);
  const [first] = branchesOf(schema);
  if (!first) return schema;
  const shape = shapes.get(schema) ?? merged([...partsOf(first), schema]);
  shapes.set(schema, shape);
  return shape;
}

const fieldsOf = (schema: Schema | undefined): [string, Schema][] =>
  Object.entries(shapeOf(schema).properties ?? {}).map(([name, part]) => [name, shapeOf(part)]);

/** The field that holds what the answer is about, if the rest is only around it. */
function wrapperIn(
  schema: Schema,
  resource: string,
  isList: boolean,
): [string, Schema] | undefined {
  const fields = fieldsOf(schema);
  const holders = fields.filter(([name, part]) => {
    const isHolder =
      typeOf(part) === 'array'
        ? isList || fieldsOf(part.items).length > 0
        : fieldsOf(part).length > 0;
    return isHolder && !BESIDE.test(name);
  });
  const named = holders.find(([name]) => isSameResource(name, resource));
  if (fields.some(([name]) => name === 'id')) return isList ? named : undefined;
  const lists = holders.filter(([, part]) => typeOf(part) === 'array');
  const [only, second] = isList && lists.length > 0 ? lists : holders;
  const isAlone = !second && (isList || !fields.some(([name]) => isKeyName(name)));
  return named ?? holders.find(([name]) => WRAPPER.test(name)) ?? (isAlone ? only : undefined);
}

/** With the keys of the objects in it, such as `owner.login`. `at` is absent at the top. */
function outputsIn(schema: Schema | undefined, at?: string): Output[] {
  return fieldsOf(schema).flatMap(([name, part]) => [
    { name, type: typeOf(part), at: at && `${at}${member(name)}` },
    ...Object.entries(part.properties ?? {})
      .filter(([key]) => isKeyName(key))
      .map(([key, inner]) => ({
        name: `${name}.${key}`,
        type: typeOf(inner),
        at: `${at ?? '@'}${member(name)}${member(key)}`,
      })),
  ]);
}

export function outputsOf(
  answer: Examples,
  { method, path }: Pick<Operation, 'method' | 'path'>,
): Pick<Operation, 'outputs' | 'items'> {
  const written = shapeOf(answer.schema);
  const isSilent = fieldsOf(written.items ?? written).length === 0;
  const [example] = isSilent ? examplesOf(answer) : [];
  const top = example === undefined ? written : schemaLike(example);
  const { verb, resource } = meaningOf(method, path, false);
  const isList =
    verb === 'list' ||
    (verb === 'read' && !path.endsWith('}') && /^(search|list|all)$/.test(resource));
  const around: Output[] = [];
  let [schema, at] = [top, '$'];
  for (let depth = 0; depth < DEEPEST && typeOf(schema) !== 'array'; depth++) {
    const [name, inner] = wrapperIn(schema, resource, isList) ?? [];
    if (name === undefined || !inner) break;
    const isOtherList =
      typeOf(inner) === 'array' &&
      !isList &&
      !WRAPPER.test(name) &&
      !isSameResource(name, resource);
    if (isOtherList) break;
    around.unshift(...outputsIn(schema, at));
    [schema, at] = [inner, `${at}${member(name)}`];
  }
  if (typeOf(schema) !== 'array') {
    const itself =
      /^(string|integer)$/.test(typeOf(schema) ?? '') && method === 'POST' && /s\/?$/.test(path);
    const own = itself
      ? [{ name: 'id', type: typeOf(schema), at }]
      : outputsIn(schema, at === '$' ? undefined : at);
    return { outputs: [...own, ...around] };
  }
  const type = typeOf(schema.items);
  const isOfKeys = type === 'string' || type === 'integer';
  return {
    items: at,
    outputs: [...(isOfKeys ? [{ name: 'id', type, at: '@' }] : outputsIn(schema.items)), ...around],
  };
}

import { isMap, isScalar, type ParsedNode, stringify, type YAMLMap } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { camelCase, type Path } from '../../steps/schema/fields.ts';
import {
  applySplices,
  contentEnd,
  lineEnd,
  lineStart,
  rewriteNode,
  type Splice,
} from './splice.ts';
import { YamlSource } from '../yaml-source.ts';

interface Placing {
  /** The map that the keys start from, if that is not the root. */
  under?: Path;
  /** A key that is new goes above this one, and otherwise last. */
  above?: string;
}

/** Sets the value at a path of keys, or removes it when undefined, leaving all other text as it is. */
export function setValue(
  original: string,
  keys: string[],
  value: unknown,
  { under = [], above }: Placing = {},
): string {
  const text = original.replaceAll('\r\n', '\n').replace(/(?<=[^\n])$/, '\n');
  const root = new YamlSource(text, 'file').document.getIn(under, true);
  const refusal = new UserError(
    `Reins cannot change ${keys.join('.')} in this file safely.`,
    'change it by hand',
  );
  if (under.length > 0 && !isMap(root)) throw refusal;
  const edited = isMap(root)
    ? applySplices(text, splicesIn(text, root as YAMLMap.Parsed, keys, value, above))
    : text + blockText(keys, value, '');
  if (new YamlSource(edited, 'file').problems.length > 0) throw refusal;
  return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

function splicesIn(
  text: string,
  map: YAMLMap.Parsed,
  keys: string[],
  value: unknown,
  above?: string,
): Splice[] {
  const [name, ...rest] = keys;
  const pair = map.items.find(
    ({ key }) => isScalar(key) && [key.source, camelCase(key.source)].includes(name ?? ''),
  );
  const held = pair?.value;
  if (isMap(held) && rest.length > 0) return splicesIn(text, held, rest, value);
  if (value === undefined)
    return pair && rest.length === 0 ? [removal(text, map, pair.key, held)] : [];
  if (held) {
    const isEmpty = held.range[0] === held.range[1];
    const [from] = held.range;
    if (isEmpty)
      return [{ from, to: from, insert: ` ${inlineYaml(nest(rest, value))} `.trimEnd() }];
    return rewriteNode(text, held, held.toJSON(), nest(rest, value));
  }

  const last = map.items.at(-1);
  const end = last ? contentEnd(text, last.value ?? last.key) : map.range[0] + 1;
  if (map.flow) {
    const entry = inlineYaml(nest(keys, value)).slice(2, -2);
    return [{ from: end, to: end, insert: last ? `, ${entry}` : ` ${entry} ` }];
  }
  const indent = ' '.repeat(map.range[0] - lineStart(text, map.range[0]));
  // The first key may share its line with a dash.
  const next = map.items.slice(1).find(({ key }) => isScalar(key) && key.source === above);
  const at = next ? lineStart(text, next.key.range[0]) : lineEnd(text, end);
  return [{ from: at, to: at, insert: blockText(keys, value, indent) }];
}

function removal(
  text: string,
  map: YAMLMap.Parsed,
  key: ParsedNode,
  value?: ParsedNode | null,
): Splice {
  const end = contentEnd(text, value ?? key);
  return map.flow
    ? {
        from: key.range[0],
        to: end + (/^\s*,\s*/.exec(text.slice(end))?.[0].length ?? 0),
        insert: '',
      }
    : { from: lineStart(text, key.range[0]), to: lineEnd(text, end), insert: '' };
}

function blockText(keys: string[], value: unknown, indent: string): string {
  if (value === undefined) return '';
  return stringify(nest(keys, value), { lineWidth: 0 }).replace(/^(?=.)/gm, indent);
}

function nest(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

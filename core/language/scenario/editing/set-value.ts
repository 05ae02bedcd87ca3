import { isMap, type ParsedNode, stringify, type YAMLMap } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Path } from '../../steps/schema/fields.ts';
import {
  applyKeepingComments,
  columnAt,
  commentsStart,
  marginAt,
  contentEnd,
  lineEnd,
  lineStart,
  nodeUnder,
  pairIn,
  type Splice,
  withLinesOf,
  withPlainLines,
} from './splice.ts';
import { rewriteNode } from './rewrite.ts';
import { YamlSource } from '../yaml-source.ts';

interface Placing {
  /** The map that the keys start from, if that is not the root. */
  under?: Path;
  /** A key that is new goes above this one, and otherwise last. */
  above?: string;
  /** The present value as its schema reads it, so that what differs only in spelling is left alone. */
  current?: unknown;
}

/** Sets the value at a path of keys, or removes it when undefined, leaving all other text as it is. */
export function setValue(
  original: string,
  keys: string[],
  value: unknown,
  { under = [], ...placing }: Placing = {},
): string {
  const text = withPlainLines(original);
  const root = nodeUnder(new YamlSource(text, 'file').document.contents, under);
  const refusal = new UserError(
    `Reins cannot change ${keys.join('.')} in this file safely.`,
    'change it by hand',
  );
  if (under.length > 0 && !isMap(root)) throw refusal;
  const splices = isMap(root) ? splicesIn(text, root, keys, value, placing) : undefined;
  const edited = splices
    ? applyKeepingComments(text, splices, Math.min(...splices.map(({ from }) => from), text.length))
    : text + blockText(keys, value, '');
  if (new YamlSource(edited, 'file').problems.length > 0) throw refusal;
  return withLinesOf(original, edited);
}

function splicesIn(
  text: string,
  map: YAMLMap.Parsed,
  keys: string[],
  value: unknown,
  { above, current }: Placing,
): Splice[] {
  const [name = '', ...rest] = keys;
  const pair = pairIn(map, name);
  const held = pair?.value;
  if (isMap(held) && rest.length > 0) return splicesIn(text, held, rest, value, { current });
  if (value === undefined)
    return pair && rest.length === 0 ? [removal(text, map, pair.key, held)] : [];
  if (held) {
    const isEmpty = held.range[0] === held.range[1];
    const [from] = held.range;
    if (isEmpty)
      return [{ from, to: from, insert: ` ${inlineYaml(nest(rest, value))} `.trimEnd() }];
    return rewriteNode(
      text,
      held,
      (rest.length === 0 ? current : undefined) ?? held.toJSON(),
      nest(rest, value),
    );
  }

  const last = map.items.at(-1);
  const end = last ? contentEnd(text, last.value ?? last.key) : map.range[0] + 1;
  if (map.flow) {
    const entry = inlineYaml(nest(keys, value)).slice(2, -2);
    return [{ from: end, to: end, insert: last ? `, ${entry}` : ` ${entry} ` }];
  }
  const indent = columnAt(text, map.range[0]);
  // The first key may share its line with a dash.
  const next = above === undefined ? undefined : pairIn(map, above);
  const at =
    next && next !== map.items[0]
      ? commentsStart(text, lineStart(text, next.key.range[0]))
      : lineEnd(text, end);
  return [{ from: at, to: at, insert: blockText(keys, value, indent) }];
}

function removal(
  text: string,
  map: YAMLMap.Parsed,
  key: ParsedNode,
  value?: ParsedNode | null,
): Splice {
  const end = contentEnd(text, value ?? key);
  const at = map.items.findIndex((pair) => pair.key === key);
  const [before, next] = [map.items[at - 1], map.items[at + 1]];
  if (!map.flow && marginAt(text, key.range[0]) === columnAt(text, key.range[0]))
    return { from: lineStart(text, key.range[0]), to: lineEnd(text, end), insert: '' };
  // The key shares its line with a dash or a brace.
  if (next) return { from: key.range[0], to: next.key.range[0], insert: '' };
  if (before) return { from: contentEnd(text, before.value ?? before.key), to: end, insert: '' };
  return { from: map.range[0], to: contentEnd(text, map), insert: '{}' };
}

function blockText(keys: string[], value: unknown, indent: string): string {
  if (value === undefined) return '';
  return stringify(nest(keys, value), { lineWidth: 0 }).replace(/^(?=.)/gm, indent);
}

function nest(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

// Text surgery for edits. A YAML library that writes the file back would reflow every line.
import { CST, isMap as isMapNode, isScalar, isSeq, Lexer, type ParsedNode } from 'yaml';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { camelCase, isMap } from '../../steps/schema/fields.ts';

export interface Splice {
  from: number;
  to: number;
  insert: string;
}

export function applySplices(text: string, splices: Splice[]): string {
  return splices
    .toSorted((a, b) => b.from - a.from)
    .reduce((rest, { from, to, insert }) => rest.slice(0, from) + insert + rest.slice(to), text);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Just past the line's break. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** Where the node's own text ends. A block's range runs on over the comments that follow it. */
export function contentEnd(text: string, node: ParsedNode): number {
  if ((isMapNode(node) || isSeq(node)) && !node.flow) {
    const last = isSeq(node)
      ? node.items.at(-1)
      : (node.items.at(-1)?.value ?? node.items.at(-1)?.key);
    if (last) return contentEnd(text, last);
  }
  return text.slice(0, node.range[1]).trimEnd().length;
}

export function commentsIn(yaml: string): string[] {
  const tokens = [...new Lexer().lex(yaml)];
  return tokens.filter((token, at) => token.startsWith('#') && tokens[at - 1] !== CST.SCALAR);
}

/** The fewest replacements that make the node, which now reads as `current`, read as `wanted`. */
export function rewriteNode(
  text: string,
  node: ParsedNode,
  current: unknown,
  wanted: unknown,
  spell: (value: unknown) => string = inlineYaml,
): Splice[] {
  if (JSON.stringify(current) === JSON.stringify(wanted)) return [];
  const parts = pairUp(node, current, wanted);
  if (parts) return parts.flatMap((part) => rewriteNode(text, ...part));
  const [from, to] = [node.range[0], contentEnd(text, node)];
  if (isSeq(node) && !node.flow && extendsList(current, wanted)) {
    const [at, indent] = [lineEnd(text, to), ' '.repeat(from - lineStart(text, from))];
    const added = wanted.slice(node.items.length).map((item) => `${indent}- ${inlineYaml(item)}\n`);
    return [{ from: at, to: at, insert: (text[at - 1] === '\n' ? '' : '\n') + added.join('') }];
  }
  // Quotes that the old value did not need were the user's choice.
  const neededQuotes = inlineYaml(current).startsWith('"');
  const isOneLine = typeof wanted === 'string' && !/\p{Cc}/u.test(wanted);
  if (isOneLine && isScalar(node) && node.type === 'QUOTE_SINGLE')
    return [{ from, to, insert: `'${wanted.replaceAll("'", "''")}'` }];
  if (isOneLine && isScalar(node) && node.type === 'QUOTE_DOUBLE' && !neededQuotes)
    return [{ from, to, insert: JSON.stringify(wanted) }];
  // A block list may stand level with its key, where a value on one line may not.
  return [{ from, to, insert: `${isSeq(node) && !node.flow ? '  ' : ''}${spell(wanted)}` }];
}

function extendsList(current: unknown, wanted: unknown): wanted is unknown[] {
  return (
    Array.isArray(current) &&
    Array.isArray(wanted) &&
    JSON.stringify(current) === JSON.stringify(wanted.slice(0, current.length))
  );
}

/** The node's children with their old and new values, if both values have the node's shape. */
function pairUp(
  node: ParsedNode,
  current: unknown,
  wanted: unknown,
): [ParsedNode, unknown, unknown][] | undefined {
  if (isSeq(node) && Array.isArray(current) && Array.isArray(wanted)) {
    if (wanted.length !== node.items.length) return undefined;
    return node.items.map((item, at) => [item, current[at], wanted[at]]);
  }
  if (!isMapNode(node) || !isMap(current) || !isMap(wanted)) return undefined;
  const parts = node.items.flatMap(({ key, value }): [ParsedNode, unknown, unknown][] => {
    const name = isScalar(key) ? camelCase(key.source) : '';
    return value && name in current && name in wanted ? [[value, current[name], wanted[name]]] : [];
  });
  const sizes = [node.items, Object.keys(current), Object.keys(wanted)].map(({ length }) => length);
  return sizes.every((size) => size === parts.length) ? parts : undefined;
}

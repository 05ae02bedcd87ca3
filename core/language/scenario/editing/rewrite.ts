import {
  isMap as isMapNode,
  isScalar,
  isSeq,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { isMap } from '../../steps/schema/fields.ts';
import {
  blocksOf,
  columnAt,
  contentEnd,
  lineEnd,
  lineStart,
  pairIn,
  type Splice,
} from './splice.ts';

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The fewest replacements that make the node, which now reads as `current`, read as `wanted`. */
export function rewriteNode(
  text: string,
  node: ParsedNode,
  current: unknown,
  wanted: unknown,
  spell: (value: unknown) => string = inlineYaml,
): Splice[] {
  if (isSame(current, wanted)) return [];
  const inParts =
    isSeq(node) && Array.isArray(current) && Array.isArray(wanted)
      ? rewriteItems(text, node, current, wanted)
      : isMapNode(node) &&
        isMap(current) &&
        isMap(wanted) &&
        rewritePairs(text, node, current, wanted);
  if (inParts) return inParts;
  const [from, to] = [node.range[0], contentEnd(text, node)];
  // Quotes that the old value did not need were the user's choice.
  const neededQuotes = inlineYaml(current).startsWith('"');
  const isOneLine = typeof wanted === 'string' && !/\p{Cc}/u.test(wanted);
  if (isOneLine && isScalar(node) && node.type === 'QUOTE_SINGLE')
    return [{ from, to, insert: `'${wanted.replaceAll("'", "''")}'` }];
  if (isOneLine && isScalar(node) && node.type === 'QUOTE_DOUBLE' && !neededQuotes)
    return [{ from, to, insert: JSON.stringify(wanted) }];
  // A block list may stand level with its key, where a value on one line may not.
  const gap = isSeq(node) && !node.flow ? '  ' : from === to ? ' ' : '';
  return [{ from, to, insert: gap + spell(wanted) }];
}

/** Items that are the same at either end are left alone. Undefined if the list must be written anew. */
function rewriteItems(
  text: string,
  list: YAMLSeq.Parsed,
  current: unknown[],
  wanted: unknown[],
): Splice[] | undefined {
  const shared = Math.min(current.length, wanted.length);
  if (shared === 0 || current.length !== list.items.length) return undefined;
  let paired = shared;
  while (paired > 0 && isSame(current.at(paired - shared - 1), wanted.at(paired - shared - 1)))
    paired--;
  if (current.slice(0, shared).every((item, at) => isSame(item, wanted[at]))) paired = shared;
  const changes = list.items
    .slice(0, paired)
    .flatMap((item, at) => rewriteNode(text, item, current[at], wanted[at]));
  if (current.length === wanted.length) return changes;

  const added = wanted.slice(paired, paired + wanted.length - shared).map(inlineYaml);
  const kept = paired + current.length - shared;
  if (list.flow) {
    const [before, after] = [list.items[paired - 1], list.items[kept]];
    const from = before ? contentEnd(text, before) : (list.items[0]?.range[0] ?? 0);
    const to = before
      ? contentEnd(text, list.items[kept - 1] ?? before)
      : (after?.range[0] ?? from);
    const insert = added.map((item) => (before ? `, ${item}` : `${item}, `)).join('');
    return [{ from, to, insert }, ...changes];
  }
  const blocks = blocksOf(text, list);
  const at = blocks[paired - 1]?.end ?? blocks[0]?.commentStart ?? 0;
  const insert = added.map((item) => `${columnAt(text, list.range[0])}- ${item}\n`).join('');
  const cuts = blocks
    .slice(paired, kept)
    .map(({ start, end }) => ({ from: start, to: end, insert: '' }));
  return [{ from: at, to: at, insert }, ...cuts, ...changes];
}

/** Undefined if the map must be written anew, as when its first key goes. */
function rewritePairs(
  text: string,
  map: YAMLMap.Parsed,
  current: Record<string, unknown>,
  wanted: Record<string, unknown>,
): Splice[] | undefined {
  const names = Object.keys({ ...current, ...wanted }).filter(
    (name) => !isSame(current[name], wanted[name]),
  );
  const ends = map.items.map(({ key, value }) => contentEnd(text, value ?? key));
  const end = ends.at(-1);
  // In `[press: A]` the map has no braces to hold a second key.
  const isBare = map.flow && text[map.range[0]] !== '{';
  const added: string[] = [];
  const splices: Splice[] = [];
  for (const name of names) {
    const pair = pairIn(map, name);
    const at = pair ? map.items.indexOf(pair) : -1;
    if (wanted[name] === undefined) {
      if (!pair || at === 0) return undefined;
      const [before = 0, own = 0] = ends.slice(at - 1);
      const [from, to] = map.flow
        ? [before, own]
        : [lineStart(text, pair.key.range[0]), lineEnd(text, own)];
      splices.push({ from, to, insert: '' });
    } else if (pair?.value && current[name] !== undefined) {
      splices.push(...rewriteNode(text, pair.value, current[name], wanted[name]));
    } else if (pair || isBare) {
      return undefined;
    } else {
      added.push(`${inlineYaml(name)}: ${inlineYaml(wanted[name])}`);
    }
  }
  if (end === undefined) return undefined;
  if (added.length === 0) return splices;
  const at = map.flow ? end : lineEnd(text, end);
  const margin = columnAt(text, map.range[0]);
  const insert = added.map((pair) => (map.flow ? `, ${pair}` : `${margin}${pair}\n`)).join('');
  return [{ from: at, to: at, insert }, ...splices];
}

// A list with one item to a line, which is the form that edits work on.
import { isCollection, isMap, isSeq, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import type { Path } from '../../steps/schema/fields.ts';
import { YamlSource } from '../yaml-source.ts';
import { setValue } from './set-value.ts';
import {
  applySplices,
  type Block,
  blocksOf,
  columnAt,
  commentsIn,
  contentEnd,
  lineEnd,
  lineStart,
  marginAt,
  nodeUnder,
  pairIn,
  type Splice,
} from './splice.ts';

/** The order in which lists stand in their map. */
const ORDER = ['data', 'interrupts', 'setup', 'steps', 'expect', 'cleanup', 'then', 'else'];

export interface BlockList {
  key: ParsedNode;
  blocks: Block[];
  indent: string;
}

export function cannotEdit(): UserError {
  return new UserError(
    'This edit would change other steps too, as they share text through an anchor or one line.',
    'make it in the YAML editor',
  );
}

/** Adds the list at that path if it is missing, and takes it and all around it out of brackets. */
export function withBlockList(text: string, path: Path): [text: string, list: BlockList] {
  const root = new YamlSource(text, 'flow').document.contents;
  for (let depth = 0; depth <= path.length; depth++) {
    const node = nodeUnder(root, path.slice(0, depth));
    if (!isCollection(node) || !node.flow) continue;
    const owner = depth > 0 ? nodeUnder(root, path.slice(0, depth - 1)) : undefined;
    const key = pairIn(owner, String(path[depth - 1]))?.key;
    return withBlockList(openUp(text, node, key), path);
  }
  const [under, name] = [path.slice(0, -1), String(path.at(-1))];
  const owner = nodeUnder(root, under);
  if (!isMap(owner)) throw cannotEdit();
  const pair = pairIn(owner, name);
  if (!pair) {
    const above = ORDER.slice(ORDER.indexOf(name) + 1).find((later) => pairIn(owner, later));
    return withBlockList(setValue(text, [name], [], { under, above }), path);
  }
  const { key, value } = pair;
  const blocks = isSeq(value) ? blocksOf(text, value) : [];
  const indent = blocks[0] ? marginAt(text, blocks[0].start) : `${columnAt(text, key.range[0])}  `;
  return [text, { key, blocks, indent }];
}

/** Gives each of the collection's own entries a line. They keep their spelling and their comments. */
function openUp(
  text: string,
  node: YAMLMap.Parsed | YAMLSeq.Parsed,
  key: ParsedNode | undefined,
): string {
  const indent = key ? `${columnAt(text, key.range[0])}  ` : columnAt(text, node.range[0]);
  const spans = isSeq(node)
    ? node.items.map((item) => [item.range[0], contentEnd(text, item)] as const)
    : node.items.map(
        (pair) => [pair.key.range[0], contentEnd(text, pair.value ?? pair.key)] as const,
      );
  const [dash, lines] = [isSeq(node) ? '- ' : '', [] as string[]];
  let floor = node.range[0] + 1;
  for (const [from, to] of spans) {
    const entry = text.slice(from, to).replaceAll('\n', `\n${indent}  `);
    lines.push(...commentsIn(text.slice(floor, from)), dash + entry);
    floor = to;
  }
  lines.push(...commentsIn(text.slice(floor, node.range[1])));
  if (!key)
    return applySplices(text, [
      { from: node.range[0], to: node.range[1], insert: lines.join(`\n${indent}`) },
    ]);
  const next = lineEnd(text, node.range[1]);
  const isBelowKey = node.range[0] >= lineEnd(text, key.range[1]);
  const cut =
    isBelowKey && text.slice(node.range[1], next).trim() === ''
      ? { from: lineStart(text, node.range[0]), to: next }
      : { from: text.slice(0, node.range[0]).replace(/ +$/, '').length, to: node.range[1] };
  return applySplices(text, [
    { ...cut, insert: '' },
    { from: next, to: next, insert: lines.map((line) => `${indent}${line}\n`).join('') },
  ]);
}

export function insertion(
  text: string,
  { key, blocks }: BlockList,
  index: number,
  insert: string,
): Splice {
  const at = blocks[index]?.commentStart ?? blocks.at(-1)?.end ?? lineEnd(text, key.range[1]);
  return { from: at, to: at, insert };
}

/** For a list that loses its last item. With `isOptional`, a key that has its line to itself goes too. */
export function emptying(text: string, { key }: BlockList, isOptional: boolean): Splice {
  const [from, to] = [lineStart(text, key.range[0]), lineEnd(text, key.range[1])];
  if (isOptional && /^ *\w+:\s*$/.test(text.slice(from, to))) return { from, to, insert: '' };
  const at = text.indexOf(':', key.range[1]) + 1;
  return { from: at, to: at, insert: ' []' };
}

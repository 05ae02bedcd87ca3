// Text surgery for edits. A YAML library that writes the file back would reflow every line.
import {
  CST,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { keyMeantBy, type Path } from '../../steps/schema/fields.ts';

export interface Splice {
  from: number;
  to: number;
  insert: string;
}

export function applySplices(text: string, splices: Splice[]): string {
  return splices
    .toSorted((a, b) => b.from - a.from || b.to - a.to)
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
  if ((isMap(node) || isSeq(node)) && !node.flow) {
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

/** As `applySplices`. Comments in what is cut out move to lines of their own, above the line at `offset`. */
export function applyKeepingComments(text: string, splices: Splice[], offset: number): string {
  const start = lineStart(text, offset);
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const insert = splices
    .toSorted((a, b) => a.from - b.from)
    .flatMap(({ from, to }) => commentsIn(text.slice(from, to)))
    .map((comment) => marginAt(text, start) + comment.trimEnd() + lineBreak)
    .join('');
  return applySplices(text, [...splices, { from: start, to: start, insert }]);
}

/** The spaces that begin the line. */
export function marginAt(text: string, offset: number): string {
  return /^ */.exec(text.slice(lineStart(text, offset), lineEnd(text, offset)))?.[0] ?? '';
}

/** As many spaces as there are characters before the offset on its line. */
export function columnAt(text: string, offset: number): string {
  return ' '.repeat(offset - lineStart(text, offset));
}

export function reindent(lines: string, from: string, to: string): string {
  return lines.replace(new RegExp(`^ {0,${from.length}}(?=.)`, 'gm'), to);
}

export type ParsedPair = YAMLMap.Parsed['items'][number];

export function pairIn(node: ParsedNode | null | undefined, name: string): ParsedPair | undefined {
  const pairs = isMap(node) ? node.items : [];
  const written = pairs.map(({ key }) => (isScalar(key) ? key.source : ''));
  const exact = written.indexOf(name);
  return pairs[exact >= 0 ? exact : written.findIndex((key) => keyMeantBy(key, [name]) === name)];
}

/** It follows no alias, as that text belongs to another place. */
export function nodeUnder(root: ParsedNode | null, path: Path): ParsedNode | undefined {
  return path.reduce<ParsedNode | undefined>(
    (node, part) =>
      isSeq(node) ? node.items[Number(part)] : (pairIn(node, String(part))?.value ?? undefined),
    root ?? undefined,
  );
}

/** Where the comment lines just above the line at `start` begin, if they are indented no further. */
export function commentsStart(text: string, start: number): number {
  const depth = marginAt(text, start).length;
  let from = start;
  while (from > 0) {
    const above = lineStart(text, from - 1);
    const margin = marginAt(text, above).length;
    if (text[above + margin] !== '#' || margin > depth) break;
    from = above;
  }
  return from;
}

/** The whole lines of a list's item. The comments just above it and those indented under it are its own. */
export interface Block {
  node: ParsedNode;
  commentStart: number;
  start: number;
  end: number;
}

export function blocksOf(text: string, list: YAMLSeq.Parsed): Block[] {
  let floor = lineStart(text, list.range[0]);
  const dash = /^ *-(\s|$)/gm;
  const under = new RegExp(`(?:${marginAt(text, floor)} +#.*\\n)*`, 'y');
  return list.items.map((node, at) => {
    dash.lastIndex = floor;
    const start = dash.exec(text)?.index ?? floor;
    const commentStart = Math.max(commentsStart(text, start), at === 0 ? 0 : floor);
    under.lastIndex = lineEnd(text, contentEnd(text, node));
    under.exec(text);
    floor = under.lastIndex;
    return { node, commentStart, start, end: floor };
  });
}

/** Each line, the last too, ends in `\n` alone. */
export function withPlainLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/(?<=[^\n])$/, '\n');
}

/** Gives plain lines the ends that the original has. */
export function withLinesOf(original: string, plain: string): string {
  return original.includes('\r\n') ? plain.replaceAll('\n', '\r\n') : plain;
}

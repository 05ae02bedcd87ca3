import {
  type Alias,
  type Document,
  isAlias,
  isMap as isMapNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  type ParsedNode,
  parseDocument,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import type { z } from 'zod';
import { withCommas } from '../../base/limits.ts';
import { isMap, keyMeantBy, type Path } from '../steps/schema/fields.ts';
import { parseJson, UNQUOTED } from '../steps/schema/json.ts';
import { cutInBraces, cutTexts } from './cut-text.ts';
import type { Location, Problem } from './problem.ts';

const MAX_NESTING = 100;
const MAX_NODES = 100_000;

interface Offsets {
  key: number;
  value: number;
  end: number;
}

const TOO_DEEP = `Nesting is limited to ${MAX_NESTING} levels.`;
const TOO_LARGE = `A file is limited to ${withCommas(MAX_NODES)} nodes.`;

/** A limit that the text is sure to break. Parsing it all to find that out could take a minute. */
function plainExcess(text: string): string | undefined {
  if (text.length < MAX_NODES) return undefined;
  let [marks, depth] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth--;
    if ((token === '[' || token === '{') && ++depth > MAX_NESTING) return TOO_DEEP;
    // No node has more than two of these.
    if (/^[-:,?]$/.test(token) && ++marks > 2 * MAX_NODES) return TOO_LARGE;
  }
  return undefined;
}

/** What each alias stands for. The library would search the whole document for every one. */
function anchoredNodes(document: Document.Parsed): Map<Alias, unknown> {
  const [latest, anchored] = [new Map<string, unknown>(), new Map<Alias, unknown>()];
  visit(document, {
    Node(_key, node) {
      if (isAlias(node)) anchored.set(node, latest.get(node.source));
      else if (node.anchor) latest.set(node.anchor, node);
    },
  });
  return anchored;
}

class LimitReached extends Error {}

/** Only what JSON can spell, so `007` stays the text that was typed. */
function noteUnquoted(parent: object, entries: [string, ParsedNode | null][]): void {
  for (const [key, node] of entries) {
    if (
      !isScalar(node) ||
      !/^(number|boolean)$/.test(typeof node.value) ||
      parseJson(node.source) === undefined
    )
      continue;
    UNQUOTED.set(parent, (UNQUOTED.get(parent) ?? new Map<string, string>()).set(key, node.source));
  }
}

/** A YAML file as plain data, with each scalar as the text that was typed, and where each stands. */
export class YamlSource {
  readonly file: string;
  readonly text: string;
  readonly document: Document.Parsed;
  readonly value: unknown = null;
  readonly problems: Problem[] = [];
  readonly #lines = new LineCounter();
  readonly #offsets = new WeakMap<object, Map<string, Offsets>>();
  #anchored: Map<Alias, unknown> | undefined;
  #nodes = 0;

  constructor(text: string, file: string) {
    this.file = file;
    this.text = text;
    const options = { lineCounter: this.#lines, uniqueKeys: false, prettyErrors: false };
    const excess = plainExcess(text);
    this.document = parseDocument(excess ? '' : text, options);
    if (excess) this.#reportAt(0, excess);
    // After one syntax error the parser is lost, and what else it says of that line misleads.
    const errors = Map.groupBy(this.document.errors, ({ pos }) => this.#lines.linePos(pos[0]).line);
    for (const [error] of errors.values()) if (error) this.#reportSyntax(error);
    if (this.problems.length > 0) return;
    try {
      this.value = this.#toPlain(this.document.contents, 0);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
    }
    for (const { offset, message } of cutTexts(text, this.document))
      this.#reportAt(offset, message);
  }

  /** Parses with the schema, adding a problem for each of its issues. */
  parse<Value>(schema: z.ZodType<Value>, value: unknown, at: Path): Value | undefined {
    const result = schema.safeParse(value);
    for (const issue of result.error?.issues ?? []) {
      const path = [...at, ...(issue.path as Path)];
      if (issue.code === 'unrecognized_keys') {
        const messages = issue.message.split('\n');
        issue.keys.forEach((key, i) => this.report([...path, key], messages[i] ?? '', 'key'));
      } else {
        // A message that starts in lower case is a predicate, and its subject is the key.
        const key = path.findLast((part) => typeof part === 'string');
        const subject = key === undefined ? (value === null ? 'The content' : 'This') : `"${key}"`;
        const isSentence = !/^[a-z]/.test(issue.message);
        this.report(path, isSentence ? issue.message : `${subject} ${issue.message}.`);
      }
    }
    return result.data;
  }

  report(path: Path, message: string, part: 'key' | 'value' = 'value'): void {
    this.#reportAt(this.#offsetsOf(path)[part], message);
  }

  warn(path: Path, message: string): void {
    this.problems.push({ ...this.locate(path), severity: 'warning', message });
  }

  locate(path: Path): Location {
    return this.#location(this.#offsetsOf(path).value);
  }

  lastLineOf(path: Path): number {
    const { value, end } = this.#offsetsOf(path);
    return this.#location(value + this.text.slice(value, end).trimEnd().length).line;
  }

  /** The node that gives the value at this path, which for an alias is its anchor's. */
  nodeAt(path: Path): ParsedNode | undefined {
    const resolved = (node: unknown): unknown => (isAlias(node) ? this.#anchored?.get(node) : node);
    const step = (node: unknown, part: Path[number]): unknown => {
      if (isSeq(node)) return resolved(node.items[Number(part)]);
      const pairs = isMapNode(node) ? node.items : [];
      const fits = ({ key }: Pair): boolean =>
        isScalar(key) &&
        [key.source, keyMeantBy(key.source ?? '', [String(part)])].includes(String(part));
      return resolved(pairs.find(fits)?.value);
    };
    return path.reduce(step, this.document.contents) as ParsedNode | undefined;
  }

  sortedProblems(): Problem[] {
    return this.problems.toSorted((a, b) => a.line - b.line || a.column - b.column);
  }

  /** Of the deepest part of the path that exists. */
  #offsetsOf(path: Path): Offsets {
    const start = this.document.contents?.range[0] ?? 0;
    let found: Offsets = { key: start, value: start, end: start };
    let container = this.value;
    for (const part of path) {
      const entries = this.#offsets.get(container as object);
      const key = entries?.has(String(part))
        ? String(part)
        : entries?.keys().find((written) => keyMeantBy(written, [String(part)]) === part);
      if (!entries || key === undefined) break;
      found = entries.get(key) ?? found;
      container = (container as Record<string, unknown>)[key];
    }
    return found;
  }

  #toPlain(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null;
    if (depth > MAX_NESTING) this.#giveUp(node, TOO_DEEP);
    if (++this.#nodes > MAX_NODES) this.#giveUp(node, TOO_LARGE);
    if (isScalar(node)) return node.value === null ? null : node.source;
    if (isAlias(node)) {
      this.#anchored ??= anchoredNodes(this.document);
      const anchored = this.#anchored.get(node) as ParsedNode | undefined;
      if (anchored) return this.#toPlain(anchored, depth + 1);
      this.#giveUp(
        node,
        `No anchor &${node.source} comes before this. Quote text that starts with *.`,
      );
    }
    if (!isSeq(node)) return this.#toPlainMap(node, depth);
    const items = node.items.map((item) => this.#toPlain(item, depth + 1));
    const offsets = node.items.map(({ range: [start, end] }, at): [string, Offsets] => [
      String(at),
      { key: start, value: start, end },
    ]);
    this.#offsets.set(items, new Map(offsets));
    noteUnquoted(
      items,
      node.items.map((item, at) => [String(at), item]),
    );
    return items;
  }

  #toPlainMap(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const values = new Map<string, unknown>();
    const offsets = new Map<string, Offsets>();
    const merged: Record<string, unknown>[] = [];
    for (const { key, value } of node.items) {
      if (isMapNode(key) || !isScalar(key)) {
        this.#giveUp(key, 'A key must be plain text. Quote text that starts with { or [.');
      }
      const plain = this.#toPlain(value, depth + 1);
      const earlier = offsets.get(key.source);
      if (key.type === 'PLAIN' && key.source === '<<' && [plain].flat().every(isMap)) {
        merged.push(...[plain].flat().filter(isMap));
      } else if (earlier) {
        const { line } = this.#location(earlier.key);
        this.#reportAt(key.range[0], `"${key.source}" is repeated; it is also on line ${line}.`);
      } else {
        const [start, end] = plain === null || !value ? key.range : value.range;
        values.set(key.source, plain);
        offsets.set(key.source, { key: key.range[0], value: start, end });
      }
    }
    for (const base of merged) {
      for (const [key, where] of this.#offsets.get(base) ?? []) {
        if (values.has(key)) continue;
        values.set(key, base[key]);
        offsets.set(key, where);
      }
    }
    const map = Object.fromEntries(values);
    this.#offsets.set(map, offsets);
    noteUnquoted(
      map,
      node.items.map(({ key, value }) => [isScalar(key) ? key.source : '', value]),
    );
    return map;
  }

  #reportSyntax({ code, message, pos: [offset] }: YAMLError): void {
    const { line } = this.#location(offset);
    const lineText = this.text.slice(
      this.#lines.lineStarts[line - 1],
      this.#lines.lineStarts[line],
    );
    // A comment swallows the closing brace, which the parser may miss only on the next line.
    const start = this.#lines.lineStarts[Math.max(line - 2, 0)] ?? 0;
    const swallowed = cutInBraces(this.text.slice(start, this.#lines.lineStarts[line]));
    if (swallowed) return this.#reportAt(start + swallowed.offset, swallowed.message);
    const hint =
      LINE_HINTS.find(([sign]) => sign.test(lineText))?.[1] ??
      SYNTAX_HINTS[code] ??
      'Check the brackets, quotes and indentation here and just above.';
    const cause = code === 'MULTIPLE_DOCS' ? 'A second document starts here' : message;
    this.#reportAt(offset, `This is not valid YAML: ${cause.replace(/\.$/, '')}. ${hint}`);
  }

  #giveUp(node: ParsedNode, message: string): never {
    this.#reportAt(node.range[0], message);
    throw new LimitReached();
  }

  #reportAt(offset: number, message: string): void {
    this.problems.push({ ...this.#location(offset), severity: 'error', message });
  }

  #location(offset: number): Location {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.file, line: Math.max(line, 1), column: Math.max(col, 1) };
  }
}

const LINE_HINTS: [sign: RegExp, hint: string][] = [
  [/^\s*```/, 'Remove the ``` lines around it.'],
  [/(^ *|[:-])\u00a0/, 'Replace the no-break space on this line with a plain one.'],
  [/^ *\t/, 'Indent with spaces.'],
  [/[^"']\$\{/, 'Put quotes around text that holds ${…}.'],
];

const SYNTAX_HINTS: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and quote text that holds ": ".',
  MULTIPLE_DOCS: 'Remove the --- line; one file holds one document.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

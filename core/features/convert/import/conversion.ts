// What each reader makes of a foreign file, and how it is written as a scenario file.
import { isNode, LineCounter, parseAllDocuments, stringify } from 'yaml';
import type { Environment } from '../../../project/project.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { listItem, stepLines } from '../../../language/scenario/editing/format.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';

export const NESTED = ['then', 'else', 'steps'];

export interface Source {
  file: string;
  text: string;
}

export interface Position {
  file: string;
  line: number;
}

/** What was not converted, or means something else now. */
export interface Remark extends Position {
  command: string;
  reason: string;
}

/** A step whose lists hold entries, or a comment. */
export type Entry = Record<string, unknown> | string;

export interface Draft {
  format: string;
  /** The web app's first address. */
  url?: string;
  appId?: string;
  components?: Record<string, { params?: string[]; steps: Entry[] }>;
  scenarios: ({
    name: string;
    steps: Entry[];
    setup?: Entry[];
    cleanup?: { on: 'always'; steps: Entry[] }[];
  } & Record<string, unknown>)[];
}

export interface Setting {
  target: Target | undefined;
  /** Reads a file that the source names. */
  read(file: string): string;
  /** The names that a new secret must not take, unless it has that value. */
  taken?: Environment;
}

export class NoEquivalent extends Error {}

export function giveUp(reason: string): never {
  throw new NoEquivalent(reason);
}

/** Among the entries of a command, says what its steps do not keep. It is listed, and becomes a comment. */
export function lost(reason: string): Entry {
  return { lost: reason };
}

/** The documents of a YAML or JSON text, and the line of each value in them. */
export function readPositions({ file, text }: Source): {
  values: unknown[];
  at(document: number, path: (string | number)[]): Position;
  fault?: UserError;
} {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    lineCounter,
    uniqueKeys: false,
    schema: 'failsafe',
    merge: true,
    prettyErrors: false,
    logLevel: 'silent',
  });
  const [error] = documents.flatMap(({ errors }) => errors);
  return {
    values: error ? [] : documents.map((document) => document.toJS() as unknown),
    fault:
      error &&
      new UserError(
        `${file}:${lineCounter.linePos(error.pos[0]).line}: it is cut short or damaged. ${error.message}.`,
      ),
    at(document, path) {
      const node = path
        .map((_, cutOff) => documents[document]?.getIn(path.slice(0, path.length - cutOff), true))
        .find(isNode);
      return { file, line: lineCounter.linePos(node?.range?.[0] ?? 0).line };
    },
  };
}

/** The origin that the target stands for: its own if the source goes there, or else the source's first. */
export function siteOf(urls: string[], target: Target | undefined): string | undefined {
  const origins = urls.filter((url) => /^https?:/i.test(url)).map((url) => URL.parse(url)?.origin);
  return origins.find((one) => one === URL.parse(target?.url ?? '')?.origin) ?? origins[0];
}

/** Relative where it is on that site, so that the flow follows its target. */
export function addressIn(url: string, site: string | undefined): string {
  const [, origin = '', rest = ''] =
    /^(https?:\/\/[^/?#@]+)(?![^/?#]|\/\/)\/?(.*)$/is.exec(url) ?? [];
  return site && URL.parse(origin)?.origin === site ? `/${rest}` : url;
}

export function setVariable(name: string, json: string): Entry {
  return { parseJson: { from: json, extract: [{ var: name, path: '.' }] } };
}

function entryLines(entry: Entry, indent: string): string[] {
  if (typeof entry === 'string')
    return [`${indent}# ${entry.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, ' ').trimEnd()}`];
  const [[action, args] = [], ...options] = Object.entries(entry);
  const isBlock = isMap(args) && [...NESTED, 'script'].some((key) => key in args);
  const lines = isBlock
    ? [`${action}:`, ...mapLines(args, '  '), ...stepLines(Object.fromEntries(options))]
    : stepLines(entry);
  return listItem(lines, indent);
}

function mapLines(map: object, indent: string): string[] {
  return Object.entries(map).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined) return [];
    if (key === 'script')
      return stringify({ script: value }, { lineWidth: 0 })
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => indent + line);
    if (key === 'cleanup')
      return [
        `${indent}${key}:`,
        ...(value as object[]).flatMap((one) => listItem(mapLines(one, ''), `${indent}  `)),
      ];
    if (![...NESTED, 'setup'].includes(key)) return [`${indent}${key}: ${inlineYaml(value)}`];
    const entries = value as Entry[];
    return [
      `${indent}${key}:${entries.some(isMap) ? '' : ' []'}`,
      ...entries.flatMap((entry) => entryLines(entry, `${indent}  `)),
    ];
  });
}

export function draftText({ components = {}, scenarios }: Draft, heading: string[]): string {
  const listed = (indent: string): string[] =>
    scenarios.flatMap((one) => listItem(mapLines(one, ''), indent));
  const named = Object.entries(components).flatMap(([name, component]) => [
    `  ${inlineYaml(name)}:`,
    ...mapLines(component, '    '),
  ]);
  return [
    ...heading.flatMap((line) => entryLines(line, '')),
    ...(named.length > 0 ? ['components:', ...named, 'scenarios:', ...listed('  ')] : listed('')),
    '',
  ].join('\n');
}

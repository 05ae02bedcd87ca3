// What each reader makes of a foreign file, and how it is written as a scenario file.
import { isNode, LineCounter, parseAllDocuments } from 'yaml';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { listItem, stepLines } from '../../../language/scenario/editing/format.ts';
import { loadStep } from '../../../language/scenario/load.ts';
import { cut } from '../../../results/reports/text.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';

const LONGEST_QUOTE = 2000;
const NESTED = ['then', 'else', 'steps'];

export interface Source {
  file: string;
  text: string;
}

export interface Position {
  file: string;
  line: number;
}

export interface Unconverted extends Position {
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
}

class NoEquivalent extends Error {}

export function giveUp(reason: string): never {
  throw new NoEquivalent(reason);
}

/** Counts commands, and turns each that cannot be converted into a `manual` step. */
export class Ledger {
  readonly #commands = new Set<string>();
  readonly #unconverted = new Map<string, Unconverted>();

  get commands(): number {
    return this.#commands.size;
  }

  get unconverted(): Unconverted[] {
    return [...this.#unconverted.values()];
  }

  /** `key` tells commands of one line apart. */
  convert(at: Position, key: string, command: string, work: () => Entry | Entry[]): Entry[] {
    this.#commands.add(at.file + key);
    try {
      const entries = [work()].flat();
      entries.forEach(requireLoadable);
      return entries;
    } catch (error) {
      if (!(error instanceof NoEquivalent)) throw error;
      const label = cut(command, LONGEST_QUOTE);
      this.#unconverted.set(at.file + key, { ...at, command: label, reason: error.message });
      return [
        {
          manual: asLiteral({
            label,
            bypass: `Write a step for line ${at.line} of ${at.file.replace(/.*[/\\]/, '')}. ${error.message}`,
          }),
        },
      ];
    }
  }
}

function requireLoadable(entry: Entry): void {
  if (typeof entry === 'string') return;
  // Inner steps were checked as they were converted. Only a component may name its params.
  const bare = JSON.stringify(entry, (key, value: unknown) =>
    NESTED.includes(key) ? [{ back: {} }] : value,
  ).replaceAll('${params.', '${vars.');
  const { step, problems } = loadStep(bare);
  if (!step) giveUp(`As a step it would not load: ${problems[0]?.message}`);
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

/** Relative where it is the target's own, so that the flow follows --url. */
export function addressIn(url: string, target: Target | undefined): string {
  const origin = URL.parse(target?.url ?? '')?.origin;
  return origin && url.startsWith(`${origin}/`) && url[origin.length + 1] !== '/'
    ? url.slice(origin.length)
    : url;
}

export function setVariable(name: string, json: string): Entry {
  return { parseJson: { from: json, extract: [{ var: name, path: '.' }] } };
}

function entryLines(entry: Entry, indent: string): string[] {
  if (typeof entry === 'string')
    return [`${indent}# ${entry.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, ' ').trimEnd()}`];
  const [[action, args] = [], ...options] = Object.entries(entry);
  const holdsSteps = isMap(args) && NESTED.some((key) => key in args);
  const lines = holdsSteps
    ? [`${action}:`, ...mapLines(args, '  '), ...stepLines(Object.fromEntries(options))]
    : stepLines(entry);
  return listItem(lines, indent);
}

function mapLines(map: object, indent: string): string[] {
  return Object.entries(map).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined) return [];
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

export function draftText({ components = {}, scenarios }: Draft): string {
  const listed = (indent: string): string[] =>
    scenarios.flatMap((one) => listItem(mapLines(one, ''), indent));
  const named = Object.entries(components).flatMap(([name, component]) => [
    `  ${inlineYaml(name)}:`,
    ...mapLines(component, '    '),
  ]);
  return [
    ...(named.length > 0 ? ['components:', ...named, 'scenarios:', ...listed('  ')] : listed('')),
    '',
  ].join('\n');
}

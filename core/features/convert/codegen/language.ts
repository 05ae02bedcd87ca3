// What an emitter gives the walk, and what it gets from it.
import path from 'node:path';
import type { Runtime } from '../../../engine/run/replay.ts';
import type { Location } from '../../../language/scenario/problem.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import type { Located, Scenario } from '../../../language/scenario/scenario.ts';
import type { Assertion } from '../../../language/steps/assertion.ts';
import { embeddedParts } from '../../../language/steps/schema/embedding.ts';
import type { Step } from '../../../language/steps/step.ts';
import {
  asLiteral,
  type Escape,
  mapFields,
  partsOf as unmarkedParts,
  type Token,
} from '../../../language/steps/schema/tokens.ts';
import type { Outcome, Trial } from './trial.ts';

export type Lines = string[];

/** Thrown by an emitter for what its framework cannot say. */
export class Inexpressible extends UserError {}

export function refuse(what: string): never {
  throw new Inexpressible(`${what} has no equivalent`);
}

/** By `proofKey`: the framework's own locator of a step's element. */
export type Proofs = Map<string, string>;

export const proofKey = ({ file, line, column }: Location): string =>
  `${path.resolve(file)}:${line}:${column}`;

export interface Place {
  target: Target;
  /** The scenario file, from whose folder the paths in its steps start. */
  file: string;
  step: Step;
  /** What the step asks for, in seconds. Like any number, it may be a token. */
  timeout: number | undefined;
  /** Whether any step of the file goes to another tab. */
  switchesTabs: boolean;
  /** The locator that a replay proved for the step. */
  proven: string | undefined;
  nested(key: string): Lines;
}

export interface Routine {
  name: string;
  params: string[];
  body: Lines;
}

export interface Test {
  scenario: Scenario;
  /** Both are unique in the file. The title may hold tokens. */
  title: string;
  name: string;
  rows: Record<string, string>[] | undefined;
  /** What must be in place before the app opens. */
  opening: Lines;
  body: Lines;
  cleanup: { on: 'always' | 'success' | 'failure'; lines: Lines }[];
}

/** The steps of a component, as a function to call. */
export interface Use {
  routine: string;
  values: [param: string, text: string][];
}

/** A scenario before its first step, with what the walk can write of it. */
export interface Beginning {
  scenario: Scenario;
  /** Its first row, with every component in place. */
  expanded: Scenario;
  target: Target;
  /** The config's come first. */
  interrupts: { condition: Located<Assertion>; write: () => Lines }[];
  steps: (steps: Step[]) => Lines;
  use: (component: NonNullable<Step['use']>) => Use;
  /** The value, ready for `partsOf`. */
  marked: <Value>(value: Value) => Value;
  /** What cannot be said becomes a gap, and a statement that fails. */
  attempt: (at: Location, title: string, write: () => Lines) => Lines;
}

export interface Program {
  name: string;
  /** The scenario file. */
  source: string;
  target: Target;
  routines: Routine[];
  tests: Test[];
}

/** How steps are written: see carried.ts and spelled.ts. */
export interface Style {
  /** `signIn` goes before the scenario's steps. */
  begin(beginning: Beginning): { opening: Lines; signIn: Lines };
  step(place: Place): Lines;
  /** Groups a scenario's `expect` into the assertions of one step each. */
  expectations<Entry>(entries: Entry[]): Entry[][];
}

export interface Language extends Style {
  title: string;
  platform: 'web' | 'android' | 'ios';
  /** What ends a file's name. */
  suffix: string;
  /** Names that a function or a parameter may not have. */
  reserved: string[];
  call(name: string, values: [param: string, text: string][], target?: string): Lines;
  comment(line: string): string;
  /** A statement that fails the test. */
  fail(text: string): string;
  file(program: Program): string;
  /** The files that the tests' file imports from its own folder, by name. */
  helpers?(this: void): Promise<Record<string, string>>;
  /** The tests and those helpers as one text. */
  inOneFile?(this: void, code: string): Promise<string>;
  /** Replays the scenarios, to learn which of the framework's locators find the same elements. */
  prove?(this: void, scenarios: Scenario[], runtime: Runtime): Promise<Proofs>;
  /** Runs the code under the framework. Throws if that cannot start, or gives no report. */
  run?(this: void, trial: Trial): Promise<Outcome[]>;
}

export const ESCAPE_MARK = '\0';

/** The step or assertion with each token's escape in its name, where `partsOf` finds it again. */
export function withEscapes<Value>(value: Value): Value {
  const spell = ({ namespace, name, escape }: Token): string =>
    `\${${namespace}.${name}${escape ? ESCAPE_MARK + escape : ''}}`;
  return mapFields(value, (text, keys) =>
    embeddedParts(text, keys)
      .map((part) => (typeof part === 'string' ? asLiteral(part) : spell(part)))
      .join(''),
  );
}

/** A scenario's text as its literal runs and its tokens. */
export function partsOf(text: string): (string | Token)[] {
  return unmarkedParts(text).map((part) => {
    if (typeof part === 'string') return part;
    const [name = '', escape] = part.name.split(ESCAPE_MARK);
    return { ...part, name, escape: escape as Escape | undefined };
  });
}

/** The expression of a token's value, inside the call that keeps it text. */
export function escapedBy(
  calls: Partial<Record<Escape, (value: string) => string>>,
  { escape }: Token,
  value: string,
): string {
  return escape ? (calls[escape] ?? refuse('A token inside such a text'))(value) : value;
}

/** The text, if it holds no token. */
export function plain(text: string): string | undefined {
  const parts = partsOf(text);
  return parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}

/** A number or a flag that the code's shape depends on, and so cannot be a token. */
export function fixed<Value extends number | boolean | undefined>(value: Value): Value {
  return typeof (value as unknown) === 'string'
    ? refuse('A token in place of this number or flag')
    : value;
}

export function indent(lines: Lines, width: number): Lines {
  return lines.map((line) => line && ' '.repeat(width) + line);
}

/** Sections with a blank line between them. */
export function spaced(sections: Lines[]): Lines {
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}

export function camelCase(text: string, fallback: string): string {
  const words = text.normalize().match(/[\p{L}\d]+/gu) ?? [];
  const name = words
    .map((word, at) =>
      word.replace(/^./u, (first) => (at > 0 ? first.toUpperCase() : first.toLowerCase())),
    )
    .join('');
  return /^\p{L}/u.test(name) ? name : fallback + name;
}

export const capitalised = (name: string): string =>
  name.replace(/^./u, (first) => first.toUpperCase());

/** Those blocks of a helper file that the code names, or that those do. A blank line ends a block. */
export function helpersFor(code: Lines, source: string, nameIn: RegExp): Lines {
  const blocks = source
    .trim()
    .split(/\n\n/)
    .map((text) => ({ text, name: nameIn.exec(text)?.[1] }));
  const wanted = new Set<string>([code.join('\n')]);
  for (const user of wanted)
    for (const { text, name } of blocks)
      if (
        name &&
        new RegExp(`(?<![\\w.])${name}\\b(?!:)`).test(user.replace(/^\s*(\/[/*]|\[Doc).*/gm, ''))
      )
        wanted.add(text);
  return spaced(blocks.filter(({ text }) => wanted.has(text)).map(({ text }) => text.split('\n')));
}

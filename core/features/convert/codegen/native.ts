// What Swift and Kotlin spell alike.
import type { Target } from '../../../project/target.ts';
import { compileGlob } from '../../../language/element/patterns.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import {
  escapedBy,
  indent,
  partsOf,
  plain,
  refuse,
  type Lines,
  type Place,
  type Test,
} from './language.ts';
import { lacking, type StepWriters } from './spelled.ts';

export interface Spelling {
  /** Escapes what is special between double quotes, other than the backslash and the quote. */
  escape(text: string): string;
  embed(expression: string): string;
  /** The expression's text as a regex that finds it. */
  inRegex: (expression: string) => string;
}

export function textIn(spelling: Spelling): (text: string) => string {
  const escape = (text: string): string =>
    spelling.escape(text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\t', '\\t'));
  return (text) => {
    const parts = partsOf(text).map((part) => {
      if (typeof part === 'string') return { inside: escape(part) };
      const name = `"${escape(part.name)}"`;
      const whole = escapedBy(
        { regex: spelling.inRegex },
        part,
        part.namespace === 'secrets' ? `secret(${name})` : `lookUp(${part.namespace}, ${name})`,
      );
      return { whole, inside: spelling.embed(whole) };
    });
    return (
      (parts.length === 1 && parts[0]?.whole) || `"${parts.map(({ inside }) => inside).join('')}"`
    );
  };
}

export const braced = (head: string, lines: Lines, tail = '}'): Lines => [
  head,
  ...indent(lines, 4),
  tail,
];

// prettier-ignore
export const STEPS_OUT_OF_REACH = lacking(
  'rightTap', 'hover', 'wheel', 'selectText', 'selectOption', 'upload', 'navigate', 'forward', 'reload', 'switchTab',
  'closeTab', 'setViewport', 'explore', 'forEach', 'web', 'setMocks', 'email', 'parseJson', 'totp',
  'generate', 'setLocation', 'handleSystemAlert', 'push', 'overrideStatusBar', 'clearStatusBar',
  'clearKeychain', 'eval', 'exec',
);
// prettier-ignore
export const CHECKS_OUT_OF_REACH = lacking(
  'attribute', 'url', 'title', 'download', 'request', 'requestSequence', 'event', 'responseSchema',
  'visual', 'clipboard', 'intact', 'compare',
);

/** An `if` step, whose condition is what its check would wait for. */
export function branchWith(enclose: (condition: string) => string): StepWriters['if'] {
  return ({ condition }, place) => {
    const [check = '', more] = place.check(condition);
    const otherwise = place.nested('else');
    return [
      `if ${enclose(more ? refuse('This condition') : check.slice(check.indexOf('{ ') + 2, -2))} {`,
      ...indent(place.nested('then'), 4),
      ...(otherwise.length > 0 ? braced('} else {', otherwise) : ['}']),
    ];
  };
}

/** As a regex of Java's or of ICU's for the whole text, written as a scenario's text. */
export function globPattern(globs: string | string[]): string {
  return asLiteral(
    [globs]
      .flat()
      .map((glob) => compileGlob(plain(glob) ?? refuse('A token in a glob')).source.slice(1, -1))
      .join('|'),
  );
}

export function foundIn(regex: string): string {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(regex) ?? [];
  return `(?s:.*)(?${flags}:${regex.slice(prefix.length).replaceAll('(?P<', '(?<')})(?s:.*)`;
}

export function launchOf(
  { preconditions: own = {}, permissions }: Scenario,
  { device: { launch } }: Target,
): Target['device']['launch'] {
  if (permissions) refuse('`permissions`');
  return {
    env: { ...launch.env, ...own.launchEnv },
    args: [...launch.args, ...(own.launchArgs ?? [])],
    deeplink: own.deeplink ?? launch.deeplink,
  };
}

export function refuseWebOptions({ step }: Place): void {
  if (step.dialog) refuse('`dialog`');
  const target = step.tap ?? step.doubleTap ?? step.longPress?.sel ?? step.dragTo?.from;
  if (target?.modifiers) refuse('`modifiers`');
  if (step.dragTo?.via ?? step.dragTo?.hold) refuse('`via` or `hold`');
  if (target?.at ?? step.dragTo?.to.at) refuse('`at`');
}

/** A test for each row, which calls the function that holds the steps. */
export function methodsOf(
  { name, rows }: Test,
  body: Lines,
  write: {
    test(name: string, lines: Lines): Lines;
    shared(name: string, lines: Lines): Lines;
    map(row: Record<string, string>): string;
  },
): Lines[] {
  if (!rows) return [write.test(name, body)];
  return [
    ...rows.map((row, at) => write.test(`${name}_row${at + 1}`, [`${name}(${write.map(row)})`])),
    write.shared(name, body),
  ];
}

// Maestro's variables and selectors. Every scalar arrives as text.
import { compileRegex, escapeGlob, escapeRegex } from '../../../../language/element/patterns.ts';
import { RELATIONS, type Selector } from '../../../../language/element/selector.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { asLiteral, isWholeToken } from '../../../../language/steps/schema/tokens.ts';
import { comparisonOf } from '../conditions.ts';
import { type Entry, giveUp } from '../conversion.ts';

export type Args = Record<string, unknown>;
/** The scenario's text for a variable that is defined here. */
export type Scope = (name: string) => string | undefined;

export const COPIED = 'copiedText';
const UNMATCHED = ['width', 'height', 'traits', 'containsDescendants'];

export const isTrue = (value: unknown): boolean => /^(true|yes|on)$/i.test(String(value));

/** A command's arguments, where it may also be written with its main one alone. */
export function argsOf(written: unknown, main: string): Args {
  return isMap(written) ? written : written === '' || written == null ? {} : { [main]: written };
}

export function textOf(written: unknown, scope: Scope): string {
  if (typeof written !== 'string') giveUp('A text is missing.');
  return written
    .split(/(?<!\\)\$\{([^$]*?)\}/)
    .map((part, at, all) => {
      if (at % 2 === 0)
        return part.endsWith('$') && at < all.length - 1
          ? giveUp('A $ before a variable cannot be written.')
          : asLiteral(part.replaceAll('\\${', '${'));
      const [, name, , fallback] =
        /^\s*([A-Za-z_][\w.]*)\s*(?:(?:\|\||\?\?)\s*(["'])([^\\]*)\2\s*)?$/.exec(part) ?? [];
      if (name === 'maestro.copiedText') return `\${vars.${COPIED}}`;
      if (!name || /^(maestro|Math|Date)\./.test(name)) giveUp('A scenario runs no JavaScript.');
      return scope(name) ?? (fallback === undefined ? `\${vars.${name}}` : asLiteral(fallback));
    })
    .join('');
}

/** Maestro takes a text for a regex of the whole, in any letter case, or else for itself. */
function labelOf(text: string): Selector {
  const runs = text.split(/((?<!\$)\$\{[^{}]*\})/);
  const eachRun = (change: (run: string) => string): string =>
    runs.map((run, at) => (at % 2 ? run : asLiteral(change(run.replaceAll('$${', '${'))))).join('');
  const regex = eachRun((run) =>
    run
      .replace(/\\Q(.*?)(?:\\E|$)/gs, (_all, quoted: string) => escapeRegex(quoted))
      .replace(/^\(\?[ims]+\)/, '')
      .replace(/\s+/g, ' '),
  );
  const itself = eachRun((run) => escapeRegex(run.replace(/\s+/g, ' ')));
  const isRegex = regex !== itself && compiles(regex.replace(/\$\{[^{}]*\}/g, 'x'));
  if (!isRegex) return { labelMatches: `(?i)^${itself}$` };
  const fitsItself =
    /\.[*+]|\\|\|/.test(regex) ||
    compileRegex(`^(?:${regex.replace(/\$\{[^{}]*\}/g, 'x')})$`).test(
      text.replace(/\$\{[^{}]*\}/g, 'x'),
    );
  return {
    labelMatches: `(?i)^${fitsItself ? (regex.includes('|') ? `(?:${regex})` : regex) : `(?:${regex}|${itself})`}$`,
  };
}

function compiles(regex: string): boolean {
  try {
    return Boolean(compileRegex(regex) && compileRegex(`(?:${regex})`));
  } catch {
    return false;
  }
}

/** Android's ids count without their package. */
function idOf(text: string): Selector {
  const options = text
    .replace(/^\^|\$$/g, '')
    .replace(/^\((?:\?:)?(.*)\)$/, '$1')
    .split('|')
    .map((one) => one.replace(/^.*:id\//, ''));
  if (
    options.some((one) => /[()[\]{}?+*^]|\\\w/.test(one.replace(/\$\{[^{}]*\}|\.[*+]|\\\W/g, '')))
  )
    giveUp('An id takes a glob, and this regex is none.');
  const unescaped = (one: string): string => one.replace(/\\(\W)/g, '$1');
  const single = <Item>(all: Item[]): Item | Item[] => (all.length === 1 ? (all[0] as Item) : all);
  if (!/\.[*+]/.test(options.join())) return { id: single(options.map(unescaped)) };
  return {
    idMatches: single(
      options.map((one) =>
        one
          .split(/(\.[*+])/)
          .map((run) => ({ '.*': '*', '.+': '?*' })[run] ?? escapeGlob(unescaped(run)))
          .join(''),
      ),
    ),
  };
}

/** For where no check can say the states that a selector cannot hold. */
export function selectorOf(written: unknown, scope: Scope): Selector {
  if (statesOf(written, scope).length > 0) giveUp('No selector goes by that state.');
  return statelessSelector(written, scope);
}

export function statelessSelector(written: unknown, scope: Scope): Selector {
  const args = argsOf(written, 'text');
  const { text, id, css, index, childOf, containsChild, enabled, checked, selected } = args;
  const unmatched = UNMATCHED.find((key) => key in args);
  if (unmatched) giveUp(`No selector goes by ${unmatched}.`);
  const traits = [
    ...(isTrue(checked) || isTrue(selected) ? ['selected'] : []),
    ...(enabled !== undefined && !isTrue(enabled) ? ['notEnabled'] : []),
  ];
  const own: Selector = {
    ...(id !== undefined && idOf(textOf(id, scope))),
    ...(text !== undefined && labelOf(textOf(text, scope))),
    ...(css !== undefined && { css: textOf(css, scope) }),
    ...(containsChild !== undefined && { text: childText(containsChild, scope) }),
    ...(traits.length > 0 && { traits }),
  };
  if (Object.keys(own).length === 0) giveUp('A selector needs a text or an id.');
  const relations = RELATIONS.filter((key) => key in args);
  return {
    ...own,
    ...(childOf !== undefined && { within: selectorOf(childOf, scope) }),
    ...Object.fromEntries(relations.map((key) => [key, selectorOf(args[key], scope)])),
    ...(index !== undefined && { index: numberOf(index, scope) }),
  };
}

function childText(child: unknown, scope: Scope): string {
  const { text, ...more } = argsOf(child, 'text');
  if (typeof text !== 'string' || Object.keys(more).length > 0 || /\.[*+]|[\\|]/.test(text))
    giveUp('`containsChild` is converted only with a plain text.');
  return textOf(text, scope);
}

/** A token stays one, as a scenario takes it for a number. */
export function numberOf(written: unknown, scope: Scope): number {
  const text = textOf(written, scope).replace(/(?<=\d)_/g, '');
  return (
    isWholeToken(text)
      ? text
      : /^-?[\d.]+$/.test(text)
        ? Number(text)
        : giveUp(`${String(text)} is no number.`)
  ) as number;
}

/** Checks for the states that a selector cannot hold. */
export function statesOf(written: unknown, scope: Scope): object[] {
  const [sel, { enabled, checked, selected, focused }] = [
    statelessSelector(written, scope),
    argsOf(written, 'text'),
  ];
  if (focused !== undefined && !isTrue(focused))
    giveUp('No assertion says that an element lacks the focus.');
  const isUnselected = [checked, selected].some((state) => state !== undefined && !isTrue(state));
  // Beside a trait, the position would count other elements.
  if (isUnselected && sel.index !== undefined) giveUp('No selector counts what is not selected.');
  return [
    ...(isTrue(enabled) ? [{ enabled: sel }] : []),
    ...(isTrue(focused) ? [{ focused: sel }] : []),
    ...(isUnselected ? [{ exists: { ...sel, traits: ['selected'], negate: true } }] : []),
  ];
}

export function visibility(written: unknown, scope: Scope): object[] {
  return [{ exists: statelessSelector(written, scope) }, ...statesOf(written, scope)];
}

export function absence(written: unknown, scope: Scope): object {
  return { exists: { ...selectorOf(written, scope), negate: true } };
}

/** The steps, for when each of the conditions holds. */
export function guarded(conditions: object[], steps: Entry[]): Entry[] {
  return conditions.reduceRight<Entry[]>((then, condition) => [{ if: { condition, then } }], steps);
}

export function conditionOf(script: unknown, scope: Scope): object {
  const inside = /^\$\{(.*)\}$/s.exec(String(script).trim())?.[1] ?? '';
  return (
    comparisonOf(inside, (name) => textOf(`\${${name}}`, scope)) ??
    giveUp('A scenario runs no JavaScript, other than comparing a variable with a constant.')
  );
}

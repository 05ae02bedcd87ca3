// Maestro's variables and selectors. Every scalar arrives as text.
import { compileRegex, escapeGlob, escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { asLiteral, isWholeToken } from '../../../../language/steps/schema/tokens.ts';
import { comparisonOf } from '../conditions.ts';
import { giveUp } from '../conversion.ts';

export type Args = Record<string, unknown>;
/** The scenario's text for a variable that is defined here. */
export type Scope = (name: string) => string | undefined;

export const COPIED = 'copiedText';
const RELATIONS = ['below', 'above', 'leftOf', 'rightOf'];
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
  // A value may hold what a regex would misread, as a price does.
  if (/^\$\{[^{}]*\}$/.test(text)) return { label: text };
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

export function selectorOf(written: unknown, scope: Scope): Selector {
  const args = argsOf(written, 'text');
  const { text, id, css, index, childOf, containsChild, enabled, checked, selected } = args;
  const unmatched = UNMATCHED.find((key) => key in args);
  if (unmatched) giveUp(`No selector goes by ${unmatched}.`);
  if (isMap(containsChild) && !('text' in containsChild))
    giveUp('`containsChild` is converted only with a text.');
  const [relation, another] = RELATIONS.filter((key) => key in args);
  if (another) giveUp('A selector is `near` only one element.');
  const child =
    containsChild === undefined ? undefined : textOf(argsOf(containsChild, 'text').text, scope);
  const traits = [
    ...(isTrue(checked) || isTrue(selected) ? ['selected'] : []),
    ...(enabled !== undefined && !isTrue(enabled) ? ['notEnabled'] : []),
  ];
  const own: Selector = {
    ...(id !== undefined && idOf(textOf(id, scope))),
    ...(text !== undefined && labelOf(textOf(text, scope))),
    ...(css !== undefined && { css: textOf(css, scope) }),
    ...(child !== undefined && { text: child }),
    ...(traits.length > 0 && { traits }),
  };
  if (Object.keys(own).length === 0) giveUp('A selector needs a text or an id.');
  return {
    ...own,
    ...(childOf !== undefined && { within: selectorOf(childOf, scope) }),
    ...(relation && { near: selectorOf(args[relation], scope) }),
    ...(index !== undefined && { index: numberOf(index, scope) }),
  };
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

/** What `assertVisible` says of the element, with the states that a selector cannot hold. */
export function visibility(written: unknown, scope: Scope): object[] {
  const [sel, { enabled, checked, selected, focused }] = [
    selectorOf(written, scope),
    argsOf(written, 'text'),
  ];
  if (focused !== undefined && !isTrue(focused))
    giveUp('No assertion says that an element lacks the focus.');
  return [
    { exists: sel },
    ...(isTrue(enabled) ? [{ enabled: sel }] : []),
    ...(isTrue(focused) ? [{ focused: sel }] : []),
    ...([checked, selected].some((state) => state !== undefined && !isTrue(state))
      ? [{ exists: { ...sel, traits: ['selected'], negate: true } }]
      : []),
  ];
}

export function absence(written: unknown, scope: Scope): object {
  if (visibility(written, scope).length > 1) giveUp('No selector goes by that state.');
  return { exists: { ...selectorOf(written, scope), negate: true } };
}

export function conditionOf(script: unknown, scope: Scope): object {
  const inside = /^\$\{(.*)\}$/s.exec(String(script).trim())?.[1] ?? '';
  return (
    comparisonOf(inside, (name) => textOf(`\${${name}}`, scope)) ??
    giveUp('A scenario runs no JavaScript, other than comparing a variable with a constant.')
  );
}

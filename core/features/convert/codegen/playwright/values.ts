// A scenario's values as TypeScript expressions.
import { compileGlob, compileRegex } from '../../../../language/element/patterns.ts';
import type { Comparison } from '../../../../language/steps/assertions/compare.ts';
import type { Token } from '../../../../language/steps/schema/tokens.ts';
import { escapedBy, partsOf, plain } from '../language.ts';

/** An expression that is written as it stands. */
export class Code {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

const isName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && name !== '__proto__';
const invisibles = (source: string): string =>
  source.replace(/(?! )[\p{C}\p{Z}]/gu, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);

function escaped(text: string): string {
  return invisibles(
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/\\(.)/g, (all, one) => (one === '"' ? '"' : all)),
  );
}

export const quote = (text: string): string => `'${escaped(text).replaceAll("'", "\\'")}'`;
export const member = (owner: string, name: string): string =>
  isName(name) ? `${owner}.${name}` : `${owner}[${quote(name)}]`;
export const key = (name: string): string =>
  isName(name) ? name : name === '__proto__' ? `['${name}']` : quote(name);

const ESCAPES: Parameters<typeof escapedBy>[0] = {
  regex: (value) => `inRegex(${value})`,
  regexClass: (value) => `inRegex(${value})`,
  glob: (value) => `inGlob(${value})`,
  cssName: (value) => `inCssName(${value})`,
  cssString: (value) => `inCssString(${value})`,
  jsonString: (value) => `inJsonString(${value})`,
  query: (value) => `inQuery(${value})`,
};

const valueOf = (token: Token): string => escapedBy(ESCAPES, token, lookUp(token));

function lookUp({ namespace, name }: Token): string {
  if (namespace === 'secrets') return `secret(${quote(name)})`;
  return namespace === 'vars' ? `variable(${quote(name)})` : member(namespace, name);
}

export function text(written: string): string {
  const literal = plain(written);
  return literal === undefined ? joined(partsOf(written)) : quote(literal);
}

function joined(parts: (string | Token)[]): string {
  if (parts.length === 1) return valueOf(parts[0] as Token);
  const inside = parts.map((part) =>
    typeof part === 'string'
      ? escaped(part).replace(/`|\$(?=\{)/g, '\\$&')
      : `\${${valueOf(part)}}`,
  );
  return `\`${inside.join('')}\``;
}

/** A number or a flag may be one whole token. */
export function number(value: number | string, factor = 1): Code {
  if (typeof value === 'number') return new Code(String(Number((value * factor).toPrecision(12))));
  return new Code(`Number(${text(value)})${factor === 1 ? '' : ` * ${factor}`}`);
}

export function flag(value: boolean | string): Code {
  return new Code(
    typeof value === 'string' ? `/^(true|yes|on|1)$/i.test(${text(value)})` : String(value),
  );
}

export const maybe = <Value>(
  value: Value | undefined,
  write: (value: Value) => Code,
): Code | undefined => (value === undefined ? undefined : write(value));

export function regex(written: string): Code {
  const parts = partsOf(written);
  // Digits can stand in for a token anywhere, also in `{…}`, while the rest is compiled.
  const gap = '7301958246';
  const pattern = parts.map((part) => (typeof part === 'string' ? part : gap)).join('');
  const compiled = compileRegex(pattern);
  const flags = compiled.flags.replace('u', (u) =>
    /\\[pu]\{|[^\0-\uffff]/iu.test(pattern) ? u : '',
  );
  const tokens = parts.filter((part) => typeof part !== 'string');
  if (tokens.length === 0) return new Code(`/${compiled.source}/${flags}`);
  const filled = compiled.source.split(gap).flatMap((run, at) => [run, tokens[at] ?? '']);
  return new Code(`new RegExp(${joined(filled.filter(Boolean))}${flags && `, '${flags}'`})`);
}

export function glob(written: string): Code {
  const literal = plain(written);
  return new Code(
    literal === undefined ? `glob(${text(written)})` : `/${compileGlob(literal).source}/`,
  );
}

/** What Playwright's matchers take: a string for the whole, or else a regex. */
export function expected({ equals, contains, matches = '' }: Comparison): Code {
  if (equals !== undefined) return new Code(text(equals));
  return contains === undefined ? regex(matches) : new Code(`containing(${text(contains)})`);
}

/** Strings in it are a scenario's text. Keys with no value are left out. */
export function data(value: unknown): string {
  if (value instanceof Code) return value.source;
  if (typeof value === 'string') return text(value);
  if (Array.isArray(value)) return `[${value.map(data).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const pairs = Object.entries(value).flatMap(([name, item]) =>
    item === undefined ? [] : [`${key(name)}: ${data(item)}`],
  );
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

/** A call, without a last argument that is empty. */
export function call(name: string, ...values: unknown[]): string {
  const written = values.filter((value) => value !== undefined).map(data);
  return `${name}(${(written.at(-1) === '{}' ? written.slice(0, -1) : written).join(', ')})`;
}

export const PAGE = new Code('page');

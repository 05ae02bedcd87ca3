// A scenario's values as TypeScript expressions.
import type { Token } from '../../../../language/steps/schema/tokens.ts';
import { LATER } from '../carried.ts';
import { partsOf, plain } from '../language.ts';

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
const member = (owner: string, name: string): string =>
  isName(name) ? `${owner}.${name}` : `${owner}[${quote(name)}]`;
export const key = (name: string): string =>
  isName(name) ? name : name === '__proto__' ? `['${name}']` : quote(name);

function valueOf(token: Token): string {
  const { namespace, name, escape } = token;
  if (String(escape) === LATER) return `later(${quote(`${namespace}.${name}`)})`;
  return escape ? `escaped(${lookUp(token)}, '${escape}')` : lookUp(token);
}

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

// A scenario's values as cells of Robot Framework.
import { isMap } from '../../../../language/steps/schema/fields.ts';
import type { Token } from '../../../../language/steps/schema/tokens.ts';
import { LATER } from '../carried.ts';
import { partsOf } from '../language.ts';

const hex = (one: string): string => (one.codePointAt(0) ?? 0).toString(16);
const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(text: string): string {
  return text
    .replace(/\\|[$@&%](?=\{)/g, '\\$&')
    .replace(
      /(?! )[\p{C}\p{Z}]/gu,
      (one) =>
        SHORT[one] ??
        (one.length > 1 ? `\\U${hex(one).padStart(8, '0')}` : `\\u${hex(one).padStart(4, '0')}`),
    )
    .replace(/(?<= ) /g, '\\ ');
}

/** Robot ignores case, spaces and `_` in a variable's name, and reads much else as an expression. */
export function paramOf(name: string): string {
  return `\${param_${name.replace(/[^\p{L}\d_]/gu, (one) => `x${hex(one)}`)}}`;
}

/** To Robot, `first_name` and `firstName` are one variable. */
export function withDistinctParams(code: string): string {
  const spellings = new Map<string, string[]>();
  return code.replace(/(?<=(?<!\\)(?:\\\\)*\$\{|escaped\(\$)param_[\p{L}\d_]*/gu, (name) => {
    const key = name.toLowerCase().replaceAll('_', '');
    const known = [...new Set([...(spellings.get(key) ?? []), name])];
    spellings.set(key, known);
    return known[0] === name ? name : `${name}_no${known.indexOf(name) + 1}`;
  });
}

/** Every character that Robot or Python might read is given by its number. */
const spelled = (name: string, as: (code: string) => string): string =>
  name.replace(/[^\p{L}\d_-]/gu, (one) => as(hex(one).padStart(8, '0')));

function variableOf({ namespace, name, escape }: Token): string {
  if (String(escape) === LATER)
    return `\${later}[${namespace}.${spelled(name, (code) => `\\U${code}`)}]`;
  if (!escape) {
    if (namespace === 'secrets') return `%{${name}}`;
    if (namespace === 'params') return paramOf(name);
    return `\${${namespace}}[${spelled(name, (code) => `\\U${code}`)}]`;
  }
  const key = `"${spelled(name, (code) => `"+chr(0x${code})+"`)}"`;
  const value =
    namespace === 'params'
      ? `$${paramOf(name).slice(2, -1)}`
      : `${namespace === 'secrets' ? 'os.environ' : `$${namespace}`}[${key}]`;
  return `\${{ReinsKeywords.escaped(${value}, "${escape}")}}`;
}

/** The names of the environment variables that these cells read. */
export function secretsIn(code: string): string[] {
  const found = code.matchAll(/(?<!\\)(?:\\\\)*%\{([^{}]+)\}|os\.environ\["([^"]+)"\]/g);
  return [...new Set(found.map(([, name, inPython]) => name ?? inPython ?? ''))];
}

function joined(text: string, escape: (literal: string) => string): string {
  const cell = partsOf(text)
    .map((part, at) =>
      typeof part === 'string'
        ? escape(part).replace(at > 0 ? /^\[/ : /(?!)/, '\\[')
        : variableOf(part),
    )
    .join('');
  return (
    cell
      .replace(/^ /, '${SPACE}')
      .replace(/\\? $/, (end) =>
        end === ' ' || /(?<!\\)(\\\\)*\\ $/.test(cell) ? '${SPACE}' : '\\${SPACE}',
      ) || '${EMPTY}'
  );
}

/** An `=` would make it a named argument. */
export function cell(text: string): string {
  return joined(text, (part) => escaped(part).replaceAll('=', '\\=')).replace(
    /^[#*|]|^\.\.\.$/,
    '\\$&',
  );
}

/** Below these keys is JSON, where `1` and `"1"` differ. */
const JSON_KEYS = /(^|\.)(args|json|body|query|check\[\d+\])([.[]|$)/;
const WORDS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };

function scalar(value: unknown, isTyped: boolean): string {
  if (typeof value === 'string') return joined(value, escaped);
  if (value !== null && typeof value === 'object')
    return Array.isArray(value) ? '${{[]}}' : '${{dict()}}';
  const text = JSON.stringify(value);
  return isTyped || value === null ? `\${${WORDS[text] ?? text}}` : text;
}

/** Data as named arguments, such as `into.label=Email` and `at[0]=4`. Without `isTyped`, a schema reads the numbers. */
export function named(data: object, isTyped = false, path = ''): string[] {
  return Object.entries(data).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined) return [];
    const name = key.replace(/[^\p{L}\d_-]/gu, (one) =>
      Buffer.from(one).toString('hex').replace(/../g, '%$&'),
    );
    const here = Array.isArray(data) ? `${path}[${key}]` : `${path}${path && '.'}${name}`;
    const inner = isMap(value) || Array.isArray(value) ? named(value, isTyped, here) : [];
    return inner.length > 0 ? inner : `${here}=${scalar(value, isTyped || JSON_KEYS.test(here))}`;
  });
}

const GAP = '    ';
const WIDTH = 110;

export const row = (...cells: (string | false | undefined)[]): string =>
  cells.filter(Boolean).join(GAP);

/** A long row goes on in further lines. */
export function wrapped(first: string, ...cells: string[]): string[] {
  const lines = [first];
  for (const one of cells) {
    const longer = row(lines.at(-1), one);
    if (longer.length > WIDTH) lines.push(row('...', one));
    else lines.splice(-1, 1, longer);
  }
  return lines;
}

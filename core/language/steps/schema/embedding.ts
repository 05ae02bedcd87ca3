// A token inside a regex, a glob or another small language stands for text, whatever its value holds.
import { UserError } from '../../../base/errors.ts';
import { escapeGlob, escapeRegex } from '../../element/patterns.ts';
import { asLiteral, type Escape, isWholeToken, mapFields, partsOf, type Token } from './tokens.ts';

const inQuotes = (text: string): string => JSON.stringify(text).slice(1, -1);

const ESCAPES: Record<Escape, (text: string) => string> = {
  // A `$` at the end would join the `${` of a token that follows.
  regex: (text) => escapeRegex(text).replace(/\\\$$/, '\\u0024'),
  regexClass: (text) => escapeRegex(text).replaceAll('-', '\\-'),
  glob: escapeGlob,
  cssName: (text) => text.replace(/[^\w\P{ASCII}-]/gu, '\\$&'),
  cssString: (text) => text.replace(/["'\\]/g, '\\$&').replaceAll('\n', '\\a '),
  jsonString: inQuotes,
  singleQuoted: (text) => inQuotes(text).replaceAll('\\"', '"').replaceAll("'", "\\'"),
  // What is percent-encoded already, such as a part of a link, stays so.
  query: (text) => text.replace(/[&#+]|%(?![\da-f]{2})/gi, encodeURIComponent),
  topic(text) {
    if (!/[+#]/.test(text)) return text;
    throw new UserError('A value inside a topic holds + or #, which MQTT reads as a wildcard.');
  },
};

type Syntax = 'regex' | 'glob' | 'css' | 'jsonPath' | 'body' | 'address' | 'topic' | 'script';

/** Below these, the keys are the user's own. */
const FREE_KEYS =
  /^(json|form|headers|params|query|body|with|args|env|launchEnv|equals|contains|save|values|capabilities|data)$/;

/** By the last keys of a field's path. */
const FIELDS: [RegExp, Syntax][] = [
  [/\b(idMatches|drift\.ignore)$/, 'glob'],
  [/[mM]atches$/, 'regex'],
  [/\bcss$/, 'css'],
  [/\b(check\.at|replay\.(ignore|carry))$/, 'jsonPath'],
  [/\bbody$/, 'body'],
  [/\b(navigate|(http|undo)\.url)$/, 'address'],
  [/\bmessage\.topic$/, 'topic'],
  [/(^|\.)eval(\.script)?$/, 'script'],
];

function syntaxAt(path: string[]): Syntax | undefined {
  // A variable of `extract` may have any name.
  const keys = path.slice(Math.max(path.indexOf('sel'), 0));
  const owner = keys.slice(0, -1).find((key) => FREE_KEYS.test(key));
  if (owner === 'save') return 'jsonPath';
  if (owner)
    return /^(query|body)$/.test(owner) && keys.at(-1) === '$matches' ? 'regex' : undefined;
  const joined = keys.join('.');
  return FIELDS.find(([ending]) => ending.test(joined))?.[1];
}

/** The quote that is still open at the end of the text. */
function openQuote(text: string): string | undefined {
  return /["']/.exec(
    text.replace(/\\[^]|"(\\[^]|[^"\\])*"|'(\\[^]|[^'\\])*'|(["'])[^]*/g, '$3'),
  )?.[0];
}

function escapeAfter(before: string, syntax: Exclude<Syntax, 'script'>): Escape | undefined {
  switch (syntax) {
    case 'regex':
      return /\[[^\]]*$/.test(before.replace(/\\[^]/g, '')) ? 'regexClass' : 'regex';
    case 'css':
      if (openQuote(before)) return 'cssString';
      return /[#.=][\w-]*$/.test(before) ? 'cssName' : undefined;
    case 'jsonPath':
      return { '"': 'jsonString' as const, "'": 'singleQuoted' as const }[openQuote(before) ?? ''];
    case 'body':
      return /^\s*[{[]/.test(before) && openQuote(before) === '"' ? 'jsonString' : undefined;
    case 'address':
      return /\?(.*&)?[^&=#]+=[^&#]*$/.test(before) ? 'query' : undefined;
    default:
      return syntax;
  }
}

/** Whether the field at this path is a regex or a glob. */
export function isPatternAt(path: string[]): boolean {
  return /^(regex|glob)$/.test(syntaxAt(path) ?? '');
}

/** Whether the field at this path is JavaScript, whose `${…}` is its own. */
export function isScriptAt(path: string[]): boolean {
  return syntaxAt(path) === 'script';
}

/** The parts of the text at this path, each token with the escape that its place needs. */
export function embeddedParts(text: string, path: string[]): (string | Token)[] {
  const parts = partsOf(text);
  const syntax = isWholeToken(text) ? undefined : syntaxAt(path);
  if (!syntax) return parts;
  if (syntax === 'script') return [text];
  let before = '';
  return parts.flatMap((part, at) => {
    const escape = typeof part === 'string' ? undefined : escapeAfter(before, syntax);
    before += typeof part === 'string' ? part : 'x';
    if (typeof part === 'string') return [part];
    const [token, next] = [{ ...part, escape }, parts[at + 1]];
    const isRepeated = escape === 'regex' && typeof next === 'string' && /^([?*+]|\{\d)/.test(next);
    return isRepeated ? ['(?:', token, ')'] : [token];
  });
}

export function escaped(text: string, escape: Escape | undefined): string {
  return escape ? ESCAPES[escape](text) : text;
}

/** The data with every token replaced by its value. */
export function bindTokens<Value>(value: Value, valueOf: (token: Token) => string): Value {
  return mapFields(value, (text, path) =>
    text.includes('${')
      ? embeddedParts(text, path)
          .map((part) => (typeof part === 'string' ? part : escaped(valueOf(part), part.escape)))
          .join('')
      : text,
  );
}

/** Replaces only the tokens that have a value here. It is a scenario's text, and so may hold tokens. */
export function fillTokens<Value>(
  value: Value,
  valueOf: (token: Token) => string | undefined,
): Value {
  return mapFields(value, (text, path) => {
    if (!partsOf(text).some((part) => typeof part !== 'string' && valueOf(part) !== undefined))
      return text;
    const parts = embeddedParts(text, path).flatMap((part) => {
      const given = typeof part === 'string' ? undefined : valueOf(part);
      if (typeof part === 'string' || given === undefined) return [part];
      return partsOf(given).map((own) =>
        typeof own === 'string' ? escaped(own, part.escape) : own,
      );
    });
    const filled = spelled(parts);
    const [wasWhole, isWhole] = [text, filled].map(isWholeToken);
    if (!isPatternAt(path) || wasWhole || !isWhole) return filled;
    // The other values were empty, and the token that is left must not become the pattern.
    if (syntaxAt(path) === 'regex') return `(?:${filled})`;
    throw new UserError(`Only one token is left of the glob ${text}, and would be read as a glob.`);
  });
}

function spelled(parts: (string | Token)[]): string {
  let [done, run] = ['', ''];
  for (const part of parts) {
    if (typeof part === 'string') {
      run += part;
      continue;
    }
    const token = `\${${part.namespace}.${part.name}}`;
    if (run.endsWith('$'))
      throw new UserError(
        `A value ends in $ just before ${token}, which would make that plain text.`,
      );
    [done, run] = [done + asLiteral(run) + token, ''];
  }
  return done + asLiteral(run);
}

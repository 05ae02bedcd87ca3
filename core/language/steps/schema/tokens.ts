export const NAMESPACES = ['params', 'row', 'secrets', 'vars'] as const;
export type Namespace = (typeof NAMESPACES)[number];

export interface Token {
  namespace: Namespace;
  name: string;
  /** What keeps its value text, where it stands inside another language. */
  escape?: Escape;
}

export type Escape =
  | 'regex'
  | 'regexClass'
  | 'glob'
  | 'cssName'
  | 'cssString'
  | 'jsonString'
  | 'singleQuoted'
  | 'query'
  | 'topic';

const TOKEN = `\\$\\{\\s*(${NAMESPACES.join('|')})\\.([^{}]*?)\\s*\\}`;
const TOKEN_OR_ESCAPE = new RegExp(`\\$\\$\\{|${TOKEN}`, 'g');
const WHOLE_TOKEN = new RegExp(`^${TOKEN}$`);

/** Replaces each token in one pass, so a value that looks like a token stays as it is. */
export function interpolate(text: string, valueOf: (token: Token) => string): string {
  return text.replace(TOKEN_OR_ESCAPE, (_match, namespace?: Namespace, name?: string) =>
    namespace ? valueOf({ namespace, name: name ?? '' }) : '${',
  );
}

/** Replaces only the tokens that have a value here, with text that is itself a scenario's. */
export function substitute(text: string, valueOf: (token: Token) => string | undefined): string {
  return text.replace(
    TOKEN_OR_ESCAPE,
    (match, namespace?: Namespace, name?: string) =>
      (namespace && valueOf({ namespace, name: name ?? '' })) ?? match,
  );
}

/** A scenario's text as its literal runs and its tokens. */
export function partsOf(text: string): (string | Token)[] {
  const parts: (string | Token)[] = [];
  let [end, run] = [0, ''];
  for (const { 0: match, 1: namespace, 2: name = '', index } of text.matchAll(TOKEN_OR_ESCAPE)) {
    run += text.slice(end, index) + (namespace ? '' : '${');
    end = index + match.length;
    if (!namespace) continue;
    parts.push(run, { namespace: namespace as Namespace, name });
    run = '';
  }
  return [...parts, run + text.slice(end)].filter((part) => part !== '');
}

export function tokensOf(value: unknown): Token[] {
  const tokens: Token[] = [];
  mapStrings(value, (text) => String(tokens.push(...tokensIn(text))));
  return tokens;
}

export function tokensIn(text: string): Token[] {
  const tokens: Token[] = [];
  interpolate(text, (token) => String(tokens.push(token)));
  return tokens;
}

/** The `${…}` parts that look like tokens but are plain text. */
export function strayTokensIn(text: string): string[] {
  return text.replace(TOKEN_OR_ESCAPE, '').match(/\$\{[^{}]*\}/g) ?? [];
}

export function isWholeToken(value: unknown): value is string {
  return typeof value === 'string' && WHOLE_TOKEN.test(value);
}

export function secretToken(name: string): string {
  return `\${secrets.${name}}`;
}

/** Escapes text taken from an app, so that a scenario reads it back unchanged. */
export function asLiteral<Value>(value: Value): Value {
  return mapStrings(value, (text) => text.replaceAll('${', '$$$${'));
}

/** Rewrites every string value in plain data, and no key. */
export function mapStrings<Value>(value: Value, rewrite: (text: string) => string): Value {
  return mapFields(value, (text) => rewrite(text));
}

/** As `mapStrings`, with the keys that lead to each text. They hold only during that call. */
export function mapFields<Value>(
  value: Value,
  rewrite: (text: string, keys: string[]) => string,
  keys: string[] = [],
): Value {
  if (typeof value === 'string') return rewrite(value, keys) as Value;
  if (Array.isArray(value))
    return value.map((item: unknown) => mapFields(item, rewrite, keys)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const key in copy) {
    keys.push(key);
    copy[key] = mapFields(copy[key], rewrite, keys);
    keys.pop();
  }
  return copy as Value;
}

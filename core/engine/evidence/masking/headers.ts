// The credentials in a request's or a response's headers.
import { REDACTED } from '../../../language/element/describe.ts';
import type { Redact } from '../../../language/scenario/settings.ts';
import { isCredential, isPlainCookie, isSecretCookie, isTelling } from './credential-values.ts';
import type { NamedValues } from './named-values.ts';
import { unescaped } from './secret-patterns.ts';

const COOKIES = ['cookie', 'set-cookie'];
/** Their names hold a credential's word, and their values only say what is allowed or asked for. */
const PUBLIC = /^access-control-|^sec-|-authenticate$/;
/** In `cookie` every pair is one. In `set-cookie` each line has one, which its attributes follow. */
const PAIRS: Record<string, RegExp> = {
  cookie: /(?<name>[^=;\s]+)=(?<value>[^;]*)/g,
  'set-cookie': /(?<=^|\n|, )(?<name>[^=;,\s]+)=(?<value>[^;\n]*)/g,
};

type HeaderMap = Record<string, string>;
type Mask = (value: string) => string;

export class Headers {
  readonly #freed: string[];
  readonly #added: string[];
  readonly #names: NamedValues;

  constructor({ headers = [], unmaskHeaders = [] }: Redact, names: NamedValues) {
    const spelled = (given: string[]): string[] =>
      given
        .map((name) => name.toLowerCase())
        .flatMap((name) => (COOKIES.includes(name) ? COOKIES : name));
    this.#added = spelled(headers);
    this.#freed = spelled(unmaskHeaders).filter((name) => !this.#added.includes(name));
    this.#names = names;
  }

  get masksCookies(): boolean {
    return !this.#freed.includes('cookie');
  }

  credentialsIn(headers: HeaderMap): string[] {
    return Object.entries(headers).flatMap(([given, value]) => {
      const name = given.toLowerCase();
      const pairs = PAIRS[name];
      if (this.#freed.includes(name)) return [];
      if (pairs) return [...value.matchAll(pairs)].flatMap((pair) => secretsOfCookie(pair, value));
      if (!this.#isSecret(name, value)) return this.#names.find(value).values;
      const [, scheme, bare = value] = /^(\w+) (\S+)$/.exec(value) ?? [];
      const password = /^basic$/i.test(scheme ?? '')
        ? [
            Buffer.from(bare, 'base64')
              .toString()
              .replace(/^[^:]*:/, ''),
          ]
        : [];
      return [bare, ...password].filter((one) => isTelling(name, one));
    });
  }

  /** `maskFreed` is for those that the user wants to read. */
  masked(headers: HeaderMap, mask: Mask, maskFreed: Mask): HeaderMap {
    const entries = Object.entries(headers).map(([given, value]) => {
      const name = given.toLowerCase();
      const pairs = this.#added.includes(name) ? undefined : PAIRS[name];
      if (this.#freed.includes(name)) return [given, maskFreed(value)];
      if (pairs) return [given, mask(withoutCookies(value, pairs))];
      return [given, this.#isSecret(name, value) ? REDACTED : mask(value)];
    });
    return Object.fromEntries(entries) as HeaderMap;
  }

  #isSecret(name: string, value: string): boolean {
    if (this.#added.includes(name)) return true;
    const suspicion = PUBLIC.test(name) ? undefined : this.#names.suspicionOf(name);
    return suspicion !== undefined && isCredential(suspicion, value.replace(/^\w+ /, ''));
  }
}

function secretsOfCookie({ groups, index }: RegExpExecArray, header: string): string[] {
  const { name = '', value = '' } = groups ?? {};
  const isHttpOnly = /^[^\n]*;\s*httponly/i.test(header.slice(index));
  const bare = unescaped(value).replace(/^"(.*)"$/, '$1');
  // Express signs its session's id, and an app may show the id alone.
  const signed = /^s:([^.]{16,})\./.exec(bare)?.[1];
  return isSecretCookie(name, bare, isHttpOnly) ? [value, bare, ...(signed ? [signed] : [])] : [];
}

/** Only a plain setting stays. With none among them, the whole header goes. */
function withoutCookies(header: string, pairs: RegExp): string {
  let hasPlain = false;
  const masked = header.replace(pairs, (pair, name: string, value: string) => {
    if (!isPlainCookie(name, value)) return `${name}=${REDACTED}`;
    hasPlain = true;
    return pair;
  });
  return hasPlain ? masked : REDACTED;
}

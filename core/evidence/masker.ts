import { REDACTED } from '../element/describe.ts';
import { holdsCredential, namesOf, type Snapshot, type UiElement } from '../element/element.ts';
import type { Redact } from '../scenario/settings.ts';
import type { Exchange } from '../steps/requests.ts';
import { mapStrings } from '../steps/tokens.ts';
import type { Masked } from './masked.ts';
import { CREDENTIAL_SHAPES, namedValuePattern, secretPattern } from './secret-patterns.ts';

const KEPT = String.raw`\[REDACTED\]|\$\{\s*secrets\.[^{}]*\}`;
const FIELDS = ['password', 'access_token', 'refresh_token', 'id_token', 'client_secret'];
const COOKIES = ['cookie', 'set-cookie'];
const HEADERS = ['authorization', 'proxy-authorization', ...COOKIES, 'x-api-key', 'x-auth-token'];
const CLEAN_TEXTS_KEPT = 50_000;
const LONGEST_CLEAN_TEXT = 200;
const BODY_LIMIT = 1_000_000;

/** The secrets that are known so far. */
class Vault {
  readonly secrets = new Set<string>();
  #compiled: { count: number; pattern: RegExp } | undefined;

  get pattern(): RegExp {
    if (this.#compiled?.count !== this.secrets.size) {
      const longestFirst = [...this.secrets].sort((a, b) => b.length - a.length);
      const source = [
        `(${KEPT})`,
        ...longestFirst.map(secretPattern),
        `(${CREDENTIAL_SHAPES})`,
      ].join('|');
      this.#compiled = { count: this.secrets.size, pattern: new RegExp(source, 'gu') };
    }
    return this.#compiled.pattern;
  }
}

function headerNames(names: string[] = []): string[] {
  return names
    .map((name) => name.toLowerCase())
    .flatMap((name) => (COOKIES.includes(name) ? COOKIES : name));
}

/** Learns secrets as they arise, and takes them out of whatever leaves the process. */
export class Masker {
  /** How often it has met something shaped like a key or a token that nobody declared. */
  shapesFound = 0;
  /** Texts that hold none of the secrets known so far. One screen repeats most of the last. */
  #clean: { pattern?: RegExp; texts: Set<string> } = { texts: new Set() };
  readonly #vault: Vault;
  readonly #rules: Redact;
  readonly #headers: string[];
  readonly #namedValue: RegExp;

  constructor(rules: Redact = {}, vault = new Vault()) {
    const [freed, added] = [headerNames(rules.unmaskHeaders), headerNames(rules.headers)];
    this.#vault = vault;
    this.#rules = rules;
    this.#headers = [...HEADERS.filter((name) => !freed.includes(name)), ...added];
    this.#namedValue = namedValuePattern([...FIELDS, ...(rules.fields ?? []), ...added]);
  }

  /** One that knows the same secrets, and follows these rules too. */
  with(more: Redact = {}): Masker {
    if (Object.keys(more).length === 0) return this;
    const rules = { ...this.#rules, ...more };
    for (const key of ['labels', 'headers', 'fields', 'unmaskHeaders'] as const) {
      rules[key] = [...(this.#rules[key] ?? []), ...(more[key] ?? [])];
    }
    return new Masker(rules, this.#vault);
  }

  learn(secret: string): void {
    if (secret.trim() !== '') this.#vault.secrets.add(secret);
  }

  /** Whether the value of this element, and what is typed into it, is masked. */
  hides(element: UiElement): boolean {
    const { labels = [], unmaskSecureFields, unmaskCredentialNames } = this.#rules;
    if (namesOf(element).some((name) => labels.includes(name))) return true;
    if (element.traits.includes('secureTextField') && !unmaskSecureFields) return true;
    return !unmaskCredentialNames && holdsCredential({ ...element, traits: [] });
  }

  readonly text = (raw: string): Masked => {
    const { pattern } = this.#vault;
    if (this.#clean.pattern !== pattern || this.#clean.texts.size > CLEAN_TEXTS_KEPT)
      this.#clean = { pattern, texts: new Set() };
    if (this.#clean.texts.has(raw)) return raw as Masked;
    const masked = raw
      .replace(pattern, (_found, kept?: string, shape?: string) => {
        if (shape) this.shapesFound++;
        return kept ?? REDACTED;
      })
      .replace(this.#namedValue, (value) => (value.startsWith('${') ? value : REDACTED))
      .replace(/(?<=Basic )[A-Za-z0-9+/]+=*/gi, (token) =>
        this.#decodesToSecret(token) ? REDACTED : token,
      );
    if (masked === raw && raw.length <= LONGEST_CLEAN_TEXT) this.#clean.texts.add(raw);
    return masked as Masked;
  };

  /** Masks string values, and never a key or a number. */
  data<Value>(value: Value): Masked<Value> {
    return mapStrings(value, this.text) as Masked<Value>;
  }

  /** Serialises data that is masked already. Masking the result instead could break its syntax. */
  static serialise<Value>(value: Masked<Value>, write: (value: Value) => string): Masked {
    return write(value) as Masked;
  }

  exchanges(log: Exchange[]): Masked<Exchange[]> {
    const headers = (map: Record<string, string>): Record<string, string> =>
      Object.fromEntries(
        Object.entries(map).map(([name, value]) => [
          name,
          this.#headers.includes(name.toLowerCase()) ? REDACTED : value,
        ]),
      );
    // Cut only after masking, or the cut could fall inside a secret.
    const cut = (body: string | null): string | null =>
      body && body.length > BODY_LIMIT
        ? `${body.slice(0, BODY_LIMIT).toWellFormed()}\n[cut at 1 MB]`
        : body;
    return log.map((raw) => {
      const one = this.data({
        ...raw,
        requestHeaders: headers(raw.requestHeaders),
        responseHeaders: headers(raw.responseHeaders),
      });
      return { ...one, requestBody: cut(one.requestBody), responseBody: cut(one.responseBody) };
    }) as Exchange[] as Masked<Exchange[]>;
  }

  element(element: UiElement): Masked<UiElement> {
    const { ref, parent, role, traits, label, innerText, entered } = element;
    const masked = { ...this.data(element), ref, parent, role, traits };
    if (this.hides(element) && element.value && element.value === (entered ?? element.value))
      masked.value = REDACTED;
    if (this.hides(element) && entered) {
      masked.entered = masked.text = REDACTED;
      if (label === entered) masked.label = REDACTED;
    }
    // A label is a cut of the text, and the cut may fall inside a secret.
    if (label && masked.innerText !== innerText && innerText?.startsWith(label)) {
      masked.label = masked.innerText?.slice(0, label.length + REDACTED.length) ?? null;
    }
    return masked;
  }

  /** The tree as it may be stored, and the elements to black out in its picture. */
  screen({ elements, viewport, url, title, withinByFrame, partial }: Snapshot): {
    tree: Masked<Snapshot>;
    blackOut: string[];
  } {
    const masked = elements.map((element) => this.element(element));
    const differs = (field: 'value' | 'text' | 'innerText'): UiElement[] =>
      elements.filter((element, at) => element[field] !== masked[at]?.[field]);
    const holders = differs('innerText');
    const holdsOneBelow = new Set(holders.map(({ parent }) => parent));
    const innermost = holders.filter(({ ref }) => !holdsOneBelow.has(ref));
    const shown = new Set([...differs('value'), ...differs('text'), ...innermost]);
    return {
      tree: { ...this.data({ viewport, url, title, withinByFrame, partial }), elements: masked },
      blackOut: [...shown].map(({ ref }) => ref),
    };
  }

  /** A device's own dump of that screen. Undefined where a rule hides what the dump would show. */
  dump(text: string, elements: UiElement[]): Masked | undefined {
    if (this.#rules.labels?.length) return undefined;
    for (const { entered = '' } of elements.filter((element) => this.hides(element)))
      this.learn(entered.replace(/^•+$/, ''));
    return this.text(text);
  }

  /** For a picture taken with `screen`'s elements blacked out. */
  static blackedOut(picture: Uint8Array): Masked<Uint8Array> {
    return picture as Masked<Uint8Array>;
  }

  /** For a video or a download. Those cannot be masked, and the report says so. */
  static exempt(content: Uint8Array): Masked<Uint8Array> {
    return content as Masked<Uint8Array>;
  }

  #decodesToSecret(token: string): boolean {
    const bytes = Buffer.from(token, 'base64');
    // A page's `btoa` writes Latin-1.
    const decoded = `${bytes.toString()}\n${bytes.toString('latin1')}`;
    return this.#vault.secrets.values().some((secret) => decoded.includes(secret));
  }
}

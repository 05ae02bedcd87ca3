import { holdsCredential } from '../../../language/element/credential.ts';
import { REDACTED } from '../../../language/element/describe.ts';
import {
  heldText,
  namesOf,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import type { Redact } from '../../../language/scenario/settings.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import { mapStrings } from '../../../language/steps/schema/tokens.ts';
import { isCredential, isSecretCookie, isTelling } from './credential-values.ts';
import { cutText, fairLength } from './cut.ts';
import { Headers } from './headers.ts';
import type { Masked } from './masked.ts';
import { NamedValues } from './named-values.ts';
import {
  drawnLines,
  depictsCredential,
  isPicture,
  isQrCode,
  speaksOfSecondFactor,
} from './pictures.ts';
import { CREDENTIAL_SHAPES, SHORTEST_SAFE_SECRET, unescaped } from './secret-patterns.ts';
import { shownCredentials } from './shown-values.ts';
import { type Search, type Span, Vault } from './vault.ts';

const KEPT = /\[REDACTED\]|\$\{\s*secrets\.[^{}]*\}/g;
const CLEAN_TEXTS_KEPT = 50_000;
const LONGEST_CLEAN_TEXT = 200;
const BODY_LIMIT = 1_000_000;
const BODIES_BUDGET = 10_000_000;

const spansOf = (pattern: RegExp, text: string): Span[] =>
  [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);

function without(spans: Span[], text: string): Masked {
  if (spans.length === 0) return text as Masked;
  const kept = spansOf(KEPT, text);
  let [result, done, next] = ['', 0, 0];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    while ((kept[next]?.[1] ?? Infinity) <= start) next++;
    const [from = Infinity, to = 0] = kept[next] ?? [];
    if (end <= done || (from <= start && end <= to)) continue;
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = end;
  }
  return (result + text.slice(done)) as Masked;
}

interface MaskedScreen {
  tree: Masked<Snapshot>;
  blackOut: string[];
}

/** Learns credentials from all that it is shown, and takes them out of whatever leaves the process. */
export class Masker {
  /** How often it has met something shaped like a key or a token that nobody declared. */
  shapesFound = 0;
  /** Texts that hold none of the secrets known so far. One screen repeats most of the last. */
  #clean = { known: 0, texts: new Set<string>() };
  /** A browser gives the same reading again for a screen that has not changed. */
  #lastScreen: { snapshot: Snapshot; known: number; masked: MaskedScreen } | undefined;
  readonly #vault: Vault;
  readonly #rules: Redact;
  readonly #names: NamedValues;
  readonly #headers: Headers;

  constructor(rules: Redact = {}, vault = new Vault()) {
    const { fields = [], headers = [], unmaskFields = [], unmaskHeaders = [] } = rules;
    this.#vault = vault;
    this.#rules = rules;
    this.#names = new NamedValues([...fields, ...headers], [...unmaskFields, ...unmaskHeaders]);
    this.#headers = new Headers(rules, this.#names);
  }

  /** How many secrets it knows. What was masked when it knew fewer may still hold one. */
  get known(): number {
    return this.#vault.size;
  }

  /** One that knows the same secrets, and follows these rules too. */
  with(more: Redact = {}): Masker {
    if (Object.keys(more).length === 0) return this;
    const rules = { ...this.#rules, ...more };
    for (const key of ['labels', 'headers', 'fields', 'unmaskHeaders', 'unmaskFields'] as const) {
      rules[key] = [...(this.#rules[key] ?? []), ...(more[key] ?? [])];
    }
    return new Masker(rules, this.#vault);
  }

  /** For what the user has declared or typed, however short or plain. */
  learn(secret: string): void {
    this.#vault.add(secret, true);
  }

  /** Takes note of the credentials in plain data: under its keys, and inside its texts. */
  notice(value: unknown, name = ''): void {
    if (Array.isArray(value)) return value.forEach((item) => this.notice(item, name));
    if (typeof value === 'object' && value !== null)
      return Object.entries(value).forEach(([key, item]) => this.notice(item, key));
    if (typeof value !== 'string' && typeof value !== 'number') return;
    const [text, suspicion] = [String(value), this.#names.suspicionOf(name)];
    const bare = text.replace(/^"(.*)"$/, '$1');
    if (suspicion && isCredential(suspicion, bare) && isTelling(name, bare)) this.#note([bare]);
    this.#note(this.#names.find(text).values);
  }

  noticeCookie(name: string, value: string, isHttpOnly: boolean): void {
    if (this.#headers.masksCookies && isSecretCookie(name, unescaped(value), isHttpOnly))
      this.#note([value, unescaped(value)]);
  }

  noticeExchange(exchange: Exchange): void {
    const { url, requestHeaders, responseHeaders, requestBody, responseBody } = exchange;
    for (const map of [requestHeaders, responseHeaders])
      this.#note(this.#headers.credentialsIn(map));
    this.notice([url, requestBody, responseBody]);
  }

  /** Whether the value of this element, and what is typed into it, is masked. */
  hides(element: UiElement): boolean {
    const { unmaskSecureFields, unmaskCredentialNames } = this.#rules;
    if (this.#isListed(element)) return true;
    if (element.traits.includes('secureTextField')) {
      if (!unmaskSecureFields) return true;
      // Its markup says `password` whatever it is for.
      element = { ...element, attributes: {} };
    }
    return !unmaskCredentialNames && holdsCredential({ ...element, traits: [] });
  }

  readonly text = (raw: string): Masked => {
    if (this.#clean.known !== this.known || this.#clean.texts.size > CLEAN_TEXTS_KEPT)
      this.#clean = { known: this.known, texts: new Set() };
    if (this.#clean.texts.has(raw)) return raw as Masked;
    const { spans, values } = this.#names.find(raw);
    this.#note(values);
    const secrets = this.#vault.find(raw);
    const shapes = spansOf(CREDENTIAL_SHAPES, raw);
    const starts = new Set(shapes.length > 0 ? secrets.map(([start]) => start) : []);
    this.shapesFound += shapes.filter(([start]) => !starts.has(start)).length;
    const masked = without([...spans, ...secrets, ...shapes], raw);
    if (masked === raw && raw.length <= LONGEST_CLEAN_TEXT) this.#clean.texts.add(raw);
    return masked;
  };

  /** The known credentials in the text, as it spells them. */
  secretsIn(text: string): string[] {
    this.notice(text);
    const bare = text.replace(KEPT, ' ');
    const spans = [...this.#vault.find(bare), ...spansOf(CREDENTIAL_SHAPES, bare)];
    const found = new Set(spans.map((span) => bare.slice(...span)));
    return [...found].filter(({ length }) => length >= SHORTEST_SAFE_SECRET);
  }

  /** Takes out only the values that it knows, and judges no name. */
  knownIn(text: string, search: Search): Masked {
    return without(this.#vault.find(text, search), text);
  }

  /** Masks string values, and never a key or a number. */
  data<Value>(value: Value): Masked<Value> {
    return mapStrings(value, this.text) as Masked<Value>;
  }

  /** Serialises data that is masked already. Masking the result instead could break its syntax. */
  static serialise<Value>(value: Masked<Value>, write: (value: Value) => string): Masked {
    return write(value) as Masked;
  }

  /** The longest bodies are cut, so that all fit the budget of characters. */
  exchanges(log: Exchange[], budget = BODIES_BUDGET): Masked<Exchange[]> {
    for (const exchange of log) this.noticeExchange(exchange);
    const headers = (map: Record<string, string>): Record<string, string> =>
      this.#headers.masked(map, this.text, (value) => this.knownIn(value, { givenOnly: true }));
    const bodies = log.flatMap(({ requestBody, responseBody }) => [requestBody, responseBody]);
    const lengths = bodies.map((body) => Math.min(body?.length ?? 0, BODY_LIMIT));
    const limit = Math.min(fairLength(lengths, budget), BODY_LIMIT);
    // Cut only after masking, or the cut could fall inside a secret.
    const cut = (body: string | null): string | null => body && cutText(body as Masked, limit);
    return log.map((raw) => {
      const one = this.data({ ...raw, requestHeaders: {}, responseHeaders: {} });
      return {
        ...one,
        requestHeaders: headers(raw.requestHeaders),
        responseHeaders: headers(raw.responseHeaders),
        requestBody: cut(one.requestBody),
        responseBody: cut(one.responseBody),
      };
    }) as Exchange[] as Masked<Exchange[]>;
  }

  element(element: UiElement): Masked<UiElement> {
    this.#noticeShown([element]);
    return this.#maskElement(element);
  }

  #maskElement(element: UiElement): Masked<UiElement> {
    const { ref, parent, role, traits, label, innerText, entered } = element;
    this.#noticeElement(element);
    const { drawn, ...stored } = element;
    const masked = { ...this.data<UiElement>(stored), ref, parent, role, traits };
    if (drawn) drawnLines.set(masked, drawn);
    const isHidden = this.hides(element);
    if (isHidden && element.value && element.value === (entered ?? element.value))
      masked.value = REDACTED;
    if (isHidden && entered) {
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
  screen(snapshot: Snapshot): MaskedScreen {
    const last = this.#lastScreen;
    if (last?.snapshot === snapshot && last.known === this.known) return last.masked;
    const masked = this.#maskScreen(snapshot);
    this.#lastScreen = { snapshot, known: this.known, masked };
    return masked;
  }

  #maskScreen({ elements, viewport, url, title, withinByFrame, partial }: Snapshot): MaskedScreen {
    const maskAll = (): Masked<UiElement>[] =>
      elements.map((element) => this.#maskElement(element));
    const { known } = this;
    this.#noticeShown(elements);
    // A line may name a credential that the rest of the screen shows too.
    for (const { drawn } of elements) drawn?.forEach(this.text);
    let masked = maskAll();
    if (this.known !== known) masked = maskAll();
    const differs = (field: 'value' | 'text' | 'innerText' | 'label'): UiElement[] =>
      elements.filter((element, at) => element[field] !== masked[at]?.[field]);
    const holders = differs('innerText');
    const holdsOneBelow = new Set(holders.map(({ parent }) => parent));
    const innermost = holders.filter(({ ref }) => !holdsOneBelow.has(ref));
    const shown = new Set([...differs('value'), ...differs('text'), ...innermost]);
    const named = new Set(differs('label'));
    // Beside a secret, or where a second factor is set up, a QR code is a secret for a camera.
    const isEnrolling = (): boolean => elements.some(speaksOfSecondFactor);
    for (const picture of elements.filter(isPicture)) {
      const isCode = isQrCode(picture) && (shown.size > 0 || isEnrolling());
      const isNamed = !this.#rules.unmaskCredentialNames && depictsCredential(picture);
      const isDrawn = picture.drawn?.some((line) => this.text(line) !== line);
      if (isCode || isNamed || isDrawn || named.has(picture) || this.#isListed(picture))
        shown.add(picture);
    }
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

  /** For a picture or a video with `screen`'s elements blacked out. */
  static blackedOut(picture: Uint8Array): Masked<Uint8Array> {
    return picture as Masked<Uint8Array>;
  }

  /** A file that is no text cannot be searched, so it is given back only where a rule allows that. */
  opaque(content: Uint8Array): Masked<Uint8Array> | undefined {
    return this.#rules.unmaskDownloads ? (content as Masked<Uint8Array>) : undefined;
  }

  #isListed(element: UiElement): boolean {
    return namesOf(element).some((name) => this.#rules.labels?.includes(name));
  }

  #note(values: string[]): void {
    for (const value of values) this.#vault.add(value, false);
  }

  #noticeElement(element: UiElement): void {
    const { attributes, accepts, focused } = element;
    for (const name in attributes)
      if (name.startsWith('data-')) this.notice(attributes[name], name);
    // What is still being typed is only the start of a secret.
    const held = accepts && !focused ? heldText(element) : '';
    if (isTelling('', held) && this.hides(element)) this.#note([held]);
  }

  #noticeShown(elements: UiElement[]): void {
    if (!this.#rules.unmaskCredentialNames)
      this.#note(shownCredentials(elements, (name) => this.#names.suspicionOf(name)));
  }
}

// Finds the values that stand under a credential's name, in any text: JSON, an address, a form,
// markup, a script or a log line.
import { unescape } from 'node:querystring';
import {
  CREDENTIAL_STEMS,
  PROVING_LINKS,
  type Suspicion,
  suspicionOf,
} from '../../../language/element/credential.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import { isCredential, isLinkToken, isTelling, looksRandom } from './credential-values.ts';
import { unescaped } from './secret-patterns.ts';
import type { Span } from './vault.ts';

const LONGEST_NAME = 64;
const LONGEST_TAG = 2000;
const JSON_DEPTH = 6;
const NAMES_JUDGED = 20_000;

/** Plain, escaped for JSON any number of times, for HTML, or for an address. */
const QUOTE = String.raw`\\{0,7}["']|&quot;|&#3[49];|&#x2[27];|%22`;
const NAME_START = /(?:[a-z\d]+ )?(?:[\w.-]|\[(?=\w)|%5B)*$/i;
const NAME_END = /(?:[\w.-]|\]|%5D)*(?: (?:id|key|code|token)\b)?/iy;
const AFTER_NAME = new RegExp(
  String.raw`(?<closed>${QUOTE})?(?<sign>\s{0,8}(?:[:=]>?|%3[AD])\s{0,8})(?<quote>${QUOTE})?`,
  'iy',
);
const CONTAINER = new RegExp(jsonContainer(JSON_DEPTH), 'y');
/** In a sentence, a path, an element, a form's part, or a pair of a name and a value. */
const LOOSE = /(?: is | |\/)(?<value>[\w+=.~:|-][\w+/=.~:|-]*[\w=])/dy;
const IN_PATH = /\/(?<value>[\w.~-]+)/dy;
const IN_LINK = new RegExp(
  String.raw`(?<word>${PROVING_LINKS})[\w-]{0,20}(?:\\?/[\w-]{1,12}){0,2}\\?/(?<value>[\w.~-]{20,})`,
  'gi',
);
const ENCLOSED = /(?<attributes>["'][^<>]{0,200})?>\s{0,40}(?<value>[^<>\s]+)\s{0,40}<\//dy;
const PAIRED =
  /\\{0,7}"(?:(?:\\r\\n|\r\n){2}|,\s{0,40}\\{0,7}"value\\{0,7}":\s?\\{0,7}")(?<value>[^"\\\r\n]+)/dy;
const ATTRIBUTE =
  /\s(?:value|content)=(?:\\{0,7}"(?<value>[^"]*?)\\{0,7}"|'(?<single>[^']*)'|(?<bare>[^\s>]+))/di;

export interface Found {
  /** Where a value stands that is to be masked. */
  spans: Span[];
  /** Those that are to be masked wherever else they stand. */
  values: string[];
}

/** A JSON list or object that nests no deeper than that. */
function jsonContainer(depth: number): string {
  const inner = depth > 1 ? `|${jsonContainer(depth - 1)}` : '';
  return String.raw`[\[{](?:"(?:[^"\\]|\\.)*"|[^"\[\]{}]${inner})*[\]}]`;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** `card[iban]` and `card.iban` both end in `iban`. */
function endsIn(name: string, last: string): boolean {
  const spaced = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[.[\]]+/g, ' ')
      .trim()}`;
  return spaced(name).endsWith(spaced(last));
}

export class NamedValues {
  readonly #added: string[];
  readonly #freed: string[];
  readonly #stems: RegExp;
  readonly #judged = new Map<string, Suspicion | undefined>();

  /** The user's own names, which count as credentials' or never do. */
  constructor(added: string[], freed: string[]) {
    [this.#added, this.#freed] = [added, freed];
    this.#stems = new RegExp([CREDENTIAL_STEMS, ...added.map(escapeRegex)].join('|'), 'gi');
  }

  suspicionOf(name: string): Suspicion | undefined {
    if (this.#judged.size > NAMES_JUDGED) this.#judged.clear();
    if (!this.#judged.has(name)) {
      const isIn = (names: string[]): boolean => names.some((one) => endsIn(name, one));
      const own = isIn(this.#freed) ? undefined : suspicionOf(name);
      this.#judged.set(name, isIn(this.#added) ? 'sure' : own);
    }
    return this.#judged.get(name);
  }

  find(text: string): Found {
    const found: Found = { spans: [], values: [] };
    for (let at = 0, stem; (stem = matchAt(this.#stems, text, at));) {
      const stemEnd = stem.index + stem[0].length;
      at = stemEnd + (matchAt(NAME_END, text, stemEnd)?.[0].length ?? 0);
      if (at - stem.index > LONGEST_NAME || !/[\s"'\\&%:=>/]/.test(text[at] ?? '')) continue;
      const before = text.slice(Math.max(stem.index - LONGEST_NAME, 0), stem.index);
      // An escape, as in `%26token` or `\ntoken`, is no part of the name.
      const start = NAME_START.exec(before.replace(/%(?!5B)[\dA-F]{2}|\\[nrt]/gi, '&'))?.[0] ?? '';
      const name = unescape(start + text.slice(stem.index, at));
      const suspicion = this.suspicionOf(name);
      if (suspicion) at = Math.max(at, this.#takeValue({ text, at, name, suspicion, found }));
    }
    for (const { groups: { word = '', value = '' } = {} } of text.matchAll(IN_LINK))
      if (isLinkToken(word, value)) found.values.push(value);
    return found;
  }

  /** Gives where the search goes on. */
  #takeValue(site: Site): number {
    const { text, at, name, suspicion } = site;
    const after = matchAt(AFTER_NAME, text, at);
    if (!after) return takeUnsigned(site);
    const { closed, sign = '', quote } = after.groups ?? {};
    const start = at + after[0].length;
    if (quote && !closed && endsLabel(quote, text, start)) return at;
    if (quote) return take(site, [start, closingOf(quote, text, start)]);
    if (closed && /[[{]/.test(text[start] ?? '')) return this.#takeContainer(site, start);
    const isPhrase = /pass|pw/i.test(name) || this.#added.some((one) => endsIn(name, one));
    const until = (pattern: RegExp): Span => [
      start,
      start + (matchAt(pattern, text, start)?.[0].length ?? 0),
    ];
    if (closed) return take(site, until(/-?\d[\d.]*/y));
    if (/^%3D$/i.test(sign)) return take(site, until(/(?:(?!%2[026]|%3B)[^&\s"'<>])+/iy));
    if (sign === '=')
      return take(site, until(isPhrase ? /(?:(?!\\["n])[^&\s"'<>])+/y : /[^&\s"'<>;,)\\]+/y));
    if (sign === ': ' && isPhrase && suspicion === 'sure')
      return take(site, until(/(?:(?!, [\w"']+:|\s?\}|\\["n])[^\r\n<])+/y), /[\d_-]/);
    // Prose and scripts put ordinary words here, as in "Invalid token: expired".
    const span = until(/[\w+/=.~:|!*$#%-]+(?![\w(])/y);
    const value = text.slice(...span);
    return /[\d-]/.test(value) && isTelling(name, value) ? take(site, span) : at;
  }

  /** The parts of `"session": { "id": … }` are known by the name above them. */
  #takeContainer({ text, at, name, suspicion, found }: Site, start: number): number {
    const container = suspicion === 'vague' ? undefined : matchAt(CONTAINER, text, start)?.[0];
    if (!container || container.startsWith('[REDACTED]')) return at;
    for (const [, key, value = ''] of container.matchAll(/(?:"(\w*)":\s*)?"((?:[^"\\]|\\.)*)"/g)) {
      const isItself = key === undefined || /^(value|access|refresh|key)$/i.test(key);
      const isNamed = isItself || this.suspicionOf(`${name} ${key}`) === 'sure';
      if (isNamed && looksRandom(value) && isTelling(name, value)) found.values.push(value);
    }
    if (suspicion === 'sure') found.spans.push([start, start + container.length]);
    return at;
  }
}

interface Site {
  text: string;
  /** Where the name ends. */
  at: number;
  name: string;
  suspicion: Suspicion;
  found: Found;
}

/** With `telling`, only a value that fits it is looked for elsewhere. */
function take({ text, at, name, suspicion, found }: Site, span: Span, telling = /./): number {
  const written = text.slice(...span);
  const value = unescaped(written);
  // A header names its scheme first.
  const bare = value.replace(/^(Bearer|Basic|Token) /i, '');
  if (!isCredential(suspicion, bare)) return at;
  found.spans.push(span);
  if (/^cookie$/i.test(name) && value.includes('=')) return at;
  const forms = new Set([bare, ...(bare === value ? [written] : [])]);
  if (telling.test(bare) && isTelling(name, bare)) found.values.push(...forms);
  return span[1];
}

/** In `{ label: "Password:" }` the quote ends the name's own text, and starts no value. */
function endsLabel(quote: string, text: string, start: number): boolean {
  const before = text.slice(Math.max(start - LONGEST_NAME * 2, 0), start - quote.length);
  const isOpen = /(?:^|[\s([{:,])(\\*["'])\p{L}[\p{L} ]*: ?$/u.exec(before)?.[1] === quote;
  return isOpen && matchAt(/\s?[,})\]]|$/y, text, start) !== null;
}

function closingOf(quote: string, text: string, start: number): number {
  let end = text.indexOf(quote, start);
  const isEscaped = (): boolean =>
    (/\\*$/.exec(text.slice(Math.max(start, end - 16), end))?.[0].length ?? 0) %
      (quote.length * 2) >
    0;
  while (end >= 0 && isEscaped()) end = text.indexOf(quote, end + 1);
  const lineEnd = text.slice(start, end < 0 ? undefined : end).search(/[\r\n]/);
  return lineEnd >= 0 ? start + lineEnd : end < 0 ? text.length : end;
}

/** A name that no `:` or `=` follows. */
function takeUnsigned(site: Site): number {
  const { text, at, name, suspicion } = site;
  const spanOf = (match: RegExpExecArray | null, offset = 0): Span | undefined => {
    const { value, single, bare } = match?.indices?.groups ?? {};
    const span = value ?? single ?? bare;
    return span && [span[0] + offset, span[1] + offset];
  };
  const paired = spanOf(matchAt(PAIRED, text, at));
  if (paired) return take(site, paired);

  const around = Math.max(at - LONGEST_TAG, 0);
  const opening = text.slice(around, at);
  const tagStart = opening.lastIndexOf('<');
  const tag = /^<(input|meta)\b[^<>]*>/i.exec(text.slice(around + tagStart, at + LONGEST_TAG))?.[0];
  if (
    tagStart >= 0 &&
    tag &&
    /\s(name|id|type)=\\{0,7}["']?[^\s"'>]*$/i.test(opening.slice(tagStart))
  ) {
    const span = spanOf(ATTRIBUTE.exec(tag), around + tagStart);
    const isBox = /type=\W*(checkbox|radio|submit|button)/i.test(tag);
    if (span && !isBox) take(site, span);
    return at;
  }

  const enclosed = matchAt(ENCLOSED, text, at);
  const isOwnElement = enclosed && !enclosed.groups?.attributes && opening[tagStart + 1] !== '/';
  const span = spanOf(enclosed ?? matchAt(text[at] === '/' ? IN_PATH : LOOSE, text, at));
  if (!span || suspicion !== 'sure') return at;
  const value = text.slice(...span);
  const isBearer = /bearer$/i.test(name) && isTelling(name, value) && /[^a-z]/.test(value);
  return isOwnElement || isBearer || looksRandom(value) ? take(site, span) : at;
}

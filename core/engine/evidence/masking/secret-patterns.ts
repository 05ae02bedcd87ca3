// The shapes in which a secret turns up in pages, addresses, bodies and logs.
import { unescape } from 'node:querystring';
import { asRead } from '../../../language/element/element.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';

/** A shorter secret would also be found inside ordinary words. */
export const SHORTEST_SAFE_SECRET = 6;
const SHORTEST_ENCODED = 5;

const SHAPES = [
  String.raw`sk-ant-[\w\-]{8,}`,
  String.raw`AKIA[0-9A-Z]{16}`,
  String.raw`gh[pousr]_[A-Za-z0-9]{20,}`,
  String.raw`\b(?:github_pat_|glpat-|xox[abeprs]-|sk-proj-|[sr]k_(?:live|test)_|AIza)[\w\-]{16,}`,
  String.raw`(?<=://[^\s/:@]{1,64}:)[^\s/@"'$]{1,256}(?=@)`,
  String.raw`(?<=\s(?:-u ?|--user[ =])\\?["']?[^\s:]{1,64}:)(?!\d+\b)[^\s"'$\\<]{3,256}`,
  // Whoever has a webhook's address can post there.
  String.raw`(?<=hooks\.slack\.com\\?/[a-z]{1,12}\\?/|/api\\?/webhooks\\?/\d{1,24}\\?/|\.office\.com\\?/webhookb2\\?/)(?:[\w@-]|\\?/){20,}`,
  String.raw`eyJ[\w\-]{8,}\.eyJ[\w\-]{8,}\.[\w\-]*`,
  String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
];
export const CREDENTIAL_SHAPES = new RegExp(SHAPES.join('|'), 'g');

const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
};
const JSON_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
/** An escape may be escaped again, as in an address inside an address, or JSON inside JSON. */
const PERCENT = '%(?:25){0,3}';
const BACKSLASH = String.raw`(?:\\|${PERCENT}5[Cc])`;
const BACKSLASHES = `${BACKSLASH}{1,7}`;
const AMPERSAND = `(?:&(?:amp;)?|${PERCENT}26|${BACKSLASHES}u0026)`;
const [HASH, SEMICOLON] = [`(?:#|${PERCENT}23)`, `(?:;|${PERCENT}3[Bb])`];

/** A letter or a digit that ends an escape is no part of a word. */
const ESCAPE = String.raw`%(?:25)?[\dA-Fa-f]{2}|\\[nrt]|\\u[\dA-Fa-f]{4}`;

function hex(value: number, width: number): string {
  return value
    .toString(16)
    .padStart(width, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** Encoders differ in which characters they escape, so each one may come in any of its forms. */
function formsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const [entity, letter] = [ENTITIES[character], JSON_ESCAPES[character]];
  const percent = [...Buffer.from(character)].map((byte) => PERCENT + hex(byte, 2)).join('');
  const named = [`${HASH}0*${code}`, `${HASH}[xX]0*${hex(code, 1)}`, ...(entity ? [entity] : [])];
  const forms = [
    `${AMPERSAND}(?:${named.join('|')})${SEMICOLON}`,
    character
      .split('')
      .map((unit) => `${BACKSLASHES}u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    letter && BACKSLASHES + letter,
    character === ' ' && String.raw`\+`,
    /[*?[]/.test(character) && escapeRegex(`[${character}]`),
    `${BACKSLASH}{0,7}(?:${percent}|${escapeRegex(character)})`,
  ];
  return `(?:${forms.filter(Boolean).join('|')})`;
}

function sourceOf(secret: string): string {
  const parts =
    secret
      .trim()
      .toWellFormed()
      .match(/\s+|[^]/gu) ?? [];
  return parts
    .map((part) => {
      if (!/^\s/.test(part)) return formsOf(part);
      return `(?:${[...new Set(` ${part}`)].map(formsOf).join('|')}){1,${part.length + 1}}`;
    })
    .join('');
}

/** The secret raw, percent-encoded, HTML-escaped or JSON-escaped, as it is or as a page's text is read. */
export function secretPattern(secret: string, isEncoded: boolean): RegExp {
  const spellings = new Set([secret, asRead(secret).trim() || secret].map(sourceOf));
  const pattern = `(?:${[...spellings].join('|')})`;
  // A style sheet may show it in capitals.
  const flags = secret.length >= 8 && /\d/.test(secret) ? 'giu' : 'gu';
  const neighbour = isEncoded ? undefined : ordinaryNeighbour(secret.trim());
  const before = neighbour ? `(?:(?<!${neighbour})|(?<=${ESCAPE}))` : '';
  return new RegExp(`${before}${pattern}${neighbour ? `(?!${neighbour})` : ''}`, flags);
}

/** What makes a short secret only a part of another word or number, as `cat` is of `catalogue`. */
function ordinaryNeighbour(secret: string): string | undefined {
  if (secret.length >= SHORTEST_SAFE_SECRET) return undefined;
  if (secret.length < 3) return String.raw`[\p{L}\d]`;
  if (/^\d+$/.test(secret)) return String.raw`\d`;
  return /^(\p{Lu}?\p{Ll}+|\p{Lu}+)$/u.test(secret) ? String.raw`\p{L}` : undefined;
}

/** The secret in hexadecimal and in base64, where it may start at any byte of a longer text. */
export function spellingsOf(secret: string): string[] {
  // A page's `btoa` writes Latin-1.
  const forms = [Buffer.from(secret), Buffer.from(secret, 'latin1')];
  const spellings = forms.flatMap((bytes) => [
    ...(bytes.length >= 4 ? [bytes.toString('hex')] : []),
    ...(['base64', 'base64url'] as const).flatMap((encoding) =>
      [0, 1, 2].flatMap((offset) => {
        const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString(encoding);
        // The characters at each end also hold bits of its neighbours.
        const start = Math.ceil((offset * 8) / 6);
        const own = whole.slice(start, Math.floor(((offset + bytes.length) * 8) / 6));
        return [own, whole.slice(start)].filter(({ length }) => length >= SHORTEST_ENCODED);
      }),
    ),
  ]);
  return [...new Set(spellings)];
}

/** The value that a page, an address or JSON spells so. */
export function unescaped(written: string): string {
  const characters = Object.entries(ENTITIES).map(([one, name]) => [`&${name};`, one] as const);
  const named = new Map([...characters, ['&#39;', "'"], ['&#x27;', "'"]]);
  return unescape(written)
    .replace(/\\{1,7}u([\da-f]{4})/gi, (_escape, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    )
    .replace(/\\{1,7}(["'/])/g, '$1')
    .replace(/&#?\w+;/g, (entity) => named.get(entity) ?? entity);
}

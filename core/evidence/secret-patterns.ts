// The shapes in which a secret turns up in pages, addresses, bodies and logs.
import { escapeRegex } from '../element/patterns.ts';

/** A shorter secret would also be found inside ordinary words. */
export const SHORTEST_SAFE_SECRET = 6;

export const CREDENTIAL_SHAPES = [
  String.raw`sk-ant-[\w\-]{8,}`,
  String.raw`AKIA[0-9A-Z]{16}`,
  String.raw`gh[pousr]_[A-Za-z0-9]{20,}`,
  String.raw`eyJ[\w\-]{8,}\.eyJ[\w\-]{8,}\.[\w\-]*`,
  String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
].join('|');

const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
};
const JSON_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
/** JSON inside JSON doubles its backslashes. */
const BACKSLASHES = String.raw`\\{1,7}`;

const JSON_DEPTH = 6;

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
  const forms = [
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    `&#0*${code};`,
    `&#[xX]0*${hex(code, 1)};`,
    character
      .split('')
      .map((unit) => `${BACKSLASHES}u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    entity && `&${entity};`,
    letter && BACKSLASHES + letter,
    character === ' ' && String.raw`\+`,
    (/["'/\\]/.test(character) ? String.raw`\\{0,7}` : '') + escapeRegex(character),
  ];
  return `(?:${forms.filter(Boolean).join('|')})`;
}

/** The secret raw, percent-encoded, HTML-escaped or JSON-escaped, with its spaces as they are or collapsed. */
export function secretPattern(secret: string): string {
  const parts =
    secret
      .trim()
      .toWellFormed()
      .match(/\s+|[^]/gu) ?? [];
  const pattern = parts
    .map((part) => {
      if (!/^\s/.test(part)) return formsOf(part);
      return `(?:${[...new Set(` ${part}`)].map(formsOf).join('|')}){1,${part.length + 1}}`;
    })
    .join('');
  return secret.length < SHORTEST_SAFE_SECRET
    ? `(?<![\\p{L}\\d])${pattern}(?![\\p{L}\\d])`
    : pattern;
}

/** A JSON list or object that nests no deeper than that. */
function jsonContainer(depth: number): string {
  const inner = depth > 1 ? `|${jsonContainer(depth - 1)}` : '';
  return String.raw`[\[{](?:"(?:[^"\\]|\\.)*"|[^"\[\]{}]${inner})*[\]}]`;
}

/** What follows one of these names as `"k": v`, `k=v` or `k: v`. */
export function namedValuePattern(names: string[]): RegExp {
  const name = `(?:${names.map(escapeRegex).join('|')})`;
  const word = String.raw`(?<![\w-])${name}`;
  const colon = String.raw`\s{0,8}:\s{0,8}`;
  const forms = [
    String.raw`(?<="${name}"${colon}")(?:[^"\\]|\\.)+`,
    String.raw`(?<=\\"${name}\\"${colon}\\")(?:[^"\\]|\\\\\\"|\\[^"])+`,
    String.raw`(?<="${name}"${colon})-?\d[\d.]*`,
    `(?<="${name}"${colon})${jsonContainer(JSON_DEPTH)}`,
    String.raw`(?<=${word}=)[^&\s"']+`,
    String.raw`(?<=${word}: )[^\s"].*`,
    String.raw`(?<=\bname="${name}"\r\n\r\n).+`,
  ];
  return new RegExp(forms.join('|'), 'gi');
}

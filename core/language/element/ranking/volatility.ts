import { escapeGlob, escapeRegex } from '../patterns.ts';

const GENERATED_PARTS = [
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi,
  // React's useId, in each of its spellings.
  /:r[0-9a-z]+:|«r[0-9a-z]+»|_r_[0-9a-z]+_/gi,
  // Hashes: hexadecimal, or letters and digits that alternate as no word does.
  /(?<![a-z0-9])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{6,}(?![a-z0-9])/gi,
  /(?<![a-z0-9])(?=[a-z0-9]{5})[a-z]*(\d+[a-z]+\d|\d+[a-z]{4})[a-z0-9]*/gi,
  // FilePond's, which may have any letters.
  /(?<=^filepond--[a-z-]+-)[a-z0-9]{9}$/g,
  /(?<=^(css|sc|jsx|svelte|emotion)-)[a-z0-9]{5,}/gi,
  // Counters and database keys.
  /(?<=^(ember|ext-gen|mui-|mat-[a-z-]+|react-select-|ui-id-))\d+|\d{3,}|(?<=[-_.:/#[])\d+(?=\]?$)/gi,
];
const GAP = '\0';

function blankGenerated(name: string): string {
  return GENERATED_PARTS.reduce((rest, part) => rest.replace(part, GAP), name);
}

/** Whether an id or a class will probably differ in the next session or build. */
export function looksGenerated(name: string): boolean {
  return blankGenerated(name).includes(GAP);
}

/** A glob of the part of an id that is not generated, if that part says anything. */
export function fixedIdGlob(id: string): string | undefined {
  const pieces = blankGenerated(id).split(GAP);
  if (pieces.length < 2 || !/\p{L}{3}/u.test(pieces.join(' '))) return undefined;
  return pieces
    .map(escapeGlob)
    .join('*')
    .replace(/\*+(?!\])/g, '*');
}

const MONTH = '(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?';
const NUMBER =
  '(?<![\\p{L}\\d])\\p{Sc}? ?\\d([\\d.,:/-]*\\d)?(st|nd|rd|th|k|(?<=\\d)[ap]m?)?( ?\\p{Sc})?(?!\\p{L})';
const FIGURE = new RegExp(`(${MONTH} )?${NUMBER}( ${MONTH})?( ?[AP]M)?`, 'gu');

/** Whether a text holds a count, a date, a time or a price. */
export function holdsFigures(text: string): boolean {
  return text.search(FIGURE) >= 0;
}

/** A regex for the text with its figures left open, if enough words remain. */
export function fixedTextRegex(text: string): string | undefined {
  const pieces = text.replace(FIGURE, GAP).split(GAP);
  if (pieces.length < 2) return undefined;
  const longest = pieces
    .map((piece) => piece.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, ''))
    .reduce((most, piece) => (piece.length > most.length ? piece : most));
  if (longest.length < 3) return undefined;
  return `${text.startsWith(longest) ? '^' : ''}${escapeRegex(longest)}`;
}

/** A regex for the path of an address, with a record's key left open. */
export function fixedPathRegex(path: string): string {
  return path
    .split('/')
    .map((part) => (looksGenerated(`/${part}`) ? '[^/]+' : escapeRegex(part)))
    .join('/');
}

const UNIT = '(s|m|h|d|secs?|mins?|seconds?|minutes?|hours?|days?)';
export const AGO = new RegExp(
  `\\b((less than |about )?(\\d+|an?|a few|few) ?${UNIT}|seconds|moments) ago\\b|\\bin (\\d+|an?|a few) ${UNIT}\\b|\\b(just|right) now\\b|(?<![\\p{L}'])now(?=\\s*($|["·,)]))`,
  'giu',
);
const LONG_AGO = /\bago\b|^(yesterday|last (week|month|year))$/;

/** Whether it says how long ago something was. "Buy now" does not. */
export function tellsAge(text: string): boolean {
  const isAge = ([age]: string[]): boolean => age?.toLowerCase() !== 'now' || text === 'now';
  return LONG_AGO.test(text) || text.matchAll(AGO).some(isAge);
}

/** An input mask shows its pattern as a placeholder, and only while it is hovered or focused. */
export function isInputMask(placeholder: string): boolean {
  return /__|^[dmyhs\W]+$/i.test(placeholder);
}

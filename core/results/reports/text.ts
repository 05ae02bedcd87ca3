/**
 * Text that is safe to print. A page's text could otherwise move the cursor, or give orders to a CI
 * runner: GitHub's obeys a line that starts with `::` after blanks, and `##[` anywhere in a line.
 */
export function printable(text: string): string {
  return withoutControls(text)
    .replace(/^([^\S\n]*)::/gm, '$1\\::')
    .replace(/##(vso)?\[/g, '##$1\\[');
}

/** JSON that parses to the same value, and is as safe to print. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /\p{Cc}|(?<=##(?:vso)?)\[/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Keeps line breaks and tabs. */
export function withoutControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** A failure on one line, without its advice or near misses. Its first line alone may only name the check. */
export function gist(failure: string, limit = 300): string {
  return cut(
    oneLine(failure.replace(/\n\s*Try: .*|\sNearest( requests)?:(\n {2}.*)+/g, '')),
    limit,
  );
}

/** At most `limit` UTF-16 units, and never half a character. */
export function cut(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`;
}

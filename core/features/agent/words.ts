// A command on one line, as a flow or the shell takes it.
import { UserError } from '../../base/errors.ts';
import { parseJson } from '../../language/steps/schema/json.ts';

const QUOTED = /^(?:"(?:\\.|[^"\\])*"|'[^']*')/s;
/** How many words come before the last argument, which takes the rest of the line. */
const LEADING: Record<string, number> = {
  type: 1,
  select: 1,
  swipe: 1,
  scroll: 1,
  wait: 2,
  assert: 2,
  look: 9,
  save: 9,
};

export function wordsOf(line: string): string[] {
  const [, verb = '', after = ''] = /^\s*(\S*)\s*(.*?)\s*$/s.exec(line) ?? [];
  const words = [verb];
  let rest = after;
  const leading = /^(url|title)\s/.test(rest) ? 1 : (LEADING[verb] ?? 0);
  while (rest !== '' && words.length <= leading) {
    const end = endOfWord(rest);
    words.push(unquoted(rest.slice(0, end)));
    rest = rest.slice(end).trimStart();
  }
  return rest === '' ? words : [...words, verb === 'do' ? rest : unquoted(rest)];
}

function endOfWord(text: string): number {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const opensText = at === 0 || /[=@\s]/.test(text.charAt(at - 1));
    const quoted = opensText && QUOTED.exec(text.slice(at))?.[0];
    if (quoted) at += quoted.length - 1;
    else if (text[0] === '{' && '{}'.includes(text.charAt(at))) depth += text[at] === '{' ? 1 : -1;
    else if (depth === 0 && /\s/.test(text.charAt(at))) return at;
  }
  if (depth > 0) throw new UserError(`A } is missing in: ${text}`);
  return text.length;
}

/** Quotes count only around the whole word, or around all that follows its `@` or `key=`. */
export function unquoted(word: string): string {
  const head = /^(@|\w+=)?/.exec(word)?.[0] ?? '';
  const body = word.slice(head.length);
  if (QUOTED.exec(body)?.[0] !== body) return word;
  const text = body.startsWith('"') ? parseJson(body) : undefined;
  return head + (typeof text === 'string' ? text : body.slice(1, -1));
}

// Changes of a label that change its meaning. The word lists are English.
import { plain } from './matching/looks.ts';

const UNRENDERED = /\b(undefined|null|NaN)\b|\[object \w+\]|\{\{.*\}\}|^[a-z]+(\.[a-z_]+){2,}$/;
const FIGURES = /\d+([.,:]\d+)*|[\p{Sc}%]/gu;
const NEGATION = /\b(not|no|never|cannot|\w+n['’]t)\b/;
const DESTRUCTION =
  /\b(delete|remove|discard|erase|destroy|trash|clear|drop|reset|cancel|revoke|dismiss)/;
const SHORTCUT =
  /\s\(?(((ctrl|control|shift|alt|option|cmd|command|meta)\s?\+\s?|[⌘⌃⌥⇧]\s?)+\S+|f\d\d?|del|esc)\)?$/;
const OPPOSITES = (
  'in/out on/off up/down show/hide open/close add/remove start/stop play/pause enable/disable ' +
  'expand/collapse accept/reject accept/decline approve/reject next/previous next/back more/less ' +
  'confirm/keep yes/no connect/disconnect login/logout join/leave buy/sell import/export upload/download'
)
  .split(' ')
  .map((pair) => pair.split('/'));

/** Equal for names that differ only in letter case, punctuation or a keyboard shortcut. */
export function wordingOf(name: string): string {
  const words = plain(name).replace(SHORTCUT, '');
  return words.replace(/[^\p{L}\d\p{Sc}]/gu, '') || words;
}

export function looksUnrendered(was: string, is: string): boolean {
  return UNRENDERED.test(is) && !UNRENDERED.test(was);
}

/** Its numbers and currency signs. */
export function figuresIn(text: string): string {
  return text.slice(0, 100).match(FIGURES)?.join(' ') ?? '';
}

export function withoutFigures(text: string): string {
  return plain(plain(text).slice(0, 100).replace(FIGURES, ''));
}

export function saysTheOpposite(was: string, is: string): boolean {
  const [a, b] = [plain(was), plain(is)];
  if (a === '' || b === '') return false;
  if ([NEGATION, DESTRUCTION].some((words) => words.test(a) !== words.test(b))) return true;
  const [left, right] = [new Set(a.match(/\p{L}+/gu)), new Set(b.match(/\p{L}+/gu))];
  const [dropped, added] = [left.difference(right), right.difference(left)];
  const turns = (from: Set<string>, to: Set<string>): boolean =>
    OPPOSITES.some(([one = '', other = '']) => from.has(one) && to.has(other)) ||
    from.values().some((word) => to.has(`un${word}`) || to.has(`de${word}`));
  return turns(dropped, added) || turns(added, dropped);
}

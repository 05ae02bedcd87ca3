// On a page, Maestro's `id` is the first of several attributes that an element has.
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { giveUp } from '../conversion.ts';

const ATTRIBUTES = ['id', 'aria-label', 'name', 'title', 'for', 'data-testid'];
/** These hold the user's own names, or commands that have their own turn. */
const NO_SELECTORS = ['env', 'arguments', 'permissions', 'commands'];

function cssFor(id: string): string {
  const [, start, text = '', end] = /^\^?(\.\*)?(.*?)(\.\*)?\$?$/s.exec(id) ?? [];
  if (/[()[\]{}?+*^|"\\]/.test(text.replace(/\$\{[^{}]*\}|\\[.-]/g, '')))
    giveUp('On a page, an id converts only as a text, or with `.*` at its ends.');
  const test = `${start ? (end ? '*' : '$') : end ? '^' : ''}="${text.replace(/\\([.-])/g, '$1')}" i`;
  const options = ATTRIBUTES.map((name, at) => {
    const earlier = ATTRIBUTES.slice(0, at).map((one) => `[${one}]`);
    return `[${name}${test}]${at > 0 ? `:not(${earlier.join()})` : ''}`;
  });
  return options.join(', ');
}

/** A command's arguments, with `css` in place of each `id`. */
export function withPageIds(written: unknown): unknown {
  if (!isMap(written)) return written;
  if ('id' in written && 'css' in written) giveUp('A selector takes `id` or `css`, and not both.');
  return Object.fromEntries(
    Object.entries(written).map(([key, value]) =>
      key === 'id'
        ? ['css', cssFor(String(value))]
        : [key, NO_SELECTORS.includes(key) ? value : withPageIds(value)],
    ),
  );
}

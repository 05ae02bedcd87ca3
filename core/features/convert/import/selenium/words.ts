// Selenium IDE's texts, keys and locators.
import { z } from 'zod';
import type { Selector } from '../../../../language/element/selector.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { giveUp } from '../conversion.ts';
import { cssOfId, cssString, fromCss, fromXpath, sturdiest } from '../web-selectors.ts';

const words = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const project = z.object({
  url: words,
  tests: z
    .array(
      z.object({
        id: words,
        name: z.string(),
        commands: z.array(
          z.object({
            command: words,
            target: words,
            value: words,
            comment: words,
            targets: z.array(z.union([z.string(), z.array(z.string())])).catch([]),
            skip: z.boolean().optional(),
            opensWindow: z.boolean().optional(),
            windowHandleName: words,
          }),
        ),
      }),
    )
    .min(1),
  suites: z.array(z.object({ name: z.string(), tests: z.array(z.string()) })).catch([]),
});
export type Project = z.output<typeof project>;
export type Command = Project['tests'][number]['commands'][number];

// prettier-ignore
const KEYS = new Map(Object.entries({
  ENTER: 'Enter', RETURN: 'Enter', TAB: 'Tab', ESC: 'Escape', ESCAPE: 'Escape', SPACE: 'Space', BACKSPACE: 'Backspace',
  BKSP: 'Backspace', BACK_SPACE: 'Backspace', DELETE: 'Delete', DEL: 'Delete', HOME: 'Home', END: 'End', INSERT: 'Insert',
  UP: 'ArrowUp', DOWN: 'ArrowDown', LEFT: 'ArrowLeft', RIGHT: 'ArrowRight', PAGE_UP: 'PageUp', PGUP: 'PageUp',
  PAGE_DOWN: 'PageDown', PGDN: 'PageDown', CTRL: 'Control', CONTROL: 'Control', SHIFT: 'Shift', ALT: 'Alt', META: 'Meta',
}));

export function keyNamed(name: string): string {
  return (
    KEYS.get(name.replace(/^ARROW_/, '')) ??
    (/^F\d+$/.test(name) ? name : giveUp(`There is no key ${name}.`))
  );
}

/** `${name}` becomes a variable. */
export function textOf(written: string): string {
  return written
    .split(/\$\{([^{}]*)\}/)
    .map((part, at, all) => {
      if (at % 2 === 1)
        return /^[\w-]+$/.test(part)
          ? `\${vars.${part}}`
          : giveUp('A variable is text, and has no parts.');
      return part.endsWith('$') && at < all.length - 1
        ? giveUp('A $ before a variable cannot be written.')
        : asLiteral(part);
    })
    .join('');
}

function selectorOf(locator: string, idAttribute: string): Selector | undefined {
  const [, kind, rest = ''] = /^(\w+)=(.+)$/s.exec(locator) ?? [];
  if (/^\(?\/\//.test(locator) || kind === 'xpath')
    return fromXpath(kind === 'xpath' ? rest : locator, idAttribute);
  if (kind === 'id') return { css: cssOfId(rest) };
  if (kind === 'name') return { css: `[name=${cssString(rest)}]` };
  if (kind === 'css') return rest.includes(':contains(') ? undefined : fromCss(rest, idAttribute);
  if (kind === 'link' || kind === 'linkText') return { role: 'link', label: rest };
  return kind === 'partialLinkText' ? { role: 'link', text: rest } : undefined;
}

/** The others that the recorder noted count only while the command's own is among them. */
export function elementOf(
  locator: string,
  others: Command['targets'],
  idAttribute: string,
): Selector {
  const noted = others.map((one) => [one].flat()[0] ?? '');
  const offered = (noted.includes(locator) ? [locator, ...noted] : [locator]).map((one) =>
    selectorOf(textOf(one), idAttribute),
  );
  return sturdiest(offered) ?? giveUp('Its locator has no equivalent.');
}

/** Selenium takes the first match, and its recorder relies on that. */
export function first(selector: Selector): Selector {
  return selector.id !== undefined || /^\w*(#[\w-]+|\[id=.*\])$/.test(selector.css ?? '')
    ? selector
    : { ...selector, index: selector.index ?? 0 };
}

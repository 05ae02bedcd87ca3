// Selenium IDE's file, and its names for keys.
import { z } from 'zod';
import { escapeRegex } from '../../../../language/element/patterns.ts';
import { asLiteral, partsOf } from '../../../../language/steps/schema/tokens.ts';
import { giveUp } from '../conversion.ts';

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
  suites: z
    .array(
      z.object({
        name: z.string(),
        tests: z.array(z.string()),
        persistSession: z.boolean().optional(),
      }),
    )
    .catch([]),
});
export type Project = z.output<typeof project>;
export type Command = Project['tests'][number]['commands'][number];

// prettier-ignore
const KEYS = new Map(Object.entries({
  ENTER: 'Enter', RETURN: 'Enter', TAB: 'Tab', ESC: 'Escape', ESCAPE: 'Escape', SPACE: 'Space', BACKSPACE: 'Backspace',
  BKSP: 'Backspace', BACK_SPACE: 'Backspace', DELETE: 'Delete', DEL: 'Delete', HOME: 'Home', END: 'End', INSERT: 'Insert',
  UP: 'ArrowUp', DOWN: 'ArrowDown', LEFT: 'ArrowLeft', RIGHT: 'ArrowRight', PAGE_UP: 'PageUp', PGUP: 'PageUp',
  PAGE_DOWN: 'PageDown', PGDN: 'PageDown', CTRL: 'Control', CONTROL: 'Control', SHIFT: 'Shift', ALT: 'Alt', META: 'Meta',
  COMMAND: 'Meta', NULL: 'Null', SEMICOLON: ';', EQUALS: '=', MULTIPLY: '*', ADD: 'NumpadAdd', SUBTRACT: '-', DECIMAL: '.', DIVIDE: '/',
}));

export function keyNamed(name: string): string {
  return (
    KEYS.get(name.replace(/^ARROW_/, '')) ??
    /^(?:NUMPAD|N|(?=F))(F?\d+)$/.exec(name)?.[1] ??
    giveUp(`There is no key ${name}.`)
  );
}

export const isOff = ({ command, skip }: Command): boolean =>
  skip === true || command.startsWith('//') || command === '';

/** A pattern for just this text of a scenario. A placeholder's value is escaped as it is put in. */
export function regexOf(text: string): string {
  return partsOf(text)
    .map((part) =>
      typeof part === 'string'
        ? asLiteral(escapeRegex(part))
        : `\${${part.namespace}.${part.name}}`,
    )
    .join('');
}

import { UserError } from '../../base/errors.ts';
import type { Button } from '../../language/steps/device-control.ts';

export interface KeyStroke {
  keycode: number;
  metastate?: number;
}

export const BACK = 4;
export const BUTTON_CODES: Record<Button, number> = {
  home: 3,
  appSwitch: 187,
  volumeUp: 24,
  volumeDown: 25,
};

// The values of android.view.KeyEvent.
const CODES = new Map(
  Object.entries({
    Enter: 66,
    Tab: 61,
    Escape: 111,
    Space: 62,
    Backspace: 67,
    Delete: 112,
    Insert: 124,
    Home: 122,
    End: 123,
    PageUp: 92,
    PageDown: 93,
    ArrowUp: 19,
    ArrowDown: 20,
    ArrowLeft: 21,
    ArrowRight: 22,
  }),
);
const MODIFIERS = new Map([
  ['Shift', { state: 0x1, keycode: 59 }],
  ['Alt', { state: 0x2, keycode: 57 }],
  ['Control', { state: 0x1000, keycode: 113 }],
  ['ControlOrMeta', { state: 0x1000, keycode: 113 }],
  ['Meta', { state: 0x10000, keycode: 117 }],
]);

function codeOf(key: string): number | undefined {
  const [, letter, digit, functionKey] =
    /^(?:(?:Key)?([a-z])|(?:Digit)?(\d)|F([1-9]|1[0-2]))$/i.exec(key) ?? [];
  if (letter) return 29 + parseInt(letter, 36) - 10;
  if (digit) return 7 + Number(digit);
  return functionKey ? 130 + Number(functionKey) : CODES.get(key);
}

export function strokeOf(keys: string): KeyStroke {
  const names = keys.split('+');
  const keycode = codeOf(names.pop() ?? '');
  if (keycode === undefined || !names.every((name) => MODIFIERS.has(name)))
    throw new UserError(
      `Android has no key ${JSON.stringify(keys)}.`,
      'a name such as Enter, Tab or ControlOrMeta+A',
    );
  const metastate = names.reduce((state, name) => state | (MODIFIERS.get(name)?.state ?? 0), 0);
  return metastate ? { keycode, metastate } : { keycode };
}

export function modifierCodes({ metastate = 0 }: KeyStroke): number[] {
  return [
    ...new Set(
      [...MODIFIERS.values()]
        .filter(({ state }) => metastate & state)
        .map(({ keycode }) => keycode),
    ),
  ];
}

/** What the virtual keyboard has a key for. */
export function isTypeable(text: string): boolean {
  return /^[\t\n -~]*$/.test(text);
}

/** The body of WebDriver's `POST /actions` that types the text. */
export function keyActions(text: string): object {
  const actions = [...text].flatMap((value) => [
    { type: 'keyDown', value },
    { type: 'keyUp', value },
  ]);
  return { actions: [{ type: 'key', id: 'keyboard', actions }] };
}

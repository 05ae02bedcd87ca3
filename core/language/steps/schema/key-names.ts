// prettier-ignore
const NAMES = [
  'Alt', 'Control', 'ControlOrMeta', 'Meta', 'Shift', 'Enter', 'Tab', 'Escape', 'Space', 'Backspace',
  'Delete', 'Insert', 'Home', 'End', 'PageUp', 'PageDown', 'ArrowUp', 'ArrowDown', 'ArrowLeft',
  'ArrowRight', ...Array.from({ length: 12 }, (_, at) => `F${at + 1}`),
];

// prettier-ignore
const SPELLINGS = new Map([
  ...NAMES.map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter',
    del: 'Delete', up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight',
  }),
]);

/** A key or a chord as people write it, such as `ctrl+enter`, in the names that drivers take. */
export function spellKeys(keys: string): string {
  return keys
    .replace(/ \+ /g, '+')
    .replace(/[a-z]\w+/gi, (name) => SPELLINGS.get(name.toLowerCase()) ?? name);
}

// What a browser's key events mean, alike in the mirror and in a window of the app's own.

type Held = Record<'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey', boolean>;
type Modifier = 'Alt' | 'Control' | 'ControlOrMeta' | 'Meta' | 'Shift';

export interface KeyDown extends Held {
  key: string;
  code: string;
  isComposing: boolean;
  getModifierState(name: string): boolean;
}

export type KeyMeaning = { kind: 'type'; text: string } | { kind: 'press'; keys: string };

/** Keys that mean nothing alone, or whose text arrives later through an input method. */
const SILENT_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|OS|Fn|CapsLock|NumLock|ScrollLock|Dead|Process|Unidentified)$/;

/** The key's name in a chord. On a layout without Latin letters, its position names it. */
export function chordKey({ key, code }: Pick<KeyDown, 'key' | 'code'>): string {
  if (key === ' ') return 'Space';
  if (key.length > 1) return key;
  return /[!-~]/.test(key) ? key.toUpperCase() : code.replace(/^(Key|Digit)/, '');
}

/** The platform's main modifier is named so that the step replays on any other platform. */
export function modifiersOf(
  { ctrlKey, metaKey, altKey, shiftKey }: Held,
  isMac: boolean,
): Modifier[] {
  const held: [Modifier, boolean][] = [
    ['ControlOrMeta', isMac ? metaKey : ctrlKey],
    isMac ? ['Control', ctrlKey] : ['Meta', metaKey],
    ['Alt', altKey],
    ['Shift', shiftKey],
  ];
  return held.filter(([, isDown]) => isDown).map(([name]) => name);
}

/** Undefined for a key whose meaning comes with a later event, such as a paste. */
export function meaningOfKey(event: KeyDown, isMac: boolean): KeyMeaning | undefined {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (event.isComposing || SILENT_KEYS.test(key)) return undefined;
  // Windows reports AltGr as Ctrl with Alt, and on macOS Option types characters.
  const isAltGraph =
    event.getModifierState('AltGraph') || (ctrlKey && altKey && !/^[a-z\d ]$/i.test(key));
  const isChord = !isAltGraph && (ctrlKey || metaKey || (altKey && !isMac));
  if ([...key].length === 1 && !isChord) return { kind: 'type', text: key };
  const keys = [...modifiersOf(event, isMac), chordKey(event)].join('+');
  const pastes = /^(ControlOrMeta\+(Shift\+)?V|Shift\+Insert)$/.test(keys);
  return pastes ? undefined : { kind: 'press', keys };
}

import type { ComponentProps, KeyboardEvent } from 'react';
import type { Modifier } from '../../core/steps/app.ts';
import type { MirrorInput } from '../../core/studio/contract/contract.ts';
import { chordKey } from '../commands/keys.ts';
import { isMac } from '../host/host.ts';
import { hover } from '../inspector/store.ts';
import { send } from './input-queue.ts';

/** Keys that mean nothing alone, or whose text arrives later through an input method. */
const SILENT_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|OS|Fn|CapsLock|NumLock|ScrollLock|Dead|Process|Unidentified)$/;

type Held = Pick<KeyboardEvent, 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** The platform's main modifier is named so that the step replays on any other platform. */
export function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }: Held): Modifier[] {
  const held: [Modifier, boolean][] = [
    ['ControlOrMeta', isMac ? metaKey : ctrlKey],
    isMac ? ['Control', ctrlKey] : ['Meta', metaKey],
    ['Alt', altKey],
    ['Shift', shiftKey],
  ];
  return held.filter(([, isDown]) => isDown).map(([name]) => name);
}

function inputOf(event: KeyboardEvent): MirrorInput | undefined {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (event.nativeEvent.isComposing || SILENT_KEYS.test(key)) return undefined;
  // Windows reports AltGr as Ctrl with Alt, and on macOS Option types characters.
  const isChord = !event.getModifierState('AltGraph') && (ctrlKey || metaKey || (altKey && !isMac));
  if ([...key].length === 1 && !isChord) return { kind: 'type', text: key };
  const keys = [...modifiersOf(event), chordKey(event)].join('+');
  const pastes = /^(ControlOrMeta\+(Shift\+)?V|Shift\+Insert)$/.test(keys);
  return pastes ? undefined : { kind: 'press', keys };
}

/** For the unseen text area that takes the keys, pastes and composed text meant for the app. */
export const APP_KEYS: ComponentProps<'textarea'> = {
  onKeyDown(event) {
    // Alt is held to inspect, and on its own it would move the focus to the menu bar.
    if (event.key === 'Alt') event.preventDefault();
    const input = inputOf(event);
    if (!input) return;
    event.preventDefault();
    send(input);
  },
  onKeyUp(event) {
    if (event.key !== 'Alt') return;
    event.preventDefault();
    hover(null);
  },
  onPaste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData('text/plain');
    if (text) send({ kind: 'insert', text });
  },
  onCompositionUpdate: ({ data }) => send({ kind: 'compose', text: data }),
  onCompositionEnd({ data, currentTarget }) {
    send(data ? { kind: 'insert', text: data } : { kind: 'compose', text: '' });
    currentTarget.value = '';
  },
  // Text without a key, as from an emoji picker or dictation.
  onInput({ nativeEvent, currentTarget }) {
    if (nativeEvent.isComposing || !currentTarget.value) return;
    send({ kind: 'insert', text: currentTarget.value });
    currentTarget.value = '';
  },
};

import type { ComponentProps } from 'react';
import { meaningOfKey } from '../../core/language/element/key-events.ts';
import { isMac } from '../host/host.ts';
import { hover } from '../inspector/store.ts';
import { send } from './input-queue.ts';

export const KEYS_ID = 'app-keys';
export const takeKeys = (): void =>
  document.getElementById(KEYS_ID)?.focus({ preventScroll: true });

/** The app has a clipboard of its own, which is newer than the desktop's until the focus leaves. */
let hasCopied = false;

/** For the unseen text area that takes the keys, pastes and composed text meant for the app. */
export const APP_KEYS: ComponentProps<'textarea'> = {
  onKeyDown(event) {
    // Alt is held to inspect, and on its own it would move the focus to the menu bar.
    if (event.key === 'Alt') event.preventDefault();
    const input = meaningOfKey(event.nativeEvent, isMac);
    if (!input) return;
    event.preventDefault();
    if (input.kind === 'press' && /^ControlOrMeta\+[CX]$/.test(input.keys)) hasCopied = true;
    send(input);
  },
  onBlur: () => (hasCopied = false),
  onKeyUp(event) {
    if (event.key !== 'Alt') return;
    event.preventDefault();
    hover(null);
  },
  onPaste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData('text/plain');
    if (hasCopied) send({ kind: 'press', keys: 'ControlOrMeta+V' });
    else if (text) send({ kind: 'insert', text });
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

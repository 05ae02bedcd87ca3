// Sees whether keys changed anything.
import { EVERY_CHANGE, focusedNode } from './dom.ts';
import { drawsElsewhere } from './widgets/face.ts';
import { refOf } from './refs.ts';
import { inputKindOf } from './roles.ts';
import { isPortal } from './snapshot.ts';

const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'paste', 'input', 'keyup'];

let watch: { isTaken: () => boolean; stop: () => void } | undefined;

/** Where an iframe has the focus, it only gives that iframe's ref. */
export function expectText(): string | undefined {
  watch?.stop();
  const node = focusedNode();
  if (node && isPortal(node)) return refOf(node);
  const first = stateOf(node);
  const events: Event[] = [];
  let [hasChanged, hasReacted, hasMutated] = [false, false, false];
  const look = (): void => void (hasChanged ||= focusedNode() !== node || stateOf(node) !== first);

  const observer = new MutationObserver((records) => {
    // A field that refuses a key may still restyle itself.
    if (records.every(({ type, target }) => type === 'attributes' && target === node)) return;
    hasMutated = true;
    // Inside a key's own handler a change is no ticking clock.
    hasReacted ||= Boolean(events.at(-1)?.eventPhase);
  });
  observer.observe(document, EVERY_CHANGE);
  const listening = new AbortController();
  const listener = (event: Event): void => {
    if (!event.isTrusted) return;
    events.push(event);
    // By then the page has had its chance to put the old value back.
    if (event.type === 'keyup') look();
  };
  for (const type of KEY_EVENTS)
    addEventListener(type, listener, { capture: true, passive: true, signal: listening.signal });
  // An EditContext gets the text in place of an `input` event.
  const editContext = node && (Reflect.get(node, 'editContext') as EventTarget | null | undefined);
  editContext?.addEventListener('textupdate', () => (hasChanged = true), listening);

  watch = {
    isTaken() {
      look();
      const wasClaimed = events.some((event) => event.defaultPrevented || event.type === 'input');
      if (hasChanged) return true;
      if (drawsElsewhere(node)) return wasClaimed || hasReacted || node?.localName === 'canvas';
      // A field that only complains has not taken the text. One that took it and emptied itself has.
      if (node && inputKindOf(node)) return hasReacted && isHandedOn(node, events);
      return hasReacted || (wasClaimed && hasMutated);
    },
    stop() {
      observer.disconnect();
      listening.abort();
    },
  };
  return undefined;
}

/** It can be asked again, as an editor may draw the text later. */
export function isTextTaken(): boolean {
  const isTaken = watch?.isTaken() ?? true;
  if (isTaken) watch?.stop();
  return isTaken;
}

function stateOf(node: Element | null): string {
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
    const isBox = node instanceof HTMLInputElement && /^(checkbox|radio)$/.test(node.type);
    // Typing over a selection may give the same text. Half a date or a number has no value yet.
    const isCaret = node.selectionStart === node.selectionEnd;
    return JSON.stringify([isBox ? node.checked : node.value, isCaret, node.validity.badInput]);
  }
  if (node instanceof HTMLSelectElement) return String(node.selectedIndex);
  if (!node || node === document.body || !(node instanceof HTMLElement)) return '';
  return node.isContentEditable ? `${getSelection()?.isCollapsed} ${node.innerHTML}` : '';
}

/** Whether the keys went into the field, and their text now shows somewhere else. */
function isHandedOn(node: Element, events: Event[]): boolean {
  const typed = events.flatMap((event) =>
    event instanceof KeyboardEvent && event.type === 'keydown' && event.key.length === 1
      ? [event.key]
      : [],
  );
  const shown = (node.parentElement?.parentElement ?? document.body).innerText;
  return typed.length > 0 && shown.includes(typed.join('').trim());
}

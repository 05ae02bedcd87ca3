// Sees whether keys changed anything, and whether they stayed in their field.
import { centreOf } from '../../core/language/element/geometry.ts';
import { EVERY_CHANGE, focusedNode, frameOf, isShown } from './dom.ts';
import { drawsElsewhere } from './widgets/face.ts';
import { coverAt } from './reach.ts';
import { nodeOf, refOf } from './refs.ts';
import { inputKindOf } from './roles.ts';
import { isPortal } from './snapshot.ts';

const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'paste', 'input', 'keyup'];

export type TextReceipt = 'taken' | 'untaken' | 'strayed';

let watch: { isTaken: () => boolean; hasStrayed: () => boolean; stop: () => void } | undefined;

/** Where an iframe has the focus, it only gives that iframe's ref. */
export function expectText(field?: string): string | undefined {
  watch?.stop();
  const named = field === undefined ? undefined : nodeOf(field);
  const node = named && isOpenField(named) ? named : focusedNode();
  if (node && isPortal(node)) return refOf(node);
  const first = stateOf(node);
  const events: Event[] = [];
  let [hasChanged, hasReacted, hasMutated] = [false, false, false];
  let [hasStrayed, isHandedOver] = [false, false];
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
    const isAway = focusedNode() !== node;
    // A field may hand the focus on in its own handler of a key, and so does Tab.
    const isKeyOfAnother = event.type === 'beforeinput' && isAway && !isHandedOver;
    if (isKeyOfAnother && node && isOpenField(node)) hasStrayed = true;
    if (event instanceof KeyboardEvent && event.key === 'Tab') isHandedOver = true;
    events.push(event);
    // By then the page has had its chance to put the old value back.
    if (event.type === 'keyup') look();
  };
  for (const type of KEY_EVENTS)
    addEventListener(type, listener, { capture: true, passive: true, signal: listening.signal });
  const onLeaving = (): void => void (isHandedOver ||= events.some((one) => one.eventPhase));
  node?.addEventListener('blur', onLeaving, listening);
  // An EditContext gets the text in place of an `input` event.
  const editContext = node && (Reflect.get(node, 'editContext') as EventTarget | null | undefined);
  editContext?.addEventListener('textupdate', () => (hasChanged = true), listening);

  watch = {
    hasStrayed: () => hasStrayed,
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
export function textReceipt(): TextReceipt {
  const receipt = watch?.hasStrayed()
    ? 'strayed'
    : (watch?.isTaken() ?? true)
      ? 'taken'
      : 'untaken';
  if (receipt !== 'untaken') watch?.stop();
  return receipt;
}

/** One that is full, read-only or covered has a reason to let another have its keys. */
function isOpenField(node: Element): boolean {
  if (!(node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement)) return false;
  const isFull = node.maxLength >= 0 && node.value.length >= node.maxLength;
  const isWritable = /^(text|lines)$/.test(inputKindOf(node) ?? '') && !node.readOnly && !isFull;
  return (
    isWritable && isShown(node) && !drawsElsewhere(node) && !coverAt(node, centreOf(frameOf(node)))
  );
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

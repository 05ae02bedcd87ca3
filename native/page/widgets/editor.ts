// A code editor indents and closes what is typed, but takes a paste as it is. These events carry
// their own data, so the clipboard stays as it was.
import { isEditor } from './face.ts';
import { nodeOf } from '../refs.ts';

export function isEditorAt(ref: string): boolean {
  const node = nodeOf(ref);
  return node !== undefined && isEditor(node);
}

function send(node: Element, type: 'copy' | 'paste', text?: string): ClipboardEvent {
  const clipboardData = new DataTransfer();
  if (text !== undefined) clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent(type, {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  // Firefox gives the event other data than it was made with.
  if (event.clipboardData !== clipboardData)
    Object.defineProperty(event, 'clipboardData', { value: clipboardData });
  node.dispatchEvent(event);
  return event;
}

/** False if the editor leaves pasting to the browser. */
export function pasteInto(ref: string, text: string): boolean {
  const node = nodeOf(ref);
  return node !== undefined && send(node, 'paste', text).defaultPrevented;
}

/** What the editor would copy. Undefined once it has left the page, or if it does not tell. */
export function selectedIn(ref: string): string | undefined {
  const node = nodeOf(ref);
  if (!node) return undefined;
  const { defaultPrevented, clipboardData } = send(node, 'copy');
  if (defaultPrevented) return clipboardData?.getData('text/plain');
  return node instanceof HTMLTextAreaElement
    ? node.value.slice(node.selectionStart, node.selectionEnd)
    : undefined;
}

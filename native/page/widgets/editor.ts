// A code editor indents and closes what is typed, but takes a paste as it is. These events carry
// their own data, so the clipboard stays as it was.
import { collapseSpace } from '../../../core/language/element/element.ts';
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
  // Firefox gives the event other data than it was made with, and the page another view of it.
  if (event.clipboardData !== clipboardData)
    for (const view of [event, (Reflect.get(event, 'wrappedJSObject') as object | undefined) ?? {}])
      Object.defineProperty(view, 'clipboardData', { value: clipboardData });
  node.dispatchEvent(event);
  return event;
}

/** False if the editor leaves pasting to the browser. */
export function pasteInto(ref: string, text: string): boolean {
  const node = nodeOf(ref);
  return node !== undefined && send(node, 'paste', text).defaultPrevented;
}

/** What the editor would copy, unless it leaves that to the browser's own selection. */
export function selectedIn(ref: string): string | undefined {
  const node = nodeOf(ref);
  if (!node) return undefined;
  const { defaultPrevented, clipboardData } = send(node, 'copy');
  if (defaultPrevented) return clipboardData?.getData('text/plain') ?? '';
  if (node instanceof HTMLTextAreaElement)
    return node.value.slice(node.selectionStart, node.selectionEnd);
  return (Reflect.get(node, 'editContext') as { text: string } | null | undefined)?.text;
}

/** Whether the editor, with all of it selected, would copy this text. One that has left the page took it. */
export function holdsText(ref: string, wanted: string): boolean {
  const [node, held] = [nodeOf(ref), selectedIn(ref)];
  if (held !== undefined) return isSameText(held, wanted);
  // The browser has its own ways to draw spaces and line breaks.
  return !node || collapseSpace((node as HTMLElement).innerText) === collapseSpace(wanted);
}

function isSameText(held: string, wanted: string): boolean {
  const [a, b] = [held, wanted].map((text) => text.replace(/\r\n?/g, '\n'));
  // With nothing to select, an editor copies its empty line.
  return a === b || (b === '' && a === '\n');
}

// A code editor's text, where all of it can be read without touching its selection.
import { facesOf } from '../widgets/face.ts';

/** A hidden field is given the text one page at a time, and a long line only in part. */
const PAGE_LINES = 10;
/** An editor draws about a screen beyond the lines in view. */
const DRAWN_LINES = 40;

const squashed = (text: string): string => text.replace(/\s/g, '');

export function wholeTextOf(editor: Element): string | undefined {
  if (editor instanceof HTMLElement && editor.isContentEditable) return drawnText(editor);
  // Only a field that says so is there to be read. Others hold the last few keys.
  if (!(editor instanceof HTMLTextAreaElement) || editor.ariaMultiLine !== 'true') return undefined;
  const lines = editor.value.split(/\r?\n/);
  const drawn = squashed(facesOf(editor).at(-1)?.textContent ?? '');
  const isDrawn = lines.every((line) => drawn.includes(squashed(line)));
  return lines.length < PAGE_LINES && isDrawn ? lines.join('\n') : undefined;
}

function drawnText(editor: HTMLElement): string | undefined {
  const lines = [...editor.children];
  const isPlain = lines.every((line) => getComputedStyle(line).display === 'block');
  if (!isPlain || lines.length === 0) return editor.innerText;
  // Such a part stands for lines that are folded or not drawn, or is a hint.
  const isEmpty = editor
    .querySelector('[contenteditable=false]')
    ?.matches('[aria-hidden=true], [aria-label]');
  const others = [...editor.querySelectorAll('[contenteditable=false]')].filter(
    (part) => part.localName !== 'img',
  );
  if (
    lines.length === 1 &&
    isEmpty &&
    squashed(editor.textContent) === squashed(others[0]?.textContent ?? '')
  )
    return '';
  if (lines.length > DRAWN_LINES || others.length > 0) return undefined;
  return lines.map((line) => line.textContent).join('\n');
}

// What a canvas may show: what the page drew or was sent, and the keys that no field shows.
import { focusedNode } from './dom.ts';
import { drawsElsewhere } from './widgets/face.ts';
import { ASK, TELL } from './work-channel.ts';

const KEPT_KEYS = 10_000;
/** A terminal's colours and line breaks, raw or escaped for JSON. */
// eslint-disable-next-line no-control-regex
const COLOUR = /(\x1b|\\u001b)\[[\d;?]*[a-z]/gi;
const BREAKS = /(?:[\r\n]|\\[rn])+/;

let typed = '';
let lastKey = '';

function noteTyped(text: string): void {
  if (drawsElsewhere(focusedNode())) typed = (typed + text).slice(-KEPT_KEYS);
}

const EARLY = { capture: true, passive: true };
addEventListener(
  'keydown',
  ({ key, ctrlKey, metaKey }) => {
    lastKey = key.length === 1 && !ctrlKey && !metaKey ? key : '';
    noteTyped(key === 'Enter' || key === 'Tab' ? '\n' : lastKey);
  },
  EARLY,
);
addEventListener('beforeinput', ({ data }) => data !== lastKey && noteTyped(data ?? ''), EARLY);
addEventListener('paste', (event) => noteTyped(event.clipboardData?.getData('text') ?? ''), EARLY);

export function linesOn(canvas: Element): string[] {
  let drawn = '';
  const hear = (event: Event): void => void (drawn = (event as CustomEvent<string>).detail);
  canvas.addEventListener(TELL, hear);
  canvas.dispatchEvent(new Event(ASK));
  canvas.removeEventListener(TELL, hear);
  return [...new Set(`${drawn}${typed}`.replace(COLOUR, '').split(BREAKS))].filter(Boolean);
}

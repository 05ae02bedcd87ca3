// The text that a canvas may show, so that one with a secret can be blacked out.
/* eslint-disable @typescript-eslint/unbound-method */
import { ASK, TELL } from '../work-channel.ts';
import { getterOf, wrap, wrapGetter } from './wrap.ts';

/** Several screens of a terminal. */
const KEPT_LENGTH = 64_000;
/** With this many different characters drawn singly out of sight, the page spells text from a sheet. */
const GLYPHS_OF_A_SHEET = 6;

/** The latest text, as whole strings and as a stream of pieces. */
interface Log {
  strings: Record<string, true>;
  length: number;
  stream: string;
}

const { apply } = Reflect;
const { stringify } = JSON;
const { create } = Object;
const { slice } = String.prototype;
const { decode } = TextDecoder.prototype;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const [Message, Bytes, Canvas] = [CustomEvent, ArrayBuffer, HTMLCanvasElement];
const isConnected = getterOf(Node.prototype, 'isConnected');
const decoder = new TextDecoder();
const table = (): Record<string, true> => create(null) as Record<string, true>;
const newLog = (): Log => ({ strings: table(), length: 0, stream: '' });

const logs = new WeakMap<object, Log>();
const [logOf, keepLog] = [logs.get.bind(logs), logs.set.bind(logs)];
/** What is drawn out of sight may be copied to any canvas. */
const unseen = newLog();
/** A terminal copies glyphs from its sheet, so it may show whatever has come to the page. */
const arrived = newLog();
const glyphs = table();
let glyphCount = 0;

function addPiece(log: Log, piece: string): void {
  log.stream += piece;
  if (log.stream.length > KEPT_LENGTH * 2) log.stream = apply(slice, log.stream, [-KEPT_LENGTH]);
}

function addString(log: Log, text: string): void {
  // The line break also keeps a number from being sorted first.
  const key = `\n${text}`;
  if (!log.strings[key]) log.length += key.length;
  delete log.strings[key];
  log.strings[key] = true;
  if (log.length <= KEPT_LENGTH * 2) return;
  for (const oldest in log.strings) {
    if (log.length <= KEPT_LENGTH || oldest === key) break;
    log.length -= oldest.length;
    delete log.strings[oldest];
  }
}

function textOf({ stream, strings }: Log): string {
  for (const key in strings) stream += key;
  return `${stream}\n`;
}

/** Takes a message or a body as the page reads it. */
export function noteArrival(data: unknown): void {
  if (typeof data === 'string') return addPiece(arrived, data);
  if (data instanceof Bytes && data.byteLength <= KEPT_LENGTH)
    addPiece(arrived, apply(decode, decoder, [data]));
}

/** Writing data out again is costly, so that waits until the page has a sheet. */
export function noteParsed(data: unknown): void {
  if (glyphCount >= GLYPHS_OF_A_SHEET) noteArrival(stringify(data));
}

function watch(canvas: object): Log {
  const known = logOf(canvas);
  if (known) return known;
  const log = newLog();
  keepLog(canvas, log);
  const tell = (): void => {
    const spelled = glyphCount >= GLYPHS_OF_A_SHEET ? textOf(arrived) : '';
    const detail = textOf(log) + textOf(unseen) + spelled;
    apply(dispatch, canvas, [new Message(TELL, { detail })]);
  };
  apply(listen, canvas, [ASK, tell]);
  return log;
}

function noteText(canvas: object, text: string): void {
  const isSeen = canvas instanceof Canvas && apply(isConnected, canvas, []) === true;
  const log = isSeen ? watch(canvas) : unseen;
  if (text.length > 1) return addString(log, text);
  addPiece(log, text);
  if (isSeen || glyphs[text]) return;
  glyphs[text] = true;
  glyphCount++;
}

wrap(Canvas.prototype, 'getContext', (call, self) => {
  const context = call();
  watch(self as object);
  return context;
});
for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
  const canvasOf = getterOf(prototype, 'canvas');
  for (const name of ['fillText', 'strokeText'])
    wrap(prototype, name, (call, self, args) => {
      call();
      noteText(apply(canvasOf, self, []) as object, `${args[0] as string}`);
    });
}

let lastMessage: unknown;
wrapGetter(MessageEvent.prototype, 'data', (call, self) => {
  const data = call();
  if (self !== lastMessage) noteArrival(data);
  lastMessage = self;
  return data;
});
wrap(TextDecoder.prototype, 'decode', (call) => {
  const text = call();
  noteArrival(text);
  return text;
});

// What the page's scripts wait for: timers, frames and answers.
/* eslint-disable @typescript-eslint/unbound-method */
import { noteArrival, noteParsed } from './canvas-watch.ts';
import { ASK, DEBOUNCE_MS, LONGEST_PAUSE_MS, TELL } from '../work-channel.ts';
import { type Callable, getterOf, wrap, wrapClass } from './wrap.ts';

/** A timer that has set itself again this often, or for longer than a pause, is a clock or a poll. */
const MOST_ROUNDS = 3;
const KIND_LENGTH = 120;
/** A timer that is set this soon after a key or a failure was set off by it. */
const CAUSE_MS = 100;
/** A page that saves as one types may wait this long for the next key. */
const LONGEST_DEBOUNCE_MS = 3000;
/** A script that draws for more frames in a row is a loop. */
const MOST_FRAMES = 30;
/** A timer this short may be what moves an element. */
const TICK_MS = 50;

interface Timer {
  delay: number;
  /** How many inputs had come when it was set. */
  input: number;
  /** The number of timers that led to it, and their delays, with its own. */
  count: number;
  total: number;
  isDebounce: boolean;
  /** The address that it will ask for again, after ever longer pauses. */
  retries: string | null;
}

/** A run of server errors from one address. */
interface Failures {
  address: string;
  at: number;
  /** The time between the last two, or 0 after the first. */
  gap: number;
}

const { apply } = Reflect;
const { stringify } = JSON;
const { create } = Object;
const { toString } = Function.prototype;
const { slice } = String.prototype;
const { then } = Promise.prototype;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const [Address, Message, Sent] = [URL, CustomEvent, Request];
const now = performance.now.bind(performance);
const fetchStatus = getterOf(Response.prototype, 'status');
const xhrStatus = getterOf(XMLHttpRequest.prototype, 'status');
const xhrBody = getterOf(XMLHttpRequest.prototype, 'response');
const kindOf = (callback: unknown): string =>
  apply(slice, apply(toString, callback, []), [0, KIND_LENGTH]);
const table = <Value>(): Record<string, Value> => create(null) as Record<string, Value>;

const timers = table<Timer>();
const requests = table<string>();
const bodies = table<string>();
/** The timers that have fired since the last input, by their code and delay. */
let fired = table<Timer>();
let firing: Timer | undefined;
const frames = table<true>();
/** The short timers and intervals by their ids, and the frames by theirs after an `f`. */
const ticks = table<true>();
/** By their code: for how many frames in a row such callbacks have run, and when last. */
const drawings = table<{ count: number; at: number; frame?: unknown }>();
const failures = table<Failures>();
let lastFailure: Failures | undefined;
let typedAt = -Infinity;
let inputs = 0;
let serial = 0;

function addressOf(given: unknown): string {
  try {
    return given instanceof Sent ? given.url : new Address(given as string, document.baseURI).href;
  } catch {
    return '';
  }
}

/** Lists the address until the function that it gives is called. */
function list(entries: Record<string, string>, address: string): () => void {
  const key = ++serial;
  entries[key] = address;
  return () => void delete entries[key];
}

/** The page gets a promise that follows the first, so a rejection that it ignores is still reported. */
function until(promise: unknown, end: (value?: unknown) => void): unknown {
  return apply(then, promise, [
    (value: unknown) => (end(value), value),
    (error: unknown) => {
      end();
      throw error;
    },
  ]);
}

function noteAnswer(address: string, status: unknown): void {
  const earlier = failures[address];
  if ((status as number) >= 500)
    failures[address] = lastFailure = { address, at: now(), gap: earlier ? now() - earlier.at : 0 };
  else delete failures[address];
}

function retriedAfter(delay: number): string | null {
  const { address = null, at = -Infinity, gap = 0 } = lastFailure ?? {};
  return now() - at < CAUSE_MS && delay > gap && delay < gap * 4 ? address : null;
}

wrap(window, 'setTimeout', (call, _self, args) => {
  const callback = args[0];
  if (typeof callback !== 'function') return call();
  const delay = +(args[1] as number) || 0;
  const kind = `${delay} ${kindOf(callback)}`;
  // Timers with no delay only hand work on.
  const earlier = fired[kind] ?? (firing?.delay ? firing : undefined);
  const timer: Timer = {
    delay,
    input: inputs,
    count: (earlier?.count ?? 0) + 1,
    total: (earlier?.total ?? 0) + delay,
    isDebounce: now() - typedAt < CAUSE_MS && delay <= LONGEST_DEBOUNCE_MS,
    retries: retriedAfter(delay),
  };
  args[0] = function (this: unknown, ...given: unknown[]): unknown {
    delete timers[id];
    delete ticks[id];
    fired[kind] = firing = timer;
    try {
      return apply(callback as Callable, this, given);
    } finally {
      firing = undefined;
    }
  };
  const id = call() as number;
  const repeats = timer.count > MOST_ROUNDS || (timer.count > 1 && timer.total > LONGEST_PAUSE_MS);
  if (!repeats || timer.retries) timers[id] = timer;
  if (delay <= TICK_MS) ticks[id] = true;
  return id;
});
wrap(window, 'setInterval', (call, _self, args) => {
  const id = call() as number;
  if ((+(args[1] as number) || 0) <= TICK_MS) ticks[id] = true;
  return id;
});
for (const name of ['clearTimeout', 'clearInterval'])
  wrap(window, name, (call, _self, args) => {
    delete timers[+(args[0] as number)];
    delete ticks[+(args[0] as number)];
    return call();
  });

// What these ask for comes with the next frame, or about then.
const askFrame = requestAnimationFrame.bind(window);
const awaitFrame = (call: () => unknown): unknown => {
  if (!ticks.f) askFrame(() => delete ticks.f);
  ticks.f = true;
  return call();
};
for (const { prototype } of [ResizeObserver, IntersectionObserver])
  wrap(prototype, 'observe', awaitFrame);
for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, awaitFrame);

// A library may take several frames to bring a message in, with nothing to see in the first.
wrap(window, 'requestAnimationFrame', (call, _self, args) => {
  const callback = args[0];
  if (typeof callback !== 'function') return call();
  const drawing = (drawings[kindOf(callback)] ??= { count: 0, at: 0 });
  if (now() - drawing.at > CAUSE_MS) drawing.count = 0;
  args[0] = function (this: unknown, ...given: unknown[]): unknown {
    delete frames[id];
    delete ticks[`f${id}`];
    if (given[0] !== drawing.frame) drawing.count++;
    drawing.frame = given[0];
    drawing.at = now();
    return apply(callback as Callable, this, given);
  };
  const id = call() as number;
  if (drawing.count < MOST_FRAMES) frames[id] = true;
  ticks[`f${id}`] = true;
  return id;
});
wrap(window, 'cancelAnimationFrame', (call, _self, args) => {
  delete frames[+(args[0] as number)];
  delete ticks[`f${+(args[0] as number)}`];
  return call();
});

wrap(window, 'fetch', (call, _self, args) => {
  const [answer, address] = [call(), addressOf(args[0])];
  const end = list(requests, address);
  return until(answer, (response) => {
    end();
    if (response) noteAnswer(address, apply(fetchStatus, response, []));
  });
});
for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'])
  wrap(Response.prototype, name, (call, self) => {
    const end = list(bodies, (self as Response).url);
    return until(call(), (body) => (end(), (name === 'json' ? noteParsed : noteArrival)(body)));
  });

const opened = new WeakMap<object, string>();
const [addressFor, keepAddress] = [opened.get.bind(opened), opened.set.bind(opened)];
function noteState(request: XMLHttpRequest): void {
  if (request.readyState === 4)
    (request.responseType === 'json' ? noteParsed : noteArrival)(apply(xhrBody, request, []));
  if (request.readyState === 2)
    noteAnswer(addressFor(request) ?? '', apply(xhrStatus, request, []));
}
wrap(XMLHttpRequest.prototype, 'open', (call, self, args) => {
  const result = call();
  if (addressFor(self as object) === undefined)
    apply(listen, self, ['readystatechange', () => noteState(self as XMLHttpRequest)]);
  keepAddress(self as object, addressOf(args[1]));
  return result;
});
wrap(XMLHttpRequest.prototype, 'send', (call, self) => {
  const result = call();
  const request = self as XMLHttpRequest;
  if (request.readyState === 4) return result;
  const address = addressFor(request) ?? '';
  apply(listen, request, ['loadend', list(requests, address), { once: true }]);
  return result;
});

// The browser reports a socket only once it has reached the server.
wrapClass<WebSocket>('WebSocket', (socket) => {
  const end = list(requests, socket.url);
  apply(listen, socket, ['open', end]);
  apply(listen, socket, ['close', end]);
});

for (const type of ['pointerdown', 'pointerover', 'keydown', 'input', 'wheel']) {
  const note = (event: Event): void => {
    inputs++;
    if (type !== 'pointerover')
      typedAt = type === 'input' && (event as InputEvent).inputType ? now() : -Infinity;
    fired = table();
  };
  addEventListener(type, note, { capture: true, passive: true });
}

function jsonList(entries: Record<string, string>): string {
  let items = '';
  for (const key in entries) items += `${items && ','}${stringify(entries[key])}`;
  return `[${items}]`;
}

function shortestDelay(leastInput: number): number | null {
  let shortest: number | null = null;
  for (const id in timers) {
    const { delay: written, input, isDebounce } = timers[id] as Timer;
    const delay = isDebounce && written > DEBOUNCE_MS ? DEBOUNCE_MS : written;
    if (input >= leastInput && (shortest === null || delay < shortest)) shortest = delay;
  }
  return shortest;
}

const channel = visualViewport;
channel?.addEventListener(ASK, () => {
  const lists = `"requests":${jsonList(requests)},"bodies":${jsonList(bodies)}`;
  const delays = `"timer":${shortestDelay(0)},"timerSinceInput":${shortestDelay(1)}`;
  let retried: string | null = null;
  let isDrawing = false;
  let isTicking = false;
  for (const id in ticks) isTicking ||= ticks[id] === true;
  for (const id in timers) retried ??= (timers[id] as Timer).retries;
  for (const id in frames) isDrawing ||= frames[id] === true;
  const rest = `"retried":${stringify(retried)},"isDrawing":${isDrawing},"hadInput":${inputs > 0}`;
  const detail = `{${lists},${delays},${rest},"isTicking":${isTicking}}`;
  apply(dispatch, channel, [new Message(TELL, { detail })]);
});

// The only code in the page's own world: no other world sees its timers and promises. It runs before
// the page's scripts, adds no name, and later calls no built-in that they could have replaced.
/* eslint-disable @typescript-eslint/unbound-method */
import { ASK, LONGEST_PAUSE_MS, TELL } from './work-channel.ts';

/** A timer that has set itself again this often, or for longer than a pause, is a clock or a poll. */
const MOST_ROUNDS = 3;
const KIND_LENGTH = 120;

interface Timer {
  delay: number;
  /** How many inputs had come when it was set. */
  input: number;
  /** The number of timers that led to it, and their delays, with its own. */
  count: number;
  total: number;
}

type Callable = (...args: unknown[]) => unknown;

const { apply } = Reflect;
const { stringify } = JSON;
const { create } = Object;
const { toString } = Function.prototype;
const { slice } = String.prototype;
const { then } = Promise.prototype;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const [Address, Message, Sent] = [URL, CustomEvent, Request];
const table = <Value>(): Record<string, Value> => create(null) as Record<string, Value>;

const timers = table<Timer>();
const requests = table<string>();
const bodies = table<string>();
/** The timers that have fired since the last input, by their code and delay. */
let fired = table<Timer>();
let firing: Timer | undefined;
let inputs = 0;
let serial = 0;

function wrap(
  owner: object,
  name: string,
  around: (call: () => unknown, self: unknown, args: unknown[]) => unknown,
): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const wrapped = new Proxy(original as Callable, {
    apply: (target, self, args: unknown[]) => around(() => apply(target, self, args), self, args),
  });
  Reflect.set(owner, name, wrapped);
}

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
function until(promise: unknown, end: () => void): unknown {
  return apply(then, promise, [
    (value: unknown) => (end(), value),
    (error: unknown) => {
      end();
      throw error;
    },
  ]);
}

wrap(window, 'setTimeout', (call, _self, args) => {
  const callback = args[0];
  if (typeof callback !== 'function') return call();
  const delay = +(args[1] as number) || 0;
  const kind = `${delay} ${apply(slice, apply(toString, callback, []), [0, KIND_LENGTH])}`;
  // Timers with no delay only hand work on.
  const earlier = fired[kind] ?? (firing?.delay ? firing : undefined);
  const timer: Timer = {
    delay,
    input: inputs,
    count: (earlier?.count ?? 0) + 1,
    total: (earlier?.total ?? 0) + delay,
  };
  args[0] = function (this: unknown, ...given: unknown[]): unknown {
    delete timers[id];
    fired[kind] = firing = timer;
    try {
      return apply(callback as Callable, this, given);
    } finally {
      firing = undefined;
    }
  };
  const id = call() as number;
  const repeats = timer.count > MOST_ROUNDS || (timer.count > 1 && timer.total > LONGEST_PAUSE_MS);
  if (!repeats) timers[id] = timer;
  return id;
});
for (const name of ['clearTimeout', 'clearInterval'])
  wrap(window, name, (call, _self, args) => (delete timers[+(args[0] as number)], call()));

wrap(window, 'fetch', (call, _self, args) => until(call(), list(requests, addressOf(args[0]))));
for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'])
  wrap(Response.prototype, name, (call, self) =>
    until(call(), list(bodies, (self as Response).url)),
  );

const opened = new WeakMap<object, string>();
const [addressFor, keepAddress] = [opened.get.bind(opened), opened.set.bind(opened)];
wrap(XMLHttpRequest.prototype, 'open', (call, self, args) => {
  const result = call();
  keepAddress(self as object, addressOf(args[1]));
  return result;
});
wrap(XMLHttpRequest.prototype, 'send', (call, self) => {
  const result = call();
  const request = self as XMLHttpRequest;
  if (request.readyState !== 4)
    apply(listen, request, ['loadend', list(requests, addressFor(request) ?? ''), { once: true }]);
  return result;
});

for (const type of ['pointerdown', 'pointerover', 'keydown', 'input', 'wheel']) {
  const note = (): void => {
    inputs++;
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
    const { delay, input } = timers[id] as Timer;
    if (input >= leastInput && (shortest === null || delay < shortest)) shortest = delay;
  }
  return shortest;
}

const channel = visualViewport;
channel?.addEventListener(ASK, () => {
  const lists = `"requests":${jsonList(requests)},"bodies":${jsonList(bodies)}`;
  const delays = `"timer":${shortestDelay(0)},"timerSinceInput":${shortestDelay(1)}`;
  const detail = `{${lists},${delays},"hadInput":${inputs > 0}}`;
  apply(dispatch, channel, [new Message(TELL, { detail })]);
});

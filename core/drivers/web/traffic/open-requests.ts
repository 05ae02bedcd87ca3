// Which requests the app is waiting for, as opposed to those that it keeps open or repeats by itself.
import type { Frame, Page, Request, Response } from 'playwright';
import { LONGEST_PAUSE_MS } from '../../../../native/page/work-channel.ts';
import type { Activity } from '../../../language/steps/app.ts';
import { needsAnswer } from '../../patience.ts';
import type { PageGroup } from '../page-group.ts';
import { bodyOf } from './request-body.ts';

const AWAITED_TYPES = ['document', 'script', 'stylesheet', 'xhr', 'fetch', 'ping'];
const STREAM_TYPE = /event-stream|ndjson|json-seq|stream\+json|x-mixed-replace|grpc/i;
/** How Socket.IO, SockJS, CometD, CouchDB and Firestore address their long polls. */
const LONG_POLL =
  /[?&]transport=polling\b|\/\d+\/\w+\/xhr(_streaming)?(\?|$)|long-?poll|\/cometd\/connect\b|\/channel\?.*\bTYPE=xmlhttp/i;
const LISTENING =
  /\b(events?|subscri\w+|listen|receive|sync|updates|changes|notifications|connect|wait|watch|stream)\b/i;
/** The end of a sign-in's address, and the field in its body. */
const SIGN_IN = /[/?=](log.?[io]n|sign.?in|o?auth(enticate)?|sessions?|token)\/?(\?|$)/i;
const PASSWORD = /passw(or)?d\W{0,3}[:=]/i;
/** The server had the request, unlike one that is blocked or whose host is out of reach. */
const BROKEN = /EMPTY_RESPONSE|(CONNECTION|NET)_(RESET|CLOSED|INTERRUPT)/;
/** A request that follows its cause this closely was set off by it. */
export const CAUSE_MS = 150;
/** One that follows the end of its like this closely goes on with the same work. */
const CHAIN_MS = 50;
const REPEATS_OF_A_POLL = 3;

interface Sent {
  name: string;
  /** The first, and the last after redirects. */
  urls: [string, string];
  kind: Kind;
  frame: Frame | undefined;
  isRead: boolean;
  /** The last action asked for this write, so the app has not responded before it is answered. */
  isOrdered: boolean;
  isFetch: boolean;
  isAnswered: boolean;
  counts: boolean;
}

/** The requests that differ only in figures, such as a cursor. */
interface Kind {
  open: number;
  /** When the first of them since the last input was sent. */
  since: number;
  endedAt: number;
  wasAnswered: boolean;
  /** They go back to a page's load, and to no input. */
  isFromLoad: boolean;
  /** They outlasted a timeout. */
  isLongPoll: boolean;
}

export interface Wait {
  /** The seconds after which a request is taken for a long poll. */
  patience: number;
  /** The seconds for which a read that only a page's load set off is waited for. */
  loadPatience: number;
  /** The addresses whose bodies the page is reading. An unread body never finishes. */
  bodies: string[];
}

export class OpenRequests {
  /** Grows whenever a request that counts starts or ends. */
  changes = 0;
  readonly #open = new Map<Request, Sent>();
  readonly #kinds = new Map<string, Kind>();
  /** How often each very same request has been sent with nothing new in between. */
  readonly #repeats = new Map<string, number>();
  readonly #polls = new Set<string>();
  /** The frames that have the answer for a new document, and have not shown it yet. */
  readonly #arriving = new WeakMap<Frame, Request>();
  readonly #workers = new Set<string>();
  #inputAt = -Infinity;
  #writtenAt = -Infinity;
  /** Set once a write of the last input has been answered. */
  #wrote: { isSignIn: boolean } | undefined;
  /** A write of the last action whose connection broke, and that was not sent again. */
  #cutOff: Sent | undefined;
  #isAfterLoad = true;

  constructor(context: PageGroup) {
    context.on('request', (request) => this.#start(request));
    context.on('response', (response) => this.#answer(response));
    context.on('requestfinished', (request) => this.#end(request));
    context.on('requestfailed', (request) => this.#end(request));
    context.on('page', (page) => this.#watch(page));
  }

  /** Called as input starts, and again as it ends. A `load` goes to another page. */
  noteInput(kind: 'action' | 'load' | 'end'): void {
    this.#inputAt = performance.now();
    this.#repeats.clear();
    if (kind === 'end') return;
    this.#isAfterLoad = kind === 'load';
    this.#wrote = this.#cutOff = undefined;
    for (const sent of this.#open.values()) sent.isOrdered = false;
  }

  /** The page that asks for a shared worker's script never hears its answer. */
  noteWorker(url: string): void {
    this.#workers.add(url);
    for (const [request, { urls }] of this.#open) if (urls[0] === url) this.#end(request);
  }

  isWorker(url: string): boolean {
    return this.#workers.has(url);
  }

  /** Whether a request for the address has no answer yet. */
  isAwaited(url: string): boolean {
    return this.#to(url).some(({ isAnswered }) => !isAnswered);
  }

  /** Whether the app waits for an answer from that address, as it does not for a poll or a stream. */
  holdsUp(url: string): boolean {
    return this.#to(url).some(({ counts }) => counts) || (/^https?:/.test(url) && !this.knows(url));
  }

  get isNavigating(): boolean {
    return this.#open.keys().some((request) => request.isNavigationRequest());
  }

  knows(url: string): boolean {
    return this.#to(url).length > 0 || LONG_POLL.test(url);
  }

  activity({ patience, loadPatience, bodies }: Wait): Activity {
    const activity: Activity = { open: [], overdue: [], cutOff: this.#cutOff?.name };
    for (const sent of this.#open.values()) {
      const { name, kind, urls, counts, isFetch, isAnswered, isRead } = sent;
      if (sent.isOrdered && !isAnswered) activity.unanswered ??= name;
      if (!counts || (isFetch && isAnswered && !bodies.includes(urls[1]))) continue;
      const seconds = (performance.now() - kind.since) / 1000;
      if (seconds >= patience) {
        [sent.counts, kind.isLongPoll] = [false, true];
        activity.overdue.push(name);
      } else if (!isRead || !kind.isFromLoad || seconds < loadPatience) activity.open.push(name);
    }
    return activity;
  }

  #to(address: string): Sent[] {
    const url = address.replace(/#.*/s, '');
    return [...this.#open.values()].filter(({ urls }) => urls.includes(url));
  }

  #start(request: Request): void {
    const [method, url, type] = [request.method(), request.url(), request.resourceType()];
    if (!/^https?:/.test(url) || !AWAITED_TYPES.includes(type) || this.#workers.has(url)) return;
    const now = performance.now();
    const whole = `${method} ${url} ${bodyOf(request)?.slice(0, 2000) ?? ''}`;
    const key = whole.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '#' : word));
    const kind = this.#kinds.get(key) ?? newKind();
    this.#kinds.set(key, kind);
    const isRead = method === 'GET' || method === 'HEAD';
    const isData = type === 'xhr' || type === 'fetch' || type === 'ping';
    const isAside =
      request.serviceWorker() !== null ||
      (isData && (LONG_POLL.test(url) || STREAM_TYPE.test(request.headers().accept ?? ''))) ||
      // No app polls by deleting, however slowly its batch goes out.
      (isData &&
        method !== 'DELETE' &&
        (this.#isLongPoll(kind, isRead) || this.#isPoll(whole, kind, isRead)));
    const goesOn = kind.open > 0 || now - kind.endedAt < CHAIN_MS;
    kind.isFromLoad = type !== 'document' && (this.#isAfterLoad || (goesOn && kind.isFromLoad));
    if (kind.since < this.#inputAt || now - kind.endedAt > LONGEST_PAUSE_MS)
      kind.since = goesOn && kind.isFromLoad ? kind.since : now;
    // A long poll may be a POST too. An action starts one only after another write, such as a sign-in.
    const mayListen = this.#wrote !== undefined && (this.#wrote.isSignIn || LISTENING.test(url));
    const isFirst = !mayListen && kind.open === 0 && !kind.isFromLoad;
    const isOrdered =
      !isAside &&
      type !== 'ping' &&
      !this.#isAfterLoad &&
      needsAnswer(`${method} ${url}`) &&
      (isFirst || method !== 'POST');
    kind.open++;
    if (this.#cutOff?.kind === kind) this.#cutOff = undefined;

    let first = request;
    for (let from; (from = first.redirectedFrom());) first = from;
    this.#open.set(request, {
      name: `${method} ${url}`,
      urls: [first.url(), url],
      kind,
      frame: frameOf(request),
      isRead,
      isOrdered,
      isFetch: type === 'fetch',
      isAnswered: false,
      counts: !isAside,
    });
    if (!isAside) this.changes++;
  }

  #isLongPoll(kind: Kind, isRead: boolean): boolean {
    const now = performance.now();
    // One that was answered and not sent again was only slow.
    if (kind.open === 0 && kind.wasAnswered && now - kind.endedAt > LONGEST_PAUSE_MS)
      kind.isLongPoll = false;
    const isAskedFor =
      !this.#isAfterLoad &&
      now - this.#inputAt < CAUSE_MS &&
      now - kind.endedAt > CAUSE_MS * 2 &&
      (kind.open === 0 || !isRead);
    return kind.isLongPoll && !isAskedFor;
  }

  #isPoll(whole: string, kind: Kind, isRead: boolean): boolean {
    const now = performance.now();
    // A time or a random fraction only defeats the cache.
    const key = whole.replace(/\d{10,}|0\.\d{6,}/g, '');
    const isChained = now - kind.endedAt < CHAIN_MS;
    const isCaused = now - Math.max(this.#inputAt, this.#writtenAt) < CAUSE_MS;
    if (this.#polls.has(key)) return isChained || !isCaused;
    const earlier = this.#repeats.get(key);
    if (earlier === undefined)
      for (const [other, count] of this.#repeats) if (count > 1) this.#repeats.set(other, 1);
    // A retry follows a failure, and a batch sends its writes back to back.
    const isRound = (kind.wasAnswered || kind.open > 0) && (isRead || !(isChained || isCaused));
    const count = isRound ? (earlier ?? 0) + 1 : 1;
    this.#repeats.set(key, count);
    if (count >= REPEATS_OF_A_POLL && now - kind.since > CAUSE_MS) this.#polls.add(key);
    return this.#polls.has(key);
  }

  #answer(response: Response): void {
    const request = response.request();
    const sent = this.#open.get(request);
    if (!sent) return;
    const status = response.status();
    sent.isAnswered = true;
    sent.kind.wasAnswered = status < 400;
    sent.kind.endedAt = performance.now();
    if (sent.counts) this.changes++;
    if (sent.counts && !sent.isRead) {
      this.#writtenAt = performance.now();
      const isSignIn =
        SIGN_IN.test(request.url()) || PASSWORD.test(bodyOf(request)?.slice(0, 2000) ?? '');
      this.#wrote = { isSignIn: isSignIn || this.#wrote?.isSignIn === true };
    }
    if (STREAM_TYPE.test(response.headers()['content-type'] ?? '')) sent.counts = false;
    if (request.isNavigationRequest() && sent.frame && (status < 300 || status >= 400))
      this.#arriving.set(sent.frame, request);
  }

  #end(request: Request): void {
    const sent = this.#open.get(request);
    if (!sent) return;
    this.#open.delete(request);
    sent.kind.open--;
    sent.kind.endedAt = performance.now();
    if (!sent.isAnswered) sent.kind.wasAnswered = false;
    if (sent.isOrdered && !sent.isAnswered && BROKEN.test(request.failure()?.errorText ?? ''))
      this.#cutOff = sent;
    if (sent.counts) this.changes++;
    // A download or a 204 leaves the old document in place.
    if (sent.frame && request.failure() && this.#arriving.get(sent.frame) === request)
      this.#arriving.delete(sent.frame);
  }

  /** The requests of a document that has gone may never be reported as ended. */
  #watch(page: Page): void {
    const drop = (isGone: (frame: Frame) => boolean, kept?: Request): void => {
      for (const [request, { frame }] of this.#open)
        if (frame && isGone(frame) && request !== kept) this.#end(request);
    };
    page.on('framenavigated', (frame) => {
      const own = this.#arriving.get(frame);
      if (!own) return;
      this.#arriving.delete(frame);
      drop((other) => other === frame, own);
      if (frame !== page.mainFrame()) return;
      this.#isAfterLoad = true;
      this.#repeats.clear();
      for (const [key, kind] of this.#kinds)
        if (kind.open === 0 && !kind.isLongPoll) this.#kinds.delete(key);
    });
    page.on('framedetached', (frame) => drop((other) => other === frame));
    page.on('close', () => drop((frame) => frame.page() === page));
  }
}

function newKind(): Kind {
  const [since, endedAt] = [performance.now(), -Infinity];
  return { open: 0, since, endedAt, wasAnswered: false, isFromLoad: false, isLongPoll: false };
}

/** A service worker's request has none, and nor has a popup's first. */
function frameOf(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}

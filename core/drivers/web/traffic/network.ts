import { setTimeout as delay } from 'node:timers/promises';
import type { Request, Response, Route } from 'playwright';
import { explainError } from '../../../base/errors.ts';
import { type Exchange, type Mock, mockFor, UNANSWERED } from '../../../language/steps/requests.ts';
import type { DriverEvent, Opening } from '../../../engine/driver.ts';
import type { PageGroup } from '../page-group.ts';
import { Bodies } from './bodies.ts';
import { bodyOf, withoutBody } from './request-body.ts';
import { PassedOn } from './service-workers.ts';

/** Whose bodies and full headers are read. Scripts, styles and pictures say nothing about a failure. */
const DATA_REQUESTS = ['document', 'xhr', 'fetch', 'ping', 'other'];
const READING_MS = 1000;
const JUDGED_READING_MS = 30_000;
const REFUSAL: Pick<Mock, 'respond'> = {
  respond: {
    status: 500,
    headers: { 'content-type': 'text/plain' },
    body: 'Internal Server Error',
  },
};

/** Null for a request that was meant for a mock, and must not reach the server. Undefined for one that goes there. */
type Answer = Pick<Mock, 'respond'> | null | undefined;

export interface Sent {
  method: string;
  url: string;
  headers: Record<string, string>;
  postData?: string;
}

/** The requests of one context: their log, and the mocks that answer them. */
export class Network {
  readonly #context: PageGroup;
  readonly #log: Exchange[] = [];
  readonly #open = new Map<Request | Exchange, Exchange>();
  readonly #mocked = new WeakSet<Request>();
  /** With whether a step will judge the body. */
  readonly #reading = new Map<Promise<unknown>, boolean>();
  /** Ends the wait for a judged body that is still coming. */
  readonly #arriving = new Map<Exchange, PromiseWithResolvers<void>>();
  readonly #keepsLog: boolean;
  readonly #bodies = new Bodies();
  readonly #emit: (event: DriverEvent) => void;
  readonly #delay: Opening['delay'];
  readonly #refuses: Opening['refuses'];
  #mocks: Mock[] | undefined;
  #onMocks: ((mocks: Mock[]) => Promise<void>) | undefined;

  constructor(
    context: PageGroup,
    keepsLog: boolean,
    emit: (event: DriverEvent) => void,
    { delay: delayOf, refuses, judgesBody }: Pick<Opening, 'delay' | 'refuses' | 'judgesBody'>,
  ) {
    this.#context = context;
    this.#keepsLog = keepsLog;
    this.#emit = emit;
    const [judged, passedOn] = [new WeakSet<Exchange>(), new PassedOn()];
    this.#delay = delayOf;
    this.#refuses = refuses;
    // A response is logged as it arrives, since a stream or an unread body may never finish.
    const answered = (request: Request, response?: Response): void => {
      const exchange = this.#open.get(request);
      if (!exchange || exchange.status !== null) return;
      if (response && passedOn.isSecond(request, response.status(), response.fromServiceWorker()))
        return void this.#open.delete(request);
      exchange.status = response?.status() ?? null;
      exchange.responseHeaders = response?.headers() ?? {};
      exchange.durationMs = millisecondsSince(exchange);
      exchange.mocked = this.#mocked.has(request);
      if (!response) exchange.failure = request.failure()?.errorText;
      if (keepsLog) this.#log.push(exchange);
      if (this.#tolerating(() => judgesBody?.(exchange))) {
        judged.add(exchange);
        this.#awaitBody(exchange);
      }
      const { method, url, status, durationMs } = exchange;
      emit({ type: 'request', method, url, status, durationMs });
    };
    const ended = (request: Request): void => {
      answered(request);
      const exchange = this.#open.get(request);
      this.#open.delete(request);
      if (exchange) this.#arriving.get(exchange)?.resolve();
      if (!keepsLog || !exchange?.status || !DATA_REQUESTS.includes(request.resourceType())) return;
      // A redirect has no body, and a page that was left has lost its own.
      const reading = this.#readDetails(request, exchange).catch(() => undefined);
      this.#reading.set(reading, judged.has(exchange));
      void reading.then(() => {
        this.#reading.delete(reading);
        emit({ type: 'exchanged', exchange });
        if (!judged.has(exchange)) this.#bodies.release(exchange);
      });
    };

    context.on('request', (request) => {
      if (!/^https?:/.test(request.url())) return;
      this.#open.set(request, exchangeOf(request));
      emit({ type: 'requestSent', method: request.method(), url: request.url() });
    });
    context.on('response', (response) => answered(response.request(), response));
    context.on('requestfinished', ended);
    context.on('requestfailed', ended);
  }

  async exchanges(unansweredToo: boolean): Promise<Exchange[]> {
    await Promise.all(this.#arriving.values().map(({ promise }) => promise));
    const patience = [...this.#reading.values()].includes(true) ? JUDGED_READING_MS : READING_MS;
    await Promise.race([
      Promise.all(this.#reading.keys()),
      delay(patience, undefined, { ref: false }),
    ]);
    const waiting = [...this.#open.values()]
      .filter(({ status }) => unansweredToo && status === null)
      .map((one) => ({ ...one, failure: UNANSWERED, durationMs: millisecondsSince(one) }));
    return [...this.#log, ...waiting];
  }

  async setMocks(mocks: Mock[]): Promise<void> {
    // Intercepting costs time and the cache, so it starts only with the first mock, or with planted faults.
    if (!this.#mocks && mocks.length === 0 && !this.#delay && !this.#refuses) return;
    const isFirst = !this.#mocks;
    this.#mocks = mocks;
    await this.#onMocks?.(mocks);
    // Answering fails only when the page is gone.
    if (isFirst)
      await this.#context.route(/^https?:/, (route) => this.#answer(route).catch(() => undefined));
  }

  /** Tells of the present mocks, and of each change. */
  async followMocks(tell: (mocks: Mock[]) => Promise<void>): Promise<void> {
    if (!this.#keepsLog) return;
    this.#onMocks = tell;
    await tell(this.#mocks ?? []);
  }

  /** For a request that Playwright does not report. It also gives what answers it. */
  async noteSent(sent: Sent): Promise<[Exchange, Answer]> {
    const { method, url, headers, postData = null } = sent;
    const named = Object.entries(headers).map(
      ([name, value]) => [name.toLowerCase(), value] as const,
    );
    const exchange = newExchange(method, url, 'fetch', Object.fromEntries(named), postData);
    this.#open.set(exchange, exchange);
    this.#emit({ type: 'requestSent', method, url });
    return [exchange, await this.#answerFor(exchange)];
  }

  noteAnswer(exchange: Exchange, answer: Pick<Exchange, 'status'> & Partial<Exchange>): void {
    Object.assign(exchange, answer, { durationMs: millisecondsSince(exchange) });
    this.#open.delete(exchange);
    if (this.#keepsLog) this.#log.push(exchange);
    const { method, url, status, durationMs } = exchange;
    this.#emit({ type: 'request', method, url, status, durationMs });
    if (this.#keepsLog) this.#emit({ type: 'exchanged', exchange });
  }

  /** The browser takes in a body that the page does not read only a little later, and a stream never. */
  #awaitBody(exchange: Exchange): void {
    const arrival = Promise.withResolvers<void>();
    const timer = setTimeout(arrival.resolve, READING_MS).unref();
    this.#arriving.set(exchange, arrival);
    void arrival.promise.then(() => {
      clearTimeout(timer);
      this.#arriving.delete(exchange);
    });
  }

  async #answer(route: Route): Promise<void> {
    const mock = await this.#answerFor(exchangeOf(route.request()), () =>
      this.#mocked.add(route.request()),
    );
    if (!mock) return mock === null ? route.abort() : route.continue();
    const { status = 200, headers, body = '' } = mock.respond ?? {};
    await route.fulfill({ status, headers, body });
  }

  /** It comes once the request has been held for as long as it should be. */
  async #answerFor(request: Exchange, onMocked?: () => void): Promise<Answer> {
    const mock = this.#refuses?.(request)
      ? REFUSAL
      : this.#tolerating(() => mockFor(this.#mocks ?? [], request));
    if (mock === null) return null;
    const held = await this.#delay?.(request);
    if (held) await delay(held, undefined, { ref: false });
    if (!mock) return undefined;
    onMocked?.();
    await delay(mock.respond?.delayMs ?? 0, undefined, { ref: false });
    return mock;
  }

  /** Null where a pattern was stopped. */
  #tolerating<Result>(match: () => Result): Result | null {
    try {
      return match();
    } catch (error) {
      this.#emit({ type: 'warning', text: explainError(error) });
      return null;
    }
  }

  async #readDetails(request: Request, exchange: Exchange): Promise<void> {
    const response = await request.response();
    if (!response) return;
    await Promise.allSettled([
      request.allHeaders().then((headers) => (exchange.requestHeaders = withoutBody(headers))),
      response.allHeaders().then((headers) => (exchange.responseHeaders = headers)),
      this.#bodies.read(response, exchange),
    ]);
  }
}

function millisecondsSince({ startedAt }: Exchange): number {
  return Math.round(Date.now() - startedAt * 1000);
}

function exchangeOf(request: Request): Exchange {
  const [headers, body] = [withoutBody(request.headers()), bodyOf(request)];
  return newExchange(request.method(), request.url(), request.resourceType(), headers, body);
}

function newExchange(
  method: string,
  url: string,
  resource: string,
  requestHeaders: Record<string, string>,
  requestBody: string | null,
): Exchange {
  return {
    method,
    url,
    path: new URL(url).pathname,
    resource,
    status: null,
    requestHeaders,
    responseHeaders: {},
    requestBody,
    responseBody: null,
    startedAt: Date.now() / 1000,
    durationMs: 0,
    mocked: false,
  };
}

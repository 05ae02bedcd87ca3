// The WebDriver BiDi session with one Firefox. Playwright speaks through it, and so do Reins's own calls.
import pLimit from 'p-limit';
import type { Page } from 'playwright';
import type { WebSocket } from 'ws';
import { BODY_HEADER } from '../traffic/request-body.ts';
import { type NavigationEvent, Navigations } from './navigations.ts';

/** Playwright counts its calls from 1. */
const FIRST_OWN_ID = 1e9;
const CLOSED = 'The browser or its page has been closed.';
/** Playwright sends it for every context, and Firefox has no such command. Preferences do its work. */
const MEDIA_COMMAND = 'emulation.setMediaFeaturesOverride';
const MOST_TRIES = 200;
const PAUSE_MS = 100;

interface Bytes {
  type: 'string' | 'base64';
  value: string;
}

type Headers = { name: string; value: Bytes }[];

interface Message {
  id?: number;
  method?: string;
  params?: NavigationEvent & {
    contexts?: string[];
    dataTypes?: string[];
    headers?: Headers;
    isBlocked?: boolean;
    redirectCount?: number;
    request?: { request: string; url: string; bodySize: number | null; headers: Headers };
  };
  result?: unknown;
  error?: string;
  message?: string;
}

export class BidiRelay {
  readonly navigations = new Navigations();
  /** By a tab's id, whether it may not be redirected to that address. */
  readonly fences = new Map<string, (url: string) => boolean>();
  readonly #firefox: WebSocket;
  readonly #calls = new Map<number, PromiseWithResolvers<unknown>>();
  /** A request waits for its body, and all that came after it waits too. */
  readonly #inOrder = pLimit(1);
  readonly #naming = pLimit(1);
  /** The calls for a new window, by their ids. */
  readonly #openings = new Map<number, { call: Message; tries: number }>();
  #playwright: WebSocket | undefined;
  #lastId = FIRST_OWN_ID;
  #named: string | undefined;

  constructor(firefox: WebSocket) {
    this.#firefox = firefox;
    firefox.on('message', (data: Buffer) => this.#hear(JSON.parse(data.toString()) as Message));
    // A broken connection closes too.
    firefox.on('error', () => undefined);
    firefox.on('close', () => {
      for (const call of this.#calls.values()) call.reject(new Error(CLOSED));
      this.navigations.abandon();
      this.#playwright?.terminate();
    });
  }

  serve(playwright: WebSocket): void {
    this.#playwright = playwright.on('error', () => undefined);
    playwright.on('message', (data: Buffer) => this.#pass(JSON.parse(data.toString()) as Message));
  }

  call<Result>(method: string, params: object): Promise<Result> {
    if (this.#firefox.readyState !== this.#firefox.OPEN) return Promise.reject(new Error(CLOSED));
    const [id, call] = [++this.#lastId, Promise.withResolvers()];
    this.#calls.set(id, call);
    this.#pass({ id, method, params });
    return call.promise as Promise<Result>;
  }

  /** Playwright keeps a page's id to itself, but names it in this command. */
  contextOf(page: Page): Promise<string> {
    return this.#naming(async () => {
      await page.emulateMedia({});
      return this.#named ?? '';
    });
  }

  #pass(message: Message): void {
    const { id, method, params = {} } = message;
    if (method === MEDIA_COMMAND) {
      this.#named = params.contexts?.[0] ?? this.#named;
      return this.#playwright?.send(JSON.stringify({ type: 'success', id, result: {} }));
    }
    if (method === 'browsingContext.create')
      this.#openings.set(id ?? 0, { call: message, tries: 0 });
    if (method === 'network.addDataCollector') params.dataTypes?.push('request');
    params.headers &&= params.headers.filter(({ name }) => name !== BODY_HEADER);
    this.#firefox.send(JSON.stringify(message));
  }

  #hear(message: Message): void {
    const { id = 0, result, error } = message;
    if (this.#opensAgain(message)) return;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (call && error) return call.reject(new Error(`${error}: ${message.message}`));
    if (call) return call.resolve(result);
    if (message.method) this.navigations.note(message.method, message.params ?? {});
    void this.#inOrder(async () => {
      // Asking fails only for a request that has ended, or whose body is over the limit.
      const isForPlaywright =
        message.method !== 'network.beforeRequestSent' ||
        (await this.#complete(message).catch(() => true));
      if (isForPlaywright) this.#playwright?.send(JSON.stringify(message));
    });
  }

  /** Firefox opens no window while its newest one is still opening or closing. */
  #opensAgain({ id = 0, message = '' }: Message): boolean {
    const opening = this.#openings.get(id);
    const isEarly = opening && message.includes('getTabBrowser') && opening.tries++ < MOST_TRIES;
    if (isEarly) setTimeout(() => this.#firefox.send(JSON.stringify(opening.call)), PAUSE_MS);
    else this.#openings.delete(id);
    return Boolean(isEarly);
  }

  /** False for a request that only opens a WebSocket, or is stopped. */
  async #complete({ params = {} }: Message): Promise<boolean> {
    const { request: sent, context, isBlocked, navigation, redirectCount } = params;
    if (!sent) return true;
    const { request, url, bodySize, headers } = sent;
    if (headers.some(({ name }) => /^sec-websocket-key$/i.test(name))) {
      if (isBlocked) await this.call('network.continueRequest', { request });
      return false;
    }
    if (isBlocked && navigation && redirectCount && this.fences.get(context ?? '')?.(url)) {
      await this.call('network.failRequest', { request });
      return false;
    }
    if (!bodySize) return true;
    const { bytes } = await this.call<{ bytes: Bytes }>('network.getData', {
      request,
      dataType: 'request',
    });
    const body = Buffer.from(bytes.value, bytes.type === 'string' ? 'utf8' : 'base64');
    headers.push({ name: BODY_HEADER, value: { type: 'string', value: body.toString('base64') } });
    return true;
  }
}

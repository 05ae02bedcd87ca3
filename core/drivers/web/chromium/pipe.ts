// The DevTools connection to one Chromium. Playwright speaks through it, and so do Reins's own calls.
import type { Readable, Writable } from 'node:stream';
import type { CDPSession, ConnectOverCDPTransport } from 'playwright';

/** Playwright counts its calls from 1. */
const FIRST_OWN_ID = 1e9;
/** Chromium passes over a parameter that it does not know. */
const MARK = 'reinsMark';
const NO_SUCH_SESSION = -32001;
const CLOSED = 'The browser or its page has been closed.';
/** In seconds of silence. They are counted and not timed, as a laptop may sleep. */
const ASK_AFTER = 3;
export const FROZEN_AFTER = 15;

export type DevTools = Pick<CDPSession, 'send' | 'on' | 'off'>;

type Caller = (method: string, params?: object) => Promise<unknown>;
type Hearer = (method: string, params: unknown) => void;

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: {
    [MARK]?: number;
    sessionId?: string;
    browserContextId?: string;
    targetInfo?: { type: string; browserContextId?: string };
    proxyServer?: string;
    proxyBypassList?: string;
  };
  result?: unknown;
  error?: { code: number; message: string };
}

interface Call extends PromiseWithResolvers<unknown> {
  sessionId: string | undefined;
}

export class DevToolsPipe implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  isFrozen = false;
  /** The proxy for the WebSockets of each new context. Playwright has only one for all requests. */
  socketProxy: string | undefined;
  /** By the id of a context, what takes over its shared workers. It must let each one start. */
  readonly sharedWorkers = new Map<string | undefined, (call: Caller) => Hearer>();
  /** By the id of a context and by a name, what its shared workers and service workers run first. */
  readonly #workerScripts = new Map<string | undefined, Map<string, string>>();
  /** The id of each one's context, by its session. */
  readonly #serviceWorkers = new Map<string | undefined, string | undefined>();
  readonly #adopted = new Map<string | undefined, Hearer>();
  readonly #input: Writable;
  readonly #calls = new Map<number, Call>();
  /** The session that each mark was sent on. */
  readonly #marked = new Map<number, string | undefined>();
  readonly #watch: NodeJS.Timeout;
  #lastId = FIRST_OWN_ID;
  #unread: Buffer[] = [];
  /** A browser that has not spoken yet is still starting. */
  #silence = -Infinity;
  #isClosed = false;

  constructor(input: Writable, output: Readable, onFrozen: () => void) {
    // A broken pipe closes too.
    this.#input = input.on('error', () => undefined);
    output.on('error', () => undefined).on('close', () => this.#end());
    output.on('data', (chunk: Buffer) => this.#read(chunk));
    this.#watch = setInterval(() => {
      if (++this.#silence === ASK_AFTER) this.call('Browser.getVersion').catch(() => undefined);
      if (this.#silence !== FROZEN_AFTER) return;
      this.isFrozen = true;
      onFrozen();
    }, 1000).unref();
  }

  open(): void {
    if (this.#isClosed) this.onclose?.();
  }

  send(message: Message): void {
    const mark = message.params?.[MARK];
    if (mark) this.#marked.set(mark, message.sessionId);
    if (message.method === 'Target.createBrowserContext' && this.socketProxy)
      message.params = withSocketProxy(message.params, this.socketProxy);
    if (message.method === 'Target.disposeBrowserContext')
      for (const byContext of [this.#workerScripts, this.sharedWorkers])
        byContext.delete(message.params?.browserContextId);
    // Calls that are made together go out together.
    this.#input.cork();
    this.#input.write(`${JSON.stringify(message)}\0`);
    process.nextTick(() => this.#input.uncork());
  }

  close(): void {
    this.call('Browser.close').catch(() => undefined);
  }

  call(method: string, params?: object, sessionId?: string): Promise<unknown> {
    if (this.#isClosed) return Promise.reject(new Error(CLOSED));
    const [id, call] = [++this.#lastId, Promise.withResolvers()];
    this.#calls.set(id, { ...call, sessionId });
    this.send({ id, method, params, sessionId });
    return call.promise;
  }

  /** The context's shared workers and service workers run it first, and so do the service workers that it has. */
  async giveWorkers(
    contextId: string | undefined,
    name: string,
    expression: string,
  ): Promise<void> {
    const scripts = this.#workerScripts.get(contextId) ?? new Map<string, string>();
    this.#workerScripts.set(contextId, scripts.set(name, expression));
    const running = [...this.#serviceWorkers].filter(([, owner]) => owner === contextId);
    await Promise.allSettled(
      running.map(([sessionId]) => this.call('Runtime.evaluate', { expression }, sessionId)),
    );
  }

  /** The same session, without the stack trace and the checks that cost Playwright most of each call. */
  async direct(session: CDPSession): Promise<DevTools> {
    const mark = ++this.#lastId;
    await session.send('Target.getTargetInfo', { [MARK]: mark } as object);
    const sessionId = this.#marked.get(mark);
    this.#marked.delete(mark);
    return {
      send: ((method, params) =>
        this.call(method, params, sessionId).catch((error: Error) => {
          // Playwright refuses it too, but only once it has told that the page has closed.
          if (error.message === CLOSED) return session.send(method, params);
          throw error;
        })) as DevTools['send'],
      on: session.on.bind(session),
      off: session.off.bind(session),
    };
  }

  #read(chunk: Buffer): void {
    this.#silence = 0;
    let start = 0;
    for (let end; (end = chunk.indexOf(0, start)) >= 0; start = end + 1) {
      const whole = Buffer.concat([...this.#unread, chunk.subarray(start, end)]);
      this.#unread = [];
      // Whatever awaits one message runs before the next is heard.
      setImmediate(() => this.#hear(JSON.parse(whole.toString()) as Message));
    }
    if (start < chunk.length) this.#unread.push(chunk.subarray(start));
  }

  #hear(message: Message): void {
    const { id = 0, method, params, result, error } = message;
    if (method === 'Target.detachedFromTarget') {
      this.#abandon(({ sessionId }) => sessionId === params?.sessionId);
      this.#serviceWorkers.delete(params?.sessionId);
    }
    if (method === 'Target.attachedToTarget') this.#prime(params);
    if (method && this.#isAdopted(message)) return;
    if (id < FIRST_OWN_ID) return this.onmessage?.(message);
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(new Error(error.code === NO_SUCH_SESSION ? CLOSED : error.message));
    else call?.resolve(result);
  }

  /** Such a worker belongs to no page. It waits at its start until Playwright has heard of it. */
  #prime({ targetInfo, sessionId }: Message['params'] = {}): void {
    const { type = '', browserContextId } = targetInfo ?? {};
    if (!/^(shared|service)_worker$/.test(type)) return;
    if (type === 'service_worker') this.#serviceWorkers.set(sessionId, browserContextId);
    for (const expression of this.#workerScripts.get(browserContextId)?.values() ?? [])
      this.call('Runtime.evaluate', { expression }, sessionId).catch(() => undefined);
  }

  /** Whether the event is of a shared worker that Playwright must not hear of, as it would let go of it. */
  #isAdopted({ method = '', params = {}, sessionId }: Message): boolean {
    const { targetInfo, sessionId: own } = params;
    if (method === 'Target.detachedFromTarget') return this.#adopted.delete(own);
    const isNew = method === 'Target.attachedToTarget' && targetInfo?.type === 'shared_worker';
    const adopt = isNew && this.sharedWorkers.get(targetInfo.browserContextId);
    if (adopt)
      this.#adopted.set(
        own,
        adopt((name, given) => this.call(name, given, own)),
      );
    this.#adopted.get(sessionId)?.(method, params);
    return Boolean(adopt) || this.#adopted.has(sessionId);
  }

  #abandon(isLost: (call: Call) => boolean): void {
    for (const [id, call] of this.#calls)
      if (isLost(call) && this.#calls.delete(id)) call.reject(new Error(CLOSED));
  }

  #end(): void {
    clearInterval(this.#watch);
    setImmediate(() => {
      this.#isClosed = true;
      this.onclose?.();
      this.#abandon(() => true);
    });
  }
}

/** In Chromium's rules, `socks` names the proxy for all other schemes, which are `ws` and `wss`. */
function withSocketProxy(params: Message['params'], address: string): Message['params'] {
  const { proxyServer = 'direct://', proxyBypassList } = params ?? {};
  return {
    ...params,
    proxyServer: `http=${proxyServer};https=${proxyServer};socks=${address}`,
    proxyBypassList: proxyBypassList ?? '<-loopback>',
  };
}

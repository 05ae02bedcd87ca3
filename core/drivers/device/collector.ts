import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf, UserError } from '../../base/errors.ts';
import { type Exchange, UNANSWERED } from '../../language/steps/requests.ts';

const headers = z.record(z.string(), z.string()).nullish();
const reported = z.object({
  /** Ties the report that a request was sent to that of its end. */
  id: z.string().nullish(),
  method: z.string(),
  url: z.url(),
  path: z.string().nullish(),
  status: z.number().nullish(),
  requestHeaders: headers,
  responseHeaders: headers,
  requestBody: z.string().nullish(),
  responseBody: z.string().nullish(),
  durationMs: z.number().nullish(),
  mocked: z.boolean().nullish(),
});

/** Takes the requests that the kit inside an app reports. */
export class Collector {
  readonly exchanges: Exchange[] = [];
  /** Whether the app has a kit. One says so as it starts, with an empty list. */
  hasHeard = false;
  /** Undefined once it has ended, as the two reports may overtake each other. */
  readonly #sent = new Map<string, Exchange | undefined>();
  readonly #token = randomUUID();
  readonly #server: Server;

  constructor(onExchange: (exchange: Exchange) => void) {
    this.#server = createServer((request, response) => {
      this.#take(request, onExchange).then(
        (status) => response.writeHead(status).end(),
        () => response.writeHead(400).end(),
      );
    });
  }

  /** Those that have no answer yet. */
  get waiting(): Exchange[] {
    return [...this.#sent.values()].filter((exchange) => exchange !== undefined);
  }

  /** An app that starts again has dropped them. */
  giveUpWaiting(): void {
    this.exchanges.push(...this.waiting);
    this.#sent.clear();
  }

  /** Gives its port, and the variables that lead a kit to it. */
  async listen(host = '127.0.0.1'): Promise<{ port: number; env: Record<string, string> }> {
    await once(this.#server.listen(0, host), 'listening').catch((error: unknown) => {
      throw new UserError(
        `Cannot listen at ${host} for the app's requests: ${messageOf(error)}.`,
        'an address of this machine in driver.runner.hostAddress',
      );
    });
    const { port } = this.#server.address() as AddressInfo;
    const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
    return { port, env: { BAJUTSU_COLLECTOR: url, BAJUTSU_COLLECTOR_TOKEN: this.#token } };
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #take(request: IncomingMessage, onExchange: (exchange: Exchange) => void): Promise<number> {
    if (request.headers.authorization !== `Bearer ${this.#token}`) return 401;
    if (request.method !== 'POST') return 405;
    this.hasHeard = true;
    if (/^\/(transitions|commands)/.test(request.url ?? '')) return 204;
    for (const one of z.array(reported).parse([await json(request)].flat())) {
      const durationMs = one.durationMs ?? 0;
      const exchange: Exchange = {
        method: one.method.toUpperCase(),
        url: one.url,
        path: new URL(one.url).pathname,
        // A kit reports a failure in transport with no status, or with 0.
        status: one.status || null,
        failure: one.status ? undefined : 'failed in transport',
        requestHeaders: one.requestHeaders ?? {},
        responseHeaders: one.responseHeaders ?? {},
        requestBody: one.requestBody ?? null,
        responseBody: one.responseBody ?? null,
        startedAt: (Date.now() - durationMs) / 1000,
        durationMs,
        mocked: one.mocked ?? false,
      };
      if (request.url === '/sent') {
        if (one.id && !this.#sent.has(one.id))
          this.#sent.set(one.id, { ...exchange, failure: UNANSWERED });
        continue;
      }
      if (one.id) this.#sent.set(one.id, undefined);
      this.exchanges.push(exchange);
      onExchange(exchange);
    }
    return 204;
  }
}

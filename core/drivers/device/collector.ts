import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { z } from 'zod';
import { messageOf, UserError } from '../../base/errors.ts';
import { listen, type Listening } from '../../base/http-server.ts';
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
  readonly #onExchange: (exchange: Exchange) => void;
  #listening: Listening | undefined;

  constructor(onExchange: (exchange: Exchange) => void) {
    this.#onExchange = onExchange;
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
    const app = new Hono()
      .use(async (c, next) =>
        c.req.header('authorization') === `Bearer ${this.#token}` ? next() : c.body(null, 401),
      )
      .post('*', async (c) => {
        this.hasHeard = true;
        if (!/^\/(transitions|commands)/.test(c.req.path))
          this.#take(await c.req.json(), c.req.path === '/sent');
        return c.body(null, 204);
      })
      .notFound((c) => c.body(null, 405))
      .onError((_error, c) => c.body(null, 400));
    this.#listening = await listen(app, host).catch((error: unknown) => {
      throw new UserError(
        `Cannot listen at ${host} for the app's requests: ${messageOf(error)}.`,
        'an address of this machine in driver.runner.hostAddress',
      );
    });
    const { port, originAt } = this.#listening;
    return {
      port,
      env: { BAJUTSU_COLLECTOR: originAt(host), BAJUTSU_COLLECTOR_TOKEN: this.#token },
    };
  }

  close(): void {
    this.#listening?.close();
  }

  #take(reports: unknown, areOnlySent: boolean): void {
    for (const one of z.array(reported).parse([reports].flat())) {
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
      if (areOnlySent) {
        if (one.id && !this.#sent.has(one.id))
          this.#sent.set(one.id, { ...exchange, failure: UNANSWERED });
        continue;
      }
      if (one.id) this.#sent.set(one.id, undefined);
      this.exchanges.push(exchange);
      this.#onExchange(exchange);
    }
  }
}

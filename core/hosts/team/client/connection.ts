import { setTimeout as delay } from 'node:timers/promises';
import { createORPCClient, ORPCError } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import type { ContractRouterClient } from '@orpc/contract';
import { requireAddress } from '../../../project/config/address.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import { ORG_HEADER } from '../page-calls.ts';
import type { serverCalls } from '../worker-calls.ts';

const RETRY_MS = 1000;
const PASSING = [500, 502, 503, 504];

export interface ConnectionSettings {
  /** Servers that share a database. When one fails, the next is asked. */
  urls: string[];
  token: string | undefined;
  org?: string;
  /** How long to go on trying, once a server has answered. */
  patienceSeconds: number;
  /** Ends the trying. */
  signal?: AbortSignal;
  warn: (message: string) => void;
}

/** The server has understood, and says no. */
export class Refusal extends UserError {
  readonly status: number;

  constructor(message: string, remedy: string | undefined, status: number) {
    super(message, remedy);
    this.status = status;
  }
}

/** Each call may be sent twice, as the server makes nothing of the second. */
export class Connection {
  readonly api: ContractRouterClient<typeof serverCalls>;
  readonly #settings: ConnectionSettings;
  readonly #urls: string[];
  #current = 0;
  #hasAnswered: boolean;

  constructor(settings: ConnectionSettings) {
    const { token, org, urls, patienceSeconds } = settings;
    this.#settings = settings;
    this.#urls = urls.map(requireAddress);
    this.#hasAnswered = patienceSeconds === Infinity;
    const link = new RPCLink({
      url: () => new URL('/rpc', this.url),
      headers: { authorization: token && `Bearer ${token}`, [ORG_HEADER]: org },
      interceptors: [(call) => this.#insist(() => call.next())],
    });
    this.api = createORPCClient(link);
  }

  get url(): string {
    return this.#urls[this.#current % this.#urls.length] ?? '';
  }

  async upload(link: string, body: Blob): Promise<void> {
    await this.#insist(() => this.#transfer(link, { method: 'PUT', body }));
  }

  /** `use` reads it whole, and is called again if the download breaks off. */
  download<Result>(
    link: string,
    use: (content: AsyncIterable<Uint8Array>) => Promise<Result>,
  ): Promise<Result> {
    return this.#insist(async () =>
      use((await this.#transfer(link)).body as unknown as AsyncIterable<Uint8Array>),
    );
  }

  /** A link carries its own right, so the token stays here. */
  async #transfer(link: string, init?: RequestInit): Promise<Response> {
    const response = await fetch(new URL(link, this.url), init);
    if (init) await response.arrayBuffer();
    if (response.ok) return response;
    throw new ORPCError('STORAGE', {
      status: response.status,
      message: `The storage answered ${response.status}.`,
    });
  }

  async #insist<Result>(work: () => Promise<Result>): Promise<Result> {
    const { patienceSeconds, signal, warn } = this.#settings;
    const deadline = performance.now() + patienceSeconds * 1000;
    for (let failures = 1; ; failures++) {
      const [asked, url] = [this.#current, this.url];
      try {
        const result = await work();
        this.#hasAnswered = true;
        return result;
      } catch (error) {
        if (error instanceof UserError) throw error;
        if (error instanceof ORPCError && !PASSING.includes(error.status))
          throw refusalOf(error as ORPCError<string, unknown>, url, Boolean(this.#settings.token));
        const cause = (error as Error).cause ?? error;
        const fault = `${url} ${error instanceof ORPCError ? `answers ${error.status}` : `does not answer (${reasonOf(cause)})`}.`;
        const hasTriedAll = failures % this.#urls.length === 0;
        if (hasTriedAll && (!this.#hasAnswered || signal?.aborted || performance.now() > deadline))
          throw new UserError(fault, 'check the address, and that `reins serve` is running');
        if (failures === 1) warn(`${fault} Trying again.`);
        this.#current = asked + 1;
        if (hasTriedAll) await delay(RETRY_MS);
      }
    }
  }
}

function reasonOf(cause: unknown): string {
  const { code = '' } = cause as { code?: string };
  return code.startsWith('ERR_SSL_') ? 'it may speak only http://' : messageOf(cause) || code;
}

function refusalOf(
  { status, message, data }: ORPCError<string, unknown>,
  url: string,
  hasToken: boolean,
): Refusal {
  const { remedy, headers } = Object(data) as { remedy?: string; headers?: object };
  // The library hands on the whole reply when that is no answer to a call.
  if (headers)
    return new Refusal(
      `${url} answers ${status}: it is no Reins server, or does not go by that name.`,
      "check the address, and the server's --public-url",
      status,
    );
  if (status === 401 && hasToken)
    return new Refusal(
      `${url} refuses the token: it is wrong, has expired, or was ended.`,
      remedy,
      status,
    );
  return new Refusal(message, remedy, status);
}

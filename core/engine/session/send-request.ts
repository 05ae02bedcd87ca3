// Every connection that Reins makes for a scenario.
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { type Author, HostPolicy, outsidePolicy } from '../../project/host-policy.ts';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { App } from '../../language/steps/app.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import { AppAccess, tlsRefusalIn } from './app-access.ts';
import type { Bindings } from './bindings.ts';

const ANSWER_LIMIT_S = 30;
const MOST_REDIRECTS = 20;
const HARMLESS_HEADER = /^(accept(-language)?|user-agent)$/;

export interface Outgoing {
  method: string;
  url: URL;
  /** By names in lower case. */
  headers: Record<string, string>;
  body?: string;
  /** Sent in place of `body`, which then only stands for it in the evidence. */
  bytes?: Uint8Array;
  /** Gives the cookies of each request, also after a redirect, and takes those of each answer. */
  jar?: Pick<App, 'cookiesFor' | 'keepCookies'>;
}

/** For whom a request is sent. Without `bindings`, the secrets of the app's settings come from the environment. */
export interface Route {
  target: Target;
  author: Author;
  bindings?: Bindings;
}

export type Answered = Exchange & { status: number; responseBody: string };

/**
 * Throws unless the policy allows the address. Where that hangs on what its name stands for, it gives
 * the lookup to connect with, so that the name cannot come to stand for something else.
 */
export async function vet(url: URL, policy: HostPolicy): Promise<LookupFunction | undefined> {
  const verdict = policy.verdictOn(url);
  if (verdict === 'allowed') return undefined;
  const found =
    verdict === 'ifLoopback' ? await lookup(url.hostname, { all: true }).catch(() => []) : [];
  const [first] = found;
  if (!first || found.some(({ address }) => ipaddr.process(address).range() !== 'loopback'))
    throw outsidePolicy(url);
  return (_name, { all }, done) =>
    all ? done(null, found) : done(null, first.address, first.family);
}

/** Follows redirects, unless `follows` is false. The exchange has the first request and the last answer. */
export async function send(
  first: Outgoing,
  { target, author, bindings }: Route,
  signal: AbortSignal,
  follows = true,
): Promise<Answered> {
  const [policy, access] = [new HostPolicy(target, author), await AppAccess.of(target, bindings)];
  const startedAt = Date.now();
  const limit = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_LIMIT_S * 1000)]);
  let request = first;
  let firstSent: Outgoing | undefined;
  try {
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const sent = await withCookies(request);
      firstSent ??= sent;
      const answer = await sendOnce(sent, policy, access, limit);
      const { location } = answer.responseHeaders;
      if (follows && location && [301, 302, 303, 307, 308].includes(answer.status)) {
        request = redirected(request, answer.status, new URL(location, request.url));
        continue;
      }
      const { method, url, headers, body = null } = firstSent;
      return {
        method,
        url: url.href,
        path: url.pathname,
        requestHeaders: headers,
        requestBody: body,
        ...answer,
        startedAt: startedAt / 1000,
        durationMs: Date.now() - startedAt,
        mocked: false,
      };
    }
    throw new Error(`more than ${MOST_REDIRECTS} redirects`);
  } catch (error) {
    signal.throwIfAborted();
    const title = `${first.method} ${first.url.href}`;
    if (error instanceof UserError)
      throw request === first
        ? error
        : new UserError(`${title} was redirected. ${error.message}`, error.remedy);
    const refusal = tlsRefusalIn(error);
    if (refusal)
      throw new UserError(`${title} failed: its server ${refusal.fault}.`, refusal.remedy);
    const { name, cause } = error as Error & { cause?: { code?: string } };
    const reason =
      name === 'TimeoutError'
        ? `no answer within ${ANSWER_LIMIT_S} s`
        : messageOf(cause ?? error) || cause?.code;
    throw new UserError(`${title} failed: ${reason}.`);
  }
}

async function withCookies(request: Outgoing): Promise<Outgoing> {
  const { url, headers, jar } = request;
  const cookie = [headers.cookie, await jar?.cookiesFor(url)].filter(Boolean).join('; ');
  return cookie ? { ...request, headers: { ...headers, cookie } } : request;
}

async function sendOnce(
  { method, url, headers, body, bytes, jar }: Outgoing,
  policy: HostPolicy,
  access: AppAccess,
  signal: AbortSignal,
): Promise<Pick<Answered, 'status' | 'responseHeaders' | 'responseBody'>> {
  const request = { method, headers, body: bytes ?? body, signal, lookup: await vet(url, policy) };
  return access.request(url, request, async (response) => {
    await jar?.keepCookies(url, response.headers.getSetCookie());
    return {
      status: response.status,
      responseHeaders: Object.fromEntries(response.headers),
      responseBody: await response.text(),
    };
  });
}

function redirected(request: Outgoing, status: number, url: URL): Outgoing {
  const { method } = request;
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  const isElsewhere = url.origin !== request.url.origin;
  const body = becomesGet ? undefined : request.body;
  if (isElsewhere && body !== undefined)
    throw new UserError(
      `${method} ${request.url.href} asks for its body to be sent on to ${url.origin}, and a body may hold credentials.`,
    );
  // Any header may be a credential, whatever its name.
  const headers = Object.entries(request.headers).filter(([name]) =>
    isElsewhere ? HARMLESS_HEADER.test(name) : !(becomesGet && name === 'content-type'),
  );
  return {
    ...request,
    method: becomesGet ? 'GET' : method,
    url,
    headers: Object.fromEntries(headers),
    body,
    bytes: becomesGet ? undefined : request.bytes,
  };
}

/** Later maps win, whatever the letter case, and a null takes a header away. */
export function mergeHeaders(
  ...maps: (Record<string, string | null> | undefined)[]
): Record<string, string> {
  const merged = new Map(
    maps.flatMap((map = {}) =>
      Object.entries(map).map(([name, value]) => [name.toLowerCase(), value] as const),
    ),
  );
  return Object.fromEntries(
    [...merged].filter((entry): entry is [string, string] => entry[1] !== null),
  );
}

import { type Dispatcher, getGlobalDispatcher, interceptors, request } from 'undici';

const RETRIES = 2;
const FIRST_PAUSE_MS = 300;
const TIMEOUTS = ['UND_ERR_CONNECT_TIMEOUT', 'UND_ERR_HEADERS_TIMEOUT'];
const LOST = [
  'ECONNRESET',
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'ENETUNREACH',
  'EHOSTUNREACH',
  'EPIPE',
  'ETIMEDOUT',
  'UND_ERR_SOCKET',
];

interface Posting {
  headers?: Record<string, string | undefined>;
  signal?: AbortSignal;
  /** The statuses after which it is sent again, as it is after no answer. */
  retried: number[];
  /** For each answer, and for each pause that the server asks for. */
  limitMs: number;
  maxRedirections: number;
}

/** Gives the last answer, whatever its status. Its body must be read or destroyed. */
export function postJson(
  url: string,
  json: object,
  { headers, signal, retried, limitMs, maxRedirections }: Posting,
): Promise<Dispatcher.ResponseData> {
  const retry = interceptors.retry({
    methods: ['POST'],
    statusCodes: retried,
    errorCodes: [...TIMEOUTS, ...LOST],
    maxRetries: RETRIES,
    minTimeout: FIRST_PAUSE_MS,
    maxTimeout: limitMs,
    throwOnError: false,
  });
  return request(url, {
    dispatcher: getGlobalDispatcher().compose(retry, interceptors.redirect({ maxRedirections })),
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': 'reins', ...headers },
    body: JSON.stringify(json),
    signal,
    headersTimeout: limitMs,
    bodyTimeout: limitMs,
  });
}

export function isTimeout(error: unknown): boolean {
  return TIMEOUTS.includes((error as { code?: string }).code ?? '');
}

// What a scenario can say about a request, in a check or in a mock.
import { z } from 'zod';
import { compileRegex } from '../element/patterns.ts';
import {
  count,
  either,
  fields,
  filledText,
  flag,
  isMap,
  list,
  mapOf,
  number,
  parsedBy,
  parseInto,
  regex,
  someOf,
  text,
} from './schema/fields.ts';
import { isJsonObject, jsonText, parseExactJson } from './schema/json.ts';

/** The `failure` of a request that was still waiting when the log was kept. */
export const UNANSWERED = 'no answer yet';

export interface Exchange {
  method: string;
  url: string;
  path: string;
  /** Null when the request failed in transport, or has no answer yet. */
  status: number | null;
  failure?: string;
  /** What a browser wants it for, such as `document`, `fetch` or `image`. */
  resource?: string;
  requestHeaders: Record<string, string>;
  responseHeaders: Record<string, string>;
  requestBody: string | null;
  responseBody: string | null;
  /** Why the response's body is missing, where a limit is the cause. */
  lostBody?: string;
  /** Epoch seconds. */
  startedAt: number;
  durationMs: number;
  mocked: boolean;
}

type Operators = { $matches?: string; $exists?: boolean };

const operators = fields({ $matches: regex.optional(), $exists: flag.optional() });

function isOperators(value: unknown): value is Operators {
  return isMap(value) && Object.keys(value).some((key) => /^\$(?!\$)/.test(key));
}

const bodyPart: z.ZodType<unknown> = parsedBy(z.unknown(), (value, context) => {
  if (isOperators(value)) return parseInto(context, operators, value);
  if (Array.isArray(value)) return parseInto(context, list(bodyPart), value);
  return isMap(value) ? parseInto(context, mapOf(bodyPart), value) : value;
});

function filledMap<Item>(item: z.ZodType<Item>): z.ZodType<Record<string, Item>> {
  return mapOf(item).refine((map) => Object.keys(map).length > 0, 'must not be empty');
}

export const statusCode = number((n) =>
  n
    .int('must be a status such as 200')
    .min(100, 'must be a status such as 200')
    .max(599, 'must be a status such as 200'),
);

/** What an `event` may say: the request, and nothing of its answer. */
export const requestShape = {
  method: filledText.optional(),
  // Either would otherwise match nothing, and so pass any check that no such request came.
  url: filledText
    .regex(
      /^([A-Za-z]+:\/\/|\$\{)/,
      'must be a whole address, from http; for a part of one, use `path` or `urlMatches`',
    )
    .optional(),
  urlMatches: regex.optional(),
  path: filledText
    .regex(/^(\/|\$\{)/, 'must start with /; for a whole address, use `url`')
    .regex(
      /^[^?*]*$/,
      'is compared as it is, without the query; use `pathMatches` for a pattern, and `query` for parameters',
    )
    .optional(),
  pathMatches: regex.optional(),
  query: filledMap(either(isMap, operators, text)).optional(),
  body: filledMap(bodyPart).optional(),
};

const exchangeShape = {
  ...requestShape,
  status: statusCode.optional(),
  bodyMatches: regex.optional(),
};

export const requestMatcher = fields(
  { ...exchangeShape, count: count.optional() },
  { example: '{ method: POST, path: /orders }' },
).superRefine(someOf(...Object.keys(exchangeShape)));

export type RequestMatcher = z.output<typeof requestMatcher>;

/** For where one request, or each, is meant. */
export const uncountedMatcher = requestMatcher.superRefine(
  without('count', 'has no meaning here; a `request` check counts requests'),
);

function without(key: keyof RequestMatcher, message: string) {
  return (matcher: RequestMatcher, context: z.RefinementCtx): void => {
    if (matcher[key] !== undefined) context.addIssue({ code: 'custom', path: [key], message });
  };
}

export const mock = fields(
  {
    match: requestMatcher
      .superRefine(
        without('status', 'cannot choose what a mock answers; it belongs under `respond`'),
      )
      .superRefine(without('count', 'does not limit a mock; end it with a `setMocks` step')),
    respond: fields({
      status: statusCode.optional(),
      headers: mapOf(text).optional(),
      body: z.string({ error: `must be text: put JSON in quotes, as '{"id": 1}'` }).optional(),
      delayMs: number((n) => n.min(0, 'must be 0 or more')).optional(),
    }).optional(),
  },
  { example: '{ match: { path: /teas }, respond: { status: 500 } }' },
);

export type Mock = z.output<typeof mock>;

type Request = Pick<Exchange, 'method' | 'url' | 'path' | 'requestBody'>;

/** Whether the request fits, even if it was aborted or has no answer yet. */
export function wasSent(matcher: Omit<RequestMatcher, 'count'>, exchange: Exchange): boolean {
  const { status } = exchange;
  return (matcher.status ?? status) === status && fitsRequest(matcher, exchange);
}

export function fitsExchange(matcher: Omit<RequestMatcher, 'count'>, exchange: Exchange): boolean {
  return exchange.status !== null && wasSent(matcher, exchange);
}

/** The first that answers the request. */
export function mockFor(mocks: Mock[], request: Request): Mock | undefined {
  return mocks.find(({ match }) => fitsRequest(match, request));
}

function fitsRequest(matcher: Omit<RequestMatcher, 'count'>, request: Request): boolean {
  const { method, url, path, requestBody } = request;
  const finds = (pattern: string | undefined, seen: string | null): boolean =>
    pattern === undefined || (seen !== null && compileRegex(pattern).test(seen));
  return (
    (matcher.method ?? method).toUpperCase() === method.toUpperCase() &&
    (matcher.url ?? url) === url &&
    (matcher.path ?? path) === path &&
    finds(matcher.urlMatches, url) &&
    finds(matcher.pathMatches, path) &&
    finds(matcher.bodyMatches, requestBody) &&
    Object.entries(matcher.query ?? {}).every(([name, wanted]) => {
      const values = new URL(url).searchParams.getAll(name);
      return (values.length > 0 ? values : [undefined]).some((value) => fitsValue(wanted, value));
    }) &&
    (!matcher.body || fitsValue(matcher.body, parseExactJson(requestBody)))
  );
}

function fitsValue(wanted: unknown, seen: unknown): boolean {
  if (isOperators(wanted)) {
    const { $exists = true, $matches } = wanted;
    if (seen === undefined) return !$exists;
    return $exists && ($matches === undefined || compileRegex($matches).test(jsonText(seen)));
  }
  if (seen === undefined) return false;
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(seen) &&
      seen.length === wanted.length &&
      wanted.every((item, at) => fitsValue(item, seen[at]))
    );
  }
  if (!isMap(wanted)) return jsonText(wanted) === jsonText(seen);
  return (
    isJsonObject(seen) &&
    Object.entries(wanted).every(([written, item]) => {
      const key = written.replace(/^\$\$/, '$');
      return fitsValue(item, Object.hasOwn(seen, key) ? seen[key] : undefined);
    })
  );
}

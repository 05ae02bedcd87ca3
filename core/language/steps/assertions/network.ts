import type { Conceal } from '../../element/describe.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { likeness } from '../../element/nearest.ts';
import { defineAssertion, type Objection } from '../definition.ts';
import { fields, filledText, list, someOf } from '../schema/fields.ts';
import { parseExactJson } from '../schema/json.ts';
import {
  type Exchange,
  fitsExchange,
  type RequestMatcher,
  requestMatcher,
  requestShape,
  uncountedMatcher,
  wasSent,
} from '../requests.ts';
import { mapStrings } from '../schema/tokens.ts';
import { boundShape, compareCount, hasUpperBound, oneBound } from './compare.ts';

const REQUESTS_LISTED = 5;
const BODY_SHOWN = 160;

type Matcher = Omit<RequestMatcher, 'count'>;

export function countRequests(
  log: Exchange[],
  matcher: Matcher,
  bound: Parameters<typeof compareCount>[1],
  conceal: Conceal,
  fits = fitsExchange,
): Objection {
  const objection = compareCount(log.filter((one) => fits(matcher, one)).length, bound);
  return objection && `${objection}${nearestRequests(log, matcher, conceal)}`;
}

function nearestRequests(log: Exchange[], matcher: Matcher, conceal: Conceal): string {
  const place = matcher.path ?? matcher.pathMatches ?? matcher.url ?? matcher.urlMatches ?? '';
  const score = (one: Exchange): number =>
    Math.max(likeness(place, one.path), likeness(place, one.url)) +
    (matcher.method?.toUpperCase() === one.method ? 0.25 : 0);
  const lines = log
    .toSorted((a, b) => score(b) - score(a))
    .slice(0, REQUESTS_LISTED)
    .map(({ method, url, status, failure, requestBody }) => {
      const showsBody = requestBody && (matcher.body ?? matcher.bodyMatches);
      const body = showsBody
        ? `  sent: ${conceal(requestBody).replace(/\s+/g, ' ').slice(0, BODY_SHOWN)}`
        : '';
      return `\n  ${method} ${conceal(url)} → ${status ?? failure}${body}`;
    });
  return lines.length > 0
    ? `\nNearest requests:${lines.join('')}`
    : '\nThe app has sent no request.';
}

/** The matchers left without an exchange of their own by the best pairing of the two. */
function unpaired(matchers: RequestMatcher[], log: Exchange[]): RequestMatcher[] {
  const owners = new Map<Exchange, RequestMatcher>();
  const claim = (matcher: RequestMatcher, tried: Set<Exchange>): boolean =>
    log.some((exchange) => {
      if (tried.has(exchange) || !fitsExchange(matcher, exchange)) return false;
      tried.add(exchange);
      const owner = owners.get(exchange);
      if (owner && !claim(owner, tried)) return false;
      owners.set(exchange, matcher);
      return true;
    });
  return matchers.filter((matcher) => !claim(matcher, new Set()));
}

export const request = defineAssertion({
  description:
    'Exactly `count` such requests were sent, answered or not. Without `count`, one was answered that no other `request` of the list needs.',
  example: '{ method: POST, path: /api/orders, status: 201, body: { gift: true } }',
  isScreenless: true,
  schema: requestMatcher,
  needs: () => ['network'],
  needsQuiet: ({ count }) => count !== undefined,
  async judge(args, { app, conceal, peers }) {
    const log = await app.exchanges(true);
    if (args.count !== undefined)
      return countRequests(log, args, { equals: args.count }, conceal, wasSent);
    const rivals = (peers as RequestMatcher[]).filter(({ count }) => count === undefined);
    if (!unpaired(rivals, log).includes(args)) return undefined;
    return (
      countRequests(log, args, { atLeast: 1 }, conceal) ??
      'Expected a request of its own, but the other entries of the list need each one that matches'
    );
  },
});

export const requestSequence = defineAssertion({
  description: 'Requests match in this order, with any others between them.',
  example: '[{ path: /api/session }, { method: POST, path: /api/orders }]',
  isScreenless: true,
  schema: list(uncountedMatcher).min(1, 'must not be empty'),
  needs: () => ['network'],
  async judge(matchers, { app, conceal }) {
    const log = await app.exchanges();
    let reached = -1;
    for (const [at, matcher] of matchers.entries()) {
      reached = log.findIndex((one, index) => index > reached && fitsExchange(matcher, one));
      if (reached >= 0) continue;
      const wanted = `${inlineYaml(mapStrings(matcher, conceal))}${at > 0 ? ` to follow entry ${at}` : ''}`;
      return `Expected ${wanted}, but no such request came${nearestRequests(log, matcher, conceal)}`;
    }
    return undefined;
  },
});

export const event = defineAssertion({
  description:
    'The app sent such a request, such as an analytics event. `count` takes `equals`, `atLeast` or `atMost`.',
  example: '{ path: /track, body: { name: purchase }, count: { equals: 1 } }',
  isScreenless: true,
  schema: fields({
    ...requestShape,
    count: fields(boundShape, { example: '{ equals: 1 }' }).superRefine(oneBound).optional(),
  }).superRefine(someOf(...Object.keys(requestShape))),
  needs: () => ['network'],
  needsQuiet: ({ count = {} }) => hasUpperBound(count),
  judge: async ({ count = { atLeast: 1 }, ...matcher }, { app, conceal }) =>
    countRequests(await app.exchanges(true), matcher, count, conceal, wasSent),
});

export const responseSchema = defineAssertion({
  description:
    'The first matching response is JSON that is valid under a schema file in the schemas directory. The draft is that of `$schema`, or else 2020-12; `format` is not checked, and `$ref` stays inside the file.',
  example: '{ request: { path: /api/teas }, schema: teas.json }',
  isScreenless: true,
  schemaFiles: ({ schema }) => [schema],
  readsBodies: ({ request }) => ({ matcher: request, isFirstOnly: true }),
  schema: fields({ request: uncountedMatcher, schema: filledText }),
  needs: () => ['network'],
  async judge({ request, schema }, { app, conceal, services }) {
    const log = await app.exchanges();
    const first = log.find((one) => fitsExchange(request, one));
    if (!first) return countRequests(log, request, { atLeast: 1 }, conceal);
    const subject = `The response to ${first.method} ${conceal(first.path)}`;
    if (first.lostBody) return `${subject} cannot be judged: ${first.lostBody}`;
    const body = first.responseBody ?? '';
    if (parseExactJson(body) === undefined) return `${subject} is not JSON`;
    const breaches = await services.breachesOf(JSON.parse(body), schema);
    if (breaches.length === 0) return undefined;
    return [`${subject} breaks ${schema}`, ...breaches].join('\n  ');
  },
});

import { paths, type JsonValue } from 'jsonpath-rfc9535';
import { projectFile } from '../../../project/suite.ts';
import { entriesToReplay } from '../contract/har.ts';
import { mergeHeaders, type Answered } from '../../../engine/session/send-request.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import type { ReplayArgs } from '../steps/fields.ts';
import {
  isJsonObject,
  jsonText,
  parseExactJson,
  parseJson,
  parseSafeJson,
} from '../../../language/steps/schema/json.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import type { Call } from './call.ts';
import { fitsStatus, select } from './checks.ts';
import { defaultHeaders, requireApiUrl } from './requests.ts';
import { concludeRows } from './rows.ts';

/** Any other may be a credential, or belong to the recorded connection. */
const KEPT_HEADER = /^(accept(-language)?|content-type|x-requested-with)$/;
const DIFFERENCES_LISTED = 5;

function kindOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value)
    ? 'a list'
    : typeof value === 'object'
      ? 'an object'
      : `a ${typeof value}`;
}

/** `at` is a normalized JSONPath. */
function* differences(
  then: unknown,
  now: unknown,
  at: string,
  isExact: boolean,
  ignored: Set<string>,
): Generator<string> {
  if (ignored.has(at)) return;
  const place = at.replace(/\['(\w+)'\]/g, '.$1');
  if (then === undefined || now === undefined)
    yield `${place} is ${now === undefined ? 'missing' : 'new'}`;
  else if (kindOf(then) !== kindOf(now))
    yield `${place} is ${kindOf(now)}, and was ${kindOf(then)}`;
  else if (Array.isArray(then) && Array.isArray(now)) {
    for (let index = 0; index < Math[isExact ? 'max' : 'min'](then.length, now.length); index++)
      yield* differences(then[index], now[index], `${at}[${index}]`, isExact, ignored);
  } else if (isJsonObject(then) && isJsonObject(now)) {
    for (const key of new Set([...Object.keys(then), ...Object.keys(now)]))
      yield* differences(
        then[key],
        now[key],
        `${at}['${key.replace(/['\\]/g, '\\$&')}']`,
        isExact,
        ignored,
      );
  } else if (isExact && then !== now)
    yield `${place} is ${JSON.stringify(now)}, and was ${JSON.stringify(then)}`;
}

function compared(
  recorded: Exchange,
  fresh: Answered,
  { compare = 'shape', ignore = [], carry = [] }: ReplayArgs,
): string[] {
  if (recorded.status !== fresh.status)
    return [`The status is ${fresh.status}, and was ${recorded.status}`];
  if (compare === 'status') return [];
  if (recorded.responseBody === null) {
    const isComparable =
      compare === 'body' ? fresh.responseBody !== '' : parseJson(fresh.responseBody) !== undefined;
    // Browsers keep no body of a redirect.
    return isComparable && !fitsStatus('3xx', fresh.status)
      ? ['The HAR holds no body to compare. Save it with its content, or set `compare: status`']
      : [];
  }
  const [then, now] = [parseJson(recorded.responseBody), parseJson(fresh.responseBody)];
  if (then === undefined)
    return compare === 'body' && recorded.responseBody !== fresh.responseBody
      ? ['The body differs']
      : [];
  const passedOver = [...ignore, ...(compare === 'body' ? carry : [])];
  const ignored = passedOver.flatMap((path) =>
    [then, now ?? null].flatMap((json) => paths(json as JsonValue, path)),
  );
  return differences(then, now, '$', compare === 'body', new Set(ignored))
    .take(DIFFERENCES_LISTED)
    .toArray();
}

/** Only a whole value is replaced, so that the id 7 leaves 17 alone. */
function carriedInto(text: string, carried: Map<string, string>): string {
  if (carried.size === 0) return text;
  const pattern = new RegExp(
    `(?<=^|[/=])(${[...carried.keys()].map((old) => escapeRegex(encodeURIComponent(old))).join('|')})(?=$|[/&?])`,
    'g',
  );
  return text.replace(pattern, (old) =>
    encodeURIComponent(carried.get(decodeURIComponent(old)) ?? ''),
  );
}

function carriedIntoBody(body: string, carried: Map<string, string>): string {
  const json = parseExactJson(body);
  if (json === undefined) return carriedInto(body, carried);
  return JSON.stringify(json, (_key, value: unknown) => {
    const fresh =
      isJsonObject(value) || Array.isArray(value) ? undefined : carried.get(jsonText(value));
    if (fresh === undefined) return value;
    return typeof value === 'string' ? fresh : (parseExactJson(fresh) ?? fresh);
  });
}

export async function runReplay(args: ReplayArgs, call: Call): Promise<void> {
  const { owner } = call;
  const { origin } = new URL(requireApiUrl(owner.target));
  const carried = new Map<string, string>();
  const rows = [];
  for (const recorded of await entriesToReplay(
    projectFile(owner.target.root, owner.scenarioFile, args.har),
    args,
  )) {
    const { method, requestHeaders, requestBody } = recorded;
    const { pathname, search } = new URL(recorded.url);
    const kept = Object.entries(requestHeaders).filter(([name]) => KEPT_HEADER.test(name));
    const outgoing = {
      method,
      url: new URL(origin + carriedInto(pathname + search, carried)),
      headers: mergeHeaders(Object.fromEntries(kept), defaultHeaders(owner)),
      body: requestBody ? carriedIntoBody(requestBody, carried) : undefined,
    };
    // A HAR lists each hop of a redirect.
    const fresh = await call.send(outgoing, false);
    for (const path of args.carry ?? []) {
      const [then = [], now = []] = [recorded, fresh].map(({ responseBody }) =>
        select(parseSafeJson(responseBody), path),
      );
      if (then.length === 1 && now.length === 1) carried.set(jsonText(then[0]), jsonText(now[0]));
    }
    const found = compared(recorded, fresh, args);
    rows.push({ name: `${method} ${pathname}`, ok: found.length === 0, message: found.join('\n') });
  }
  concludeRows('replay', args.har, rows, call.context);
}

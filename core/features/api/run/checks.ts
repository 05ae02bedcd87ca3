// Reading and judging the JSON of an answer or a message.
import { query, type JsonValue } from 'jsonpath-rfc9535';
import { quote, type Conceal } from '../../../language/element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { compileRegex } from '../../../language/element/patterns.ts';
import type { Check, HttpArgs, MessageArgs } from '../steps/fields.ts';
import { compareCount } from '../../../language/steps/assertions/compare.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { isJsonObject, jsonText, parseSafeJson } from '../../../language/steps/schema/json.ts';
import type { Services } from '../../../language/steps/services.ts';

const SHOWN_LENGTH = 300;

export interface Content {
  body: string;
  headers?: Record<string, string>;
}

export function select(json: unknown, path: string): unknown[] {
  try {
    return query((json ?? null) as JsonValue, path);
  } catch {
    throw new UserError(
      `${path} is not a JSONPath.`,
      "one such as $.items[0].id or $.items[?@.name == 'Sencha']",
    );
  }
}

export function shown(text: string, conceal: Conceal): string {
  const isJson =
    parseSafeJson(text) !== undefined && text.length <= SHOWN_LENGTH && !text.trim().includes('\n');
  return isJson ? conceal(text.trim()) : quote(text, conceal, SHOWN_LENGTH);
}

/** Throws unless the path selects one node. */
export function selectOne(body: string, path: string, conceal: Conceal): unknown {
  const json = parseSafeJson(body);
  if (json === undefined)
    throw new UserError(`There is no ${path} in ${shown(body, conceal)}, which is not JSON`);
  const nodes = select(json, path);
  if (nodes.length === 1) return nodes[0];
  throw new UserError(`${path} selects ${nodes.length || 'no'} values in ${shown(body, conceal)}`);
}

/** A variable is always text, so what has no parts is compared as text. */
function isEqual(wanted: unknown, seen: unknown): boolean {
  if (Array.isArray(wanted))
    return (
      Array.isArray(seen) &&
      seen.length === wanted.length &&
      wanted.every((item, at) => isEqual(item, seen[at]))
    );
  if (isJsonObject(wanted))
    return (
      isJsonObject(seen) &&
      Object.keys(seen).length === Object.keys(wanted).length &&
      Object.entries(wanted).every(
        ([key, item]) => Object.hasOwn(seen, key) && isEqual(item, seen[key]),
      )
    );
  return (
    jsonText(wanted) === jsonText(seen) ||
    ([wanted, seen].some((one) => typeof one === 'number') &&
      parseSafeJson(jsonText(wanted)) === parseSafeJson(jsonText(seen)))
  );
}

export function boundOf(
  count: NonNullable<MessageArgs['count']>,
): Parameters<typeof compareCount>[1] {
  return isMap(count) ? count : { equals: count };
}

async function objectionTo(
  check: Check,
  { body, headers = {} }: Content,
  conceal: Conceal,
  services: Services,
): Promise<string | undefined> {
  const {
    at,
    header = '',
    equals,
    contains,
    matches,
    exists,
    count,
    atLeast,
    atMost,
    schema,
  } = check;
  const subject = at ?? `the header ${header}`;
  const json = parseSafeJson(body);
  // Otherwise a page of HTML would pass each check that something is absent.
  if (at && json === undefined) return `Expected JSON for ${at}, but it is ${shown(body, conceal)}`;
  const nodes = at ? select(json, at) : [headers[header.toLowerCase()] ?? []].flat();
  if (exists !== undefined)
    return nodes.length > 0 === exists
      ? undefined
      : `Expected ${subject} ${exists ? 'to exist' : 'not to exist'}${at ? ` in ${shown(body, conceal)}` : ''}`;
  if (count !== undefined) {
    const objection = compareCount(nodes.length, boundOf(count));
    const hint =
      nodes.length === 1 && Array.isArray(nodes[0])
        ? `; ${at}[*] counts the items of the list`
        : '';
    return objection && `${objection} of ${subject}${hint}`;
  }
  if (nodes.length !== 1)
    return at
      ? `${at} selects ${nodes.length || 'no'} values in ${shown(body, conceal)}`
      : `There is no header ${header}`;
  const [seen] = nodes;
  const text = jsonText(seen);
  const show = (value: unknown): string => shown(jsonText(value), conceal);
  const unless = (holds: boolean, wanted: string): string | undefined =>
    holds ? undefined : `Expected ${subject} to ${wanted}, but it is ${show(seen)}`;
  const figure = Number(
    parseSafeJson(text) === undefined || typeof seen === 'boolean' ? NaN : text,
  );
  if (equals !== undefined) return unless(isEqual(equals, seen), `equal ${show(equals)}`);
  if (contains !== undefined)
    return unless(
      Array.isArray(seen)
        ? seen.some((item) => isEqual(contains, item))
        : text.includes(jsonText(contains)),
      `contain ${show(contains)}`,
    );
  if (matches !== undefined) return unless(compileRegex(matches).test(text), `match /${matches}/`);
  if (atLeast !== undefined) return unless(figure >= atLeast, `be at least ${atLeast}`);
  if (atMost !== undefined) return unless(figure <= atMost, `be at most ${atMost}`);
  const breaches = await services.breachesOf(JSON.parse(JSON.stringify(seen)), schema ?? '');
  return breaches.length > 0 ? `${subject} breaks ${schema}: ${breaches.join('; ')}` : undefined;
}

/** A line for each check that does not hold. */
export async function objectionsTo(
  checks: Check[] = [],
  content: Content,
  conceal: Conceal,
  services: Services,
): Promise<string[]> {
  const objections = await Promise.all(
    checks.map((check) => objectionTo(check, content, conceal, services)),
  );
  return objections.filter((one) => one !== undefined);
}

/** A 4xx or 5xx fits only where it is asked for. */
export function fitsStatus(wanted: HttpArgs['status'], status: number): boolean {
  if (wanted === undefined) return status < 400;
  return [wanted].flat().some((one) => one === status || one === `${String(status)[0]}xx`);
}

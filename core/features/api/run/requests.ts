// From what a step says to what is sent.
import { addressOf, apiUrlOf } from '../settings.ts';
import type { Target } from '../../../project/target.ts';
import { mergeHeaders, type Outgoing } from '../../../engine/session/send-request.ts';
import {
  FORM_TYPE,
  JSON_TYPE,
  openApiOf,
  type ContractOperation,
  type Parameter,
} from '../contract/openapi.ts';
import { coerced, typeOf } from '../contract/shape.ts';
import { UserError } from '../../../base/errors.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import { credentialsIn, type Request } from '../steps/fields.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import { isJsonObject, jsonText, parseJson } from '../../../language/steps/schema/json.ts';
import type { Bindings, Vars } from '../../../engine/session/bindings.ts';
import { multipartOf, type Locate } from './multipart.ts';

const SEPARATORS: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|' };

/** Who sends. */
export interface Sender {
  target: Target;
  bindings: Bindings;
  masker: Masker;
  vars?: Vars;
  locate?: Locate;
}

export function actorHeaders({ api }: Target, actor: string | undefined): Record<string, string> {
  if (actor !== undefined && !Object.hasOwn(api.actors, actor))
    throw new UserError(
      unknownName('actor', actor, Object.keys(api.actors)),
      'api.actors in the config',
    );
  return mergeHeaders(api.headers, actor === undefined ? {} : api.actors[actor]);
}

export function defaultHeaders(
  { target, bindings, masker, vars }: Sender,
  actor?: string,
): Record<string, string> {
  const headers = bindings.bind(actorHeaders(target, actor), vars);
  for (const credential of credentialsIn({ headers })) masker.learn(credential);
  return headers;
}

export function requireApiUrl(target: Target): string {
  const url = apiUrlOf(target);
  if (url) return url;
  throw new UserError('The target has no address for its API.', 'api.url in the config');
}

function pairsOf(map: Request['query'] = {}): [string, string][] {
  return Object.entries(map).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
}

function queryPairs(
  { name, schema, style = 'form', explode = style === 'form' }: Parameter,
  values: string[],
): [string, string][] {
  const object = typeOf(schema) === 'object' && parseJson(values[0] ?? '');
  if (isJsonObject(object))
    return Object.entries(object).map(([key, value]) => [
      style === 'deepObject' ? `${name}[${key}]` : key,
      jsonText(value),
    ]);
  return explode ? pairsOf({ [name]: values }) : [[name, values.join(SEPARATORS[style] ?? ',')]];
}

export function placeParams(
  operation: ContractOperation,
  params: Request['params'] = {},
): { path: string; query: [string, string][]; headers: Record<string, string> } {
  const [query, headers] = [[] as [string, string][], {} as Record<string, string>];
  const path = operation.path.replace(/\{([^}]*)\}/g, (_match, name: string) => {
    const value = [params[name] ?? []].flat().map(encodeURIComponent).join(',');
    // Each of these would lead to another route.
    if (/^\.{0,2}$/.test(value))
      throw new UserError(`${operation.id} needs a value for params.${name}.`);
    return value;
  });
  for (const [name, given] of Object.entries(params)) {
    const [parameter, values] = [
      operation.parameters.find((one) => one.name === name),
      [given].flat(),
    ];
    if (operation.path.includes(`{${name}}`)) continue;
    if (!parameter)
      throw new UserError(
        `${operation.id}: ${unknownName(
          'parameter',
          name,
          operation.parameters.map((one) => one.name),
        )}`,
      );
    if (parameter.in === 'query') query.push(...queryPairs(parameter, values));
    else if (parameter.in === 'header') headers[name] = values.join(',');
    else
      headers.cookie = [headers.cookie ?? [], `${name}=${encodeURIComponent(values.join(','))}`]
        .flat()
        .join('; ');
  }
  return { path, query, headers };
}

/** With `isVerbatim`, text in `json` stays text where the contract wants a number. */
export async function prepare(
  request: Request,
  sender: Sender,
  isVerbatim = false,
): Promise<{ outgoing: Outgoing; operation?: ContractOperation }> {
  const { target } = sender;
  const { op, json, form } = request;
  const operation =
    op === undefined ? undefined : (await openApiOf(target, sender.bindings)).named(op);
  const placed = operation && placeParams(operation, request.params);
  const url = placed
    ? URL.parse(requireApiUrl(target) + placed.path)
    : addressOf(request.url ?? '', target);
  if (!url) throw new UserError(`${JSON.stringify(request.url)} is not a web address.`);
  const query = new URLSearchParams([
    ...(placed?.query ?? []),
    ...pairsOf(request.query),
  ]).toString();
  url.search = [url.search, query].filter(Boolean).join('&');

  const declared = operation?.body?.type;
  const jsonType =
    declared && JSON_TYPE.test(declared) && !declared.includes('*') ? declared : 'application/json';
  const [type, body] =
    json !== undefined
      ? [jsonType, JSON.stringify(isVerbatim ? json : coerced(json, operation?.body?.schema))]
      : form
        ? [FORM_TYPE, new URLSearchParams(pairsOf(form)).toString()]
        : [request.body === undefined ? undefined : declared, request.body];
  const isOwn = url.origin === URL.parse(apiUrlOf(target) ?? '')?.origin;
  if (request.as !== undefined && !isOwn)
    throw new UserError(`An actor's headers go only to the API, and not to ${url.origin}.`);
  const parts = request.multipart && (await multipartOf(request.multipart, sender.locate));
  const headers = mergeHeaders(
    { 'content-type': type ?? null },
    isOwn ? defaultHeaders(sender, request.as) : {},
    placed?.headers,
    request.headers,
    // Only this one has the boundary.
    parts && { 'content-type': parts.type },
  );
  const method = operation?.method ?? request.method?.toUpperCase() ?? 'GET';
  return {
    outgoing: { method, url, headers, body: parts?.shown ?? body, bytes: parts?.bytes },
    operation,
  };
}

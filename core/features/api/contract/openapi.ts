import { apiUrlOf } from '../settings.ts';
import type { Bindings } from '../../../engine/session/bindings.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import { isMap, unknownName } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import { cached, placeName, readDocument } from './document.ts';
import type { Examples } from './examples.ts';
import { breachesOf } from './schemas.ts';
import { typeOf } from './shape.ts';
import { noteComponents } from './variants.ts';

export const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options', 'trace'];
export const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;
export const FORM_TYPE = 'application/x-www-form-urlencoded';
export const MULTIPART_TYPE = 'multipart/form-data';

export interface Parameter extends Examples {
  name: string;
  in: string;
  description?: unknown;
  required?: boolean;
  style?: string;
  explode?: boolean;
  content?: Content['content'];
}

interface Content {
  required?: boolean;
  content?: Record<string, Examples | null>;
}

interface Written {
  operationId?: string;
  tags?: string[];
  parameters?: Parameter[];
  requestBody?: Content;
  responses?: Record<string, Content | null>;
  'x-emits'?: string | string[];
}

export interface ContractOperation {
  /** Its `operationId`, or else its method and path. */
  id: string;
  method: string;
  path: string;
  tags: string[];
  parameters: Parameter[];
  /** JSON if it takes that, else a form, else whatever comes first. */
  body?: Examples & { type: string; required: boolean };
  responses: Record<string, Content | null>;
  emits: string[];
}

const bare = (type: string): string => type.replace(/;.*/, '').trim().toLowerCase();

/** OpenAPI has these three headers ignored as parameters. */
export function isRequired({ name, in: place, required }: Parameter): boolean {
  const isIgnored = place === 'header' && /^(accept|content-type|authorization)$/i.test(name);
  return place === 'path' || (required === true && !isIgnored);
}

/** Equal for templates that differ only in the names of their parameters. */
export function routeKey({ method, path }: { method: string; path: string }): string {
  return `${method.toUpperCase()} ${path.replace(/\{[^}]*\}/g, '{}').replace(/(?<=.)\/$/, '')}`;
}

/** The one whose template fits the path. A literal part outranks a parameter. */
export function routeFor<Route extends { path: string }>(
  routes: Route[],
  path: string,
): Route | undefined {
  const patternOf = (template: string): RegExp =>
    new RegExp(
      `^${template
        .replace(/\/$/, '')
        .split(/\{[^}]*\}/)
        .map(escapeRegex)
        .join('[^/]+')}/?$`,
    );
  const shape = (route: Route): string =>
    route.path
      .split('/')
      .map((part) => (part.includes('{') ? 1 : 0))
      .join('');
  return routes
    .filter((route) => patternOf(route.path).test(path))
    .sort((a, b) => (shape(a) < shape(b) ? -1 : 1))[0];
}

function bodyOf({ content, required }: Content = {}): ContractOperation['body'] {
  const types = Object.keys(content ?? {});
  const type =
    types.find((one) => JSON_TYPE.test(one) && !/patch\+json/.test(one)) ??
    types.find((one) => JSON_TYPE.test(one)) ??
    types.find((one) => bare(one) === FORM_TYPE) ??
    types.find((one) => bare(one) === MULTIPART_TYPE) ??
    types[0];
  if (type === undefined) return undefined;
  const media = content?.[type];
  const isAny = /^(\*|application)\/\*$/.test(type) && typeOf(media?.schema) !== 'string';
  const form = [FORM_TYPE, MULTIPART_TYPE].find((one) => one === bare(type));
  return {
    ...media,
    type: isAny ? 'application/json' : (form ?? type),
    required: required === true,
  };
}

function operationOf(
  method: string,
  path: string,
  written: Written,
  shared: Parameter[] = [],
): ContractOperation {
  const { operationId, tags = [], parameters = [], requestBody, responses = {} } = written;
  const all = [shared, parameters]
    .flat()
    .filter((one) => isMap(one) && typeof one.name === 'string')
    .map((one) => ({ ...Object.values(one.content ?? {})[0], ...one }));
  return {
    id: operationId === undefined ? `${method} ${path}` : String(operationId),
    method,
    path,
    tags: [tags].flat().map(String),
    parameters: [...new Map(all.map((one) => [`${one.in} ${one.name}`, one])).values()],
    body: bodyOf(requestBody ?? undefined),
    responses: isMap(responses) ? responses : {},
    emits: [written['x-emits'] ?? []].flat().map(String),
  };
}

export class OpenApi {
  readonly place: string;
  readonly operations: ContractOperation[];
  readonly #byId: Map<string, ContractOperation[]>;
  readonly #byRoute: Map<string, ContractOperation[]>;

  constructor(place: string, document: Record<string, unknown>) {
    if (!/^3\.[01](\.|$)/.test(String(document.openapi)) && document.openapi !== 3)
      throw new UserError(
        `${placeName(place)} is no OpenAPI document of a known version. Reins reads Swagger 2, and OpenAPI 3.0 and 3.1.`,
      );
    this.place = place;
    if (isMap(document.components)) noteComponents(document.components.schemas);
    const paths = Object.entries(isMap(document.paths) ? document.paths : {});
    this.operations = paths.flatMap(([path, item]) =>
      Object.entries(isMap(item) && path.startsWith('/') ? item : {}).flatMap(
        ([method, written]) =>
          METHODS.includes(method) && isMap(written)
            ? [operationOf(method.toUpperCase(), path, written, (item as Written).parameters)]
            : [],
      ),
    );
    this.#byId = Map.groupBy(this.operations, ({ id }) => id);
    this.#byRoute = Map.groupBy(this.operations, routeKey);
  }

  /** By its id, or by `METHOD /template`. */
  named(op: string): ContractOperation {
    const [, method, path] = /^(\w+)\s+(\/.*)$/.exec(op) ?? [];
    const key = method && path && routeKey({ method, path });
    const [match, another] = this.#byId.get(op) ?? this.#byRoute.get(key ?? '') ?? [];
    if (match && !another) return match;
    if (match)
      throw new UserError(
        `${placeName(this.place)} has several operations ${op}.`,
        `op: ${match.method} ${match.path}`,
      );
    const ids = this.operations.map(({ id }) => id);
    throw new UserError(
      unknownName('operation', op, ids).replace(
        /Use one of: .{200,}/,
        '`reins discover` lists them.',
      ),
    );
  }

  /** `base` is the API's address. */
  serving(
    { method, path }: Pick<Exchange, 'method' | 'path'>,
    base = '',
  ): ContractOperation | undefined {
    const prefix = URL.parse(base)?.pathname.replace(/\/$/, '') ?? '';
    if (!`${path}/`.startsWith(`${prefix}/`)) return undefined;
    return routeFor(
      this.operations.filter((one) => one.method === method),
      path.slice(prefix.length),
    );
  }
}

const load = cached(
  async (place, target, bindings) =>
    new OpenApi(place, await readDocument(place, target, 'whole', bindings)),
);

export async function openApiOf(target: Target, bindings?: Bindings): Promise<OpenApi> {
  if (target.api.openapi) return load(target.api.openapi, target, bindings);
  throw new UserError('The target has no OpenAPI document.', 'api.openapi in the config');
}

/** How the answer breaks what the operation promises: its status, its media type or its body. */
export function answerBreaches(
  { responses, method }: ContractOperation,
  exchange: Exchange,
): string[] {
  const { status, responseHeaders, responseBody } = exchange;
  const key = [String(status), `${String(status)[0]}XX`, `${String(status)[0]}xx`, 'default'].find(
    (one) => one in responses,
  );
  if (key === undefined)
    return [`status ${status} is not among ${Object.keys(responses).join(', ')}`];
  const content = responses[key]?.content ?? {};
  const offered = Object.keys(content);
  if (offered.length === 0 || method === 'HEAD' || status === 204 || status === 304) return [];
  const seen = bare(responseHeaders['content-type'] ?? '');
  const type = [seen, seen.replace(/\/.*/, '/*'), '*/*'].flatMap((wanted) =>
    offered.filter((one) => bare(one) === wanted),
  )[0];
  if (type === undefined)
    return [`the media type ${seen || '(none)'} is not ${offered.join(' or ')}`];
  const schema = content[type]?.schema;
  if (!isMap(schema) || !JSON_TYPE.test(seen)) return [];
  if (exchange.lostBody) return [`the body cannot be judged: ${exchange.lostBody}`];
  // A browser drops the bodies of a page that it has left.
  if (responseBody === null) return [];
  const body = parseJson(responseBody);
  return body === undefined ? ['the body is not JSON'] : breachesOf(body, schema, 'response');
}

/** A page, a script or a picture is not. */
export function isApiCall({ method, responseHeaders }: Exchange): boolean {
  return method !== 'GET' || JSON_TYPE.test(responseHeaders['content-type'] ?? '');
}

/** Where the API shares its address with the pages, only what looks like a call counts. */
export function isForApi(exchange: Exchange, target: Target): boolean {
  const { url, method, status } = exchange;
  const base = apiUrlOf(target);
  if (!base || status === null || method === 'OPTIONS' || !url.startsWith(`${base}/`)) return false;
  return base !== URL.parse(target.url)?.origin || isApiCall(exchange);
}

/** Each line names the operation. */
export async function breachesIn(
  exchanges: Exchange[],
  target: Target,
  bindings?: Bindings,
): Promise<string[]> {
  const contract = await openApiOf(target, bindings);
  return exchanges.flatMap((exchange) => {
    const operation = contract.serving(exchange, apiUrlOf(target));
    if (!operation) return [`${exchange.method} ${exchange.path} is not in the contract`];
    return answerBreaches(operation, exchange).map((breach) => `${operation.id}: ${breach}`);
  });
}

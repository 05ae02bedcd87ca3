// Loopback stand-ins for the providers. The rules and the error shapes are those of each SDK's source.
import { json as readJson } from 'node:stream/consumers';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';

export const KEY = 'sk-ant-standin-0123456789abcdef';

const SIGNED = /^AWS4-HMAC-SHA256 Credential=STANDIN\/\d+\/eu-west-1\/bedrock\//;
const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  500: 'api_error',
  529: 'overloaded_error',
};
const PARAMETERS = [
  'model',
  'max_tokens',
  'messages',
  'system',
  'output_config',
  'cache_control',
  'metadata',
  'stop_sequences',
  'stream',
  'thinking',
  'tools',
  'tool_choice',
];
const SCHEMA_KEYWORDS = [
  'type',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'minItems',
  'anyOf',
  'allOf',
  'enum',
  'const',
  'format',
  'description',
  'title',
  '$ref',
  '$defs',
];

function schemaFault(schema) {
  const foreign = Object.keys(schema).find((key) => !SCHEMA_KEYWORDS.includes(key));
  if (foreign) return `'${foreign}' is not supported`;
  if (schema.minItems > 1) return "'minItems' other than 0 or 1 is not supported";
  if (schema.type === 'object' && schema.additionalProperties !== false)
    return "'additionalProperties' must be false";
  const inner = [
    schema.items ?? [],
    schema.anyOf ?? [],
    schema.allOf ?? [],
    ...[schema.properties, schema.$defs].map((map) => Object.values(map ?? {})),
  ];
  return inner.flat().map(schemaFault).find(Boolean);
}

export function decoded(base64) {
  const bytes = Buffer.from(base64, 'base64');
  return bytes[0] === 0x89 ? PNG.sync.read(bytes) : jpeg.decode(bytes);
}

/** The sizes in bytes are Bedrock's, which are the lower ones. */
function sizeFault(body, images) {
  const most = images.length > 20 ? 2000 : 8000;
  if (JSON.stringify(body).length > 20e6) return 'Request exceeds the maximum size';
  if (images.some(({ data }) => data.length > 5 * 2 ** 20)) return 'image exceeds 5 MB maximum';
  const sizes = [...new Set(images.map(({ data }) => data))].map(decoded);
  if (sizes.some(({ width, height }) => Math.max(width, height) > most))
    return `At least one of the image dimensions exceed max allowed size: ${most} pixels`;
}

function requestFault(body) {
  const {
    model,
    max_tokens: most,
    messages = [],
    output_config: { format, effort = 'high' } = {},
  } = body;
  const blocks = messages.flatMap(({ content }) => content);
  const images = blocks.filter(({ type }) => type === 'image').map(({ source }) => source);
  const magic = { 'image/png': 'iVBOR', 'image/jpeg': '/9j/' };
  const extra = Object.keys(body).find((key) => !PARAMETERS.includes(key));
  return [
    extra && `${extra}: Extra inputs are not permitted`,
    !model && 'model: Field required',
    !(Number.isInteger(most) && most > 0) && 'max_tokens: Field required',
    messages.at(-1)?.role !== 'user' && 'messages: the last one must be from the user',
    messages.some(({ role }) => !['user', 'assistant'].includes(role)) &&
      'messages: unexpected role',
    blocks.some(({ type, text }) => type === 'text' && !text.trim()) &&
      'messages: text content blocks must be non-empty',
    blocks.filter((block) => block.cache_control).length > 4 &&
      'A maximum of 4 blocks with cache_control may be provided',
    images.some(({ media_type: type, data }) => !data.startsWith(magic[type])) &&
      'Image does not match the provided media type',
    sizeFault(body, images),
    !['low', 'medium', 'high', 'xhigh', 'max'].includes(effort) &&
      'output_config.effort: unknown value',
    format &&
      (format.type === 'json_schema'
        ? schemaFault(format.schema)
        : 'output_config.format.type: unknown value'),
  ].find(Boolean);
}

/** What a scripted turn is told: the last message's JSON, and the ref of the line that fits. */
function viewOf(text) {
  const told = JSON.parse(text);
  const ref = (part) => {
    const line = told.screen.find((one) => one.includes(part));
    if (!line) throw new Error(`No line holds ${part}:\n${text}`);
    return /e\d+/.exec(line)[0];
  };
  return { ...told, ref };
}

/**
 * A Messages API whose model follows a script. An entry is a reply, or a function from the view to
 * one: a list of moves, `{ value }`, `{ text, stop }` or `{ status }`. The last entry repeats.
 */
export function messagesApi(script) {
  const requests = [];
  const handler = async (request, response) => {
    const send = (status, body) =>
      response
        .writeHead(status, {
          'content-type': 'application/json',
          'request-id': 'req_1',
          'retry-after-ms': '1',
        })
        .end(JSON.stringify(body));
    const refuse = (status, message) =>
      send(
        status,
        onBedrock
          ? { message }
          : {
              type: 'error',
              error: { type: ERROR_TYPES[status], message },
              request_id: 'req_1',
            },
      );
    const { anthropic_version: version = request.headers['anthropic-version'], ...body } =
      await readJson(request);
    const onBedrock = /^\/model\/([^/]+)\/invoke$/.exec(request.url);
    requests.push(body);
    if (request.url !== '/v1/messages' && !onBedrock) return refuse(404, 'Not found');
    const { authorization = '' } = request.headers;
    const isSigned = onBedrock && SIGNED.test(authorization);
    if (authorization !== `Bearer ${KEY}` && !isSigned)
      return refuse(onBedrock ? 403 : 401, 'invalid API key');
    const fault = version
      ? requestFault({ model: onBedrock?.[1], ...body })
      : 'anthropic-version: header is required';
    if (fault) return refuse(400, fault);
    const entry = script[Math.min(requests.length, script.length) - 1];
    let reply;
    try {
      reply = await (typeof entry === 'function'
        ? entry(viewOf(body.messages.at(-1).content.at(-1).text))
        : entry);
    } catch (error) {
      return refuse(400, error.message);
    }
    if (reply.status)
      return refuse(reply.status, reply.status === 529 ? 'Overloaded' : 'Slow down');
    const { value = { moves: reply }, text = JSON.stringify(value), stop = 'end_turn' } = reply;
    send(200, {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: text ? [{ type: 'text', text }] : [],
      stop_reason: stop,
      stop_sequence: null,
      usage: {
        input_tokens: 100,
        output_tokens: 20,
        cache_read_input_tokens: 7,
        cache_creation_input_tokens: 3,
      },
    });
  };
  return { requests, handler };
}

export const act = (verb, ref = null, text = null) => ({ move: 'act', verb, ref, text });
export const check = (kind, ref, text = null) => ({ move: 'check', kind, ref, text });
export const DONE = { move: 'done', reason: 'It is done.' };
export const blocked = (expected, seen) => ({
  move: 'blocked',
  reason: 'The app cannot do it.',
  expected,
  seen,
});

/** Signs in to the demo shop, and opens the cart with one Sencha in it. */
export const FILLS_THE_CART = [
  ({ ref }) => [
    act('fill', ref('@signin.email'), 'qa@example.com'),
    act('fillSecret', ref('@signin.password'), 'SHOP_PASSWORD'),
    { move: 'look' },
    act('tap', ref('@signin.submit')),
  ],
  ({ ref, screen }) => {
    const add = screen
      .slice(screen.findIndex((line) => line.includes('Sencha')))
      .find((line) => line.includes('Add to cart'));
    return [act('tap', /e\d+/.exec(add)[0]), act('tap', ref('@nav.cart'))];
  },
];

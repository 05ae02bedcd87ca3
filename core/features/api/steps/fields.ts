// What the steps and assertions on an API take.
import { z } from 'zod';
import { suspicionOf } from '../../../language/element/credential.ts';
import { boundShape, oneBound } from '../../../language/steps/assertions/compare.ts';
import {
  count,
  either,
  exactlyOne,
  fields,
  filledText,
  flag,
  isMap,
  list,
  mapOf,
  number,
  oneOf,
  oneOrMore,
  positive,
  positiveCount,
  regex,
  text,
  webAddress,
} from '../../../language/steps/schema/fields.ts';
import { jsonObject, jsonValue } from '../../../language/steps/schema/json.ts';
import { statusCode, uncountedMatcher } from '../../../language/steps/requests.ts';

const jsonPath = filledText.startsWith('$', 'must be a JSONPath, such as $.id or $.items[0].name');
const bound = either(isMap, fields(boundShape).superRefine(oneBound), count);
const saves = mapOf(jsonPath);

const operators = {
  equals: jsonValue.optional(),
  contains: jsonValue.optional(),
  matches: regex.optional(),
  exists: flag.optional(),
  count: bound.optional(),
  atLeast: number().optional(),
  atMost: number().optional(),
  schema: filledText.optional(),
};

const checkFields = fields(
  { at: jsonPath.optional(), header: filledText.optional(), ...operators },
  { example: '{ at: $.name, equals: Sencha }' },
)
  .superRefine(exactlyOne('at', 'header'))
  .superRefine(exactlyOne(...Object.keys(operators)));

// Elsewhere a null counts as absent. Values are compared as text, so "null" means the same.
const check = z.preprocess(
  (value) => (isMap(value) && value.equals === null ? { ...value, equals: 'null' } : value),
  checkFields,
);

const CLASS = /^[1-5]xx$/i;
const status = oneOrMore(
  either((value) => CLASS.test(String(value)), text.toLowerCase(), statusCode),
);

const filePart = fields(
  {
    file: filledText.optional(),
    text: text.optional(),
    filename: filledText.optional(),
    type: filledText.optional(),
  },
  { example: '{ file: files/cup.png, type: image/png }' },
).superRefine(exactlyOne('file', 'text'));

const requestShape = {
  method: filledText.optional(),
  url: webAddress.optional(),
  op: filledText.optional(),
  params: mapOf(oneOrMore(text)).optional(),
  query: mapOf(oneOrMore(text)).optional(),
  headers: mapOf(text).optional(),
  as: filledText.optional(),
  body: text.optional(),
  json: jsonValue.optional(),
  form: mapOf(oneOrMore(text)).optional(),
  multipart: mapOf(oneOrMore(either(isMap, filePart, text))).optional(),
};

export type Request = z.output<z.ZodObject<typeof requestShape>>;

function isWhole(request: Request, context: z.RefinementCtx): void {
  const { url, op, method, params, body, json, form, multipart } = request;
  const bodies = [body, json, form, multipart].filter((one) => one !== undefined).length;
  const faults: [unknown, string][] = [
    [op && method, 'An `op` has its own method.'],
    [url && params, '`params` fill in an `op`. With `url`, use `query`.'],
    [bodies > 1, 'It takes only one of `body`, `json`, `form` and `multipart`.'],
    [
      url && bodies > 0 && /^(get|head)$/i.test(method ?? 'GET'),
      'A body needs a `method` that takes one, such as POST.',
    ],
  ];
  exactlyOne('url', 'op')(request, context);
  for (const [holds, message] of faults) if (holds) context.addIssue({ code: 'custom', message });
}

const undo = fields(requestShape, { example: '{ method: DELETE, url: /trays/1 }' })
  .superRefine(isWhole)
  .refine(
    (request) => filesIn(request).length === 0,
    'An `undo` may be sent when the scenario is gone, so its parts have `text` and no `file`.',
  );

export const httpArgs = fields({
  ...requestShape,
  cookies: flag.optional(),
  status: status.optional(),
  saveBody: filledText.optional(),
  save: saves.optional(),
  check: list(check).optional(),
  contract: flag.optional(),
  timeout: positive.optional(),
  undo: undo.optional(),
})
  .superRefine(isWhole)
  .refine(
    ({ cookies, undo }) => !(cookies && undo),
    'An `undo` may be sent when the browser is gone, so it has no `cookies`. Send that request from `cleanup`.',
  )
  .refine(
    ({ timeout, status, check, method = 'GET' }) =>
      !timeout || ((status ?? check) && /^(get|head)$/i.test(method)),
    '`timeout` repeats the request, so it needs a `status` or a `check`, and GET or HEAD.',
  );

export const negativeArgs = fields({
  op: filledText,
  params: requestShape.params,
  json: requestShape.json,
  as: requestShape.as,
  save: saves.optional(),
  undo: undo.optional(),
  max: positiveCount.optional(),
});

export const replayArgs = fields({
  har: filledText,
  match: uncountedMatcher.optional(),
  compare: oneOf(['status', 'shape', 'body']).optional(),
  ignore: list(jsonPath).optional(),
  carry: list(jsonPath).optional(),
  writes: flag.optional(),
});

export const publishArgs = fields({
  topic: filledText.regex(/^[^+#]*$/, 'must not hold + or #'),
  json: jsonValue.optional(),
  body: text.optional(),
}).superRefine(exactlyOne('json', 'body'));

export const messageArgs = fields(
  {
    topic: filledText,
    check: list(check).optional(),
    save: saves.optional(),
    count: bound.optional(),
  },
  { example: '{ topic: orders/placed }' },
);

export const toolArgs = fields({ name: filledText, with: jsonObject.optional() });

export type Check = z.output<typeof check>;
export type HttpArgs = z.output<typeof httpArgs>;
export type NegativeArgs = z.output<typeof negativeArgs>;
export type ReplayArgs = z.output<typeof replayArgs>;
export type PublishArgs = z.output<typeof publishArgs>;
export type MessageArgs = z.output<typeof messageArgs>;
export type ToolArgs = z.output<typeof toolArgs>;

/** Such as `reserveTray` or `GET /trays`. */
export function requestTitle({ op, method = 'GET', url }: Request): string {
  return op ?? `${method} ${url}`;
}

/** What the request spells out under a credential's name. */
export function credentialsIn({
  headers,
  query,
  params,
  form,
  multipart,
  json,
}: Partial<Request>): string[] {
  const under = (name: string, value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => under(name, item));
    if (isMap(value)) return Object.entries(value).flatMap(([key, item]) => under(key, item));
    return typeof value === 'string' && suspicionOf(name) === 'sure' ? [value] : [];
  };
  // A stand-in such as "wrong" is an ordinary word, which is masked only where it stands.
  return under('', [headers, query, params, form, multipart, json]).filter(
    (value) => value.length >= (/\d/.test(value) ? 4 : 8),
  );
}

export function filesIn({ multipart = {} }: Request): string[] {
  return Object.values(multipart)
    .flat()
    .flatMap((part) => (typeof part === 'string' ? [] : (part.file ?? [])));
}

export function schemaFilesIn({ check = [] }: { check?: Check[] }): string[] {
  return check.flatMap(({ schema }) => schema ?? []);
}

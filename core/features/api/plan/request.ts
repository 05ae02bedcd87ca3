// From an operation and the values of its inputs to what a step says.
import { asLiteral, isWholeToken } from '../../../language/steps/schema/tokens.ts';
import { jsonText } from '../../../language/steps/schema/json.ts';
import { asParam } from '../contract/mutations.ts';
import { FORM_TYPE, JSON_TYPE, MULTIPART_TYPE } from '../contract/openapi.ts';
import type { Input, Operation } from '../discover/graph.ts';
import type { Request } from '../steps/fields.ts';
import { unsupported } from './outcomes.ts';

export type Values = Map<Input, unknown>;

const at = (values: Values, ...places: Input['in'][]): [Input, unknown][] =>
  [...values].filter(([input]) => places.includes(input.in));

function mapOf<Value>(
  pairs: [Input, unknown][],
  write: (value: unknown, input: Input) => Value,
): Record<string, Value> | undefined {
  return pairs.length > 0
    ? Object.fromEntries(pairs.map(([input, value]) => [input.name, write(value, input)]))
    : undefined;
}

function bodyOf({ id, method, mediaType }: Operation, values: Values): Request {
  const [fields, [[, whole] = []]] = [at(values, 'body'), at(values, 'wholeBody')];
  if (/^(GET|HEAD)$/.test(method))
    return fields.length > 0 || whole !== undefined
      ? unsupported(`${id} is a ${method} with a body, which Reins does not send.`)
      : {};
  if (mediaType === undefined || JSON_TYPE.test(mediaType))
    return { json: whole ?? mapOf(fields, (value) => value) ?? (mediaType && {}) };
  if (whole !== undefined) return { body: jsonText(whole) };
  if (mediaType === FORM_TYPE) return { form: mapOf(fields, asParam) };
  if (mediaType !== MULTIPART_TYPE) return {};
  const multipart = mapOf(fields, (value, { file }) =>
    file ? { filename: 'sample.txt', text: String(asParam(value)) } : asParam(value),
  );
  return { multipart: multipart ?? {} };
}

export function requestOf(operation: Operation, values: Values): Request {
  const { op, method, path } = operation;
  const body = bodyOf(operation, values);
  if (op)
    return {
      op: asLiteral(op),
      params: mapOf(at(values, 'path', 'query', 'header', 'cookie'), asParam),
      ...body,
    };
  const inPath = mapOf(at(values, 'path'), (value) =>
    isWholeToken(value) ? value : encodeURIComponent(String(asParam(value))),
  );
  return {
    method,
    url: asLiteral(path).replace(/\{([^}]*)\}/g, (_match, name: string) => inPath?.[name] ?? ''),
    query: mapOf(at(values, 'query'), asParam),
    headers: mapOf(at(values, 'header'), (value) => String(asParam(value))),
    ...body,
  };
}

// What each kind of witness says about operations.
import type { DeclaredOperation } from '../declared-operations.ts';
import { negativeCases, validRequest } from '../contract/mutations.ts';
import { JSON_TYPE, routeFor, routeKey, type OpenApi } from '../contract/openapi.ts';
import { typeOf } from '../contract/shape.ts';
import { UserError } from '../../../base/errors.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import type { Fact, Input } from './graph.ts';
import { inputsOf } from './inputs.ts';
import { outputsOf, schemaLike } from './outputs.ts';

const ID_LIKE = /^(\d+|[\da-f]{8}-[\da-f-]{27}|(?=.*\d)[\w-]{16,})$/i;

export function contractFacts({ operations }: OpenApi, origin: string): Fact[] {
  const counts = Map.groupBy(operations, ({ id }) => id);
  return operations.map((operation) => {
    const { id, method, path, tags, body, responses, emits } = operation;
    const statuses = Object.keys(responses).filter((key) => /^[1-5](\d\d|xx)$/i.test(key));
    const successes = statuses.filter((key) => key.startsWith('2'));
    const { content = {} } =
      (successes.length > 0 ? successes : ['default'])
        .map((key) => responses[key])
        .find((one) => one?.content) ?? {};
    const [, answer] =
      Object.entries(content).find(([type]) => JSON_TYPE.test(type) || type === '*/*') ?? [];
    if ('default' in responses && !statuses.some((key) => /^[23]/.test(key)))
      statuses.unshift('2xx');
    const name = counts.get(id)?.length === 1 ? id : `${method} ${path}`;
    const fact: Fact = {
      id: name,
      op: name,
      method,
      path,
      tags,
      emits,
      mediaType: body?.type,
      authority: 'contract',
      origin,
    };
    try {
      const inputs = inputsOf(operation);
      return {
        ...fact,
        inputs,
        ...outputsOf(answer ?? {}, operation),
        statuses: statuses.map((key) => Number(key) || key.toLowerCase()),
        breakable:
          (!body ||
            JSON_TYPE.test(body.type) ||
            (!body.required && inputs.every((one) => one.in !== 'body' || !one.required))) &&
          !negativeCases(operation, validRequest(operation, {})).next().done,
      };
    } catch (error) {
      if (error instanceof UserError) return { ...fact, blocked: error.message };
      throw error;
    }
  });
}

/** `known` routes lend their templates. Values that were sent are left out, as they may be secrets. */
export function observedFacts(
  log: Exchange[],
  known: Fact[],
  prefix: string,
  origin: string,
): Fact[] {
  const calls = log
    .filter(({ path }) => path.startsWith(`${prefix}/`))
    .map((exchange) => {
      const own = exchange.path.slice(prefix.length);
      let count = 0;
      const guess = own
        .split('/')
        .map((part) => (ID_LIKE.test(part) ? `{id${count++ || ''}}` : part))
        .join('/');
      return {
        ...exchange,
        path:
          routeFor(
            known.filter(({ method }) => method === exchange.method),
            own,
          )?.path ?? guess,
      };
    });
  return [...Map.groupBy(calls, routeKey).values()].flatMap((group): Fact[] => {
    const best = group.find(({ status }) => Number(status) < 300) ?? group[0];
    if (!best) return [];
    const [sent, answer] = [parseJson(best.requestBody ?? ''), parseJson(best.responseBody ?? '')];
    const fields = Object.entries(schemaLike(sent).properties ?? {});
    return [
      {
        method: best.method,
        path: best.path,
        inputs: fields.map(([name, part]) => ({
          name,
          type: typeOf(part),
          in: 'body',
          required: true,
        })),
        ...outputsOf({ schema: schemaLike(answer) }, best),
        statuses: [...new Set(group.map(({ status }) => Number(status)))].sort(),
        authority: 'observed',
        origin,
      },
    ];
  });
}

/** One that gives no method and path speaks of the known operation with its id. */
export function declaredFacts(
  declared: Record<string, DeclaredOperation>,
  known: Fact[],
  origin: string,
): Fact[] {
  return Object.entries(declared).map(([id, { inputs, outputs, emits, after, ...given }]) => {
    const same = known.find((one) => one.id === id || `${one.method} ${one.path}` === id);
    const { method = same?.method, path = same?.path } = given;
    if (!method || !path)
      throw new UserError(
        `api.operations.${id} needs a \`method\` and a \`path\`, as no evidence has that id.`,
      );
    const own = Object.entries(inputs ?? {}).map(([name, said]): Input => {
      const earlier = same?.inputs?.find((one) => one.name === name);
      const example =
        said.example === undefined || (said.type ?? earlier?.type ?? 'string') === 'string'
          ? said.example
          : parseJson(said.example);
      return {
        name,
        in: path.includes(`{${name}}`) ? 'path' : 'body',
        required: true,
        ...earlier,
        ...said,
        example: example ?? earlier?.example,
      };
    });
    return {
      ...given,
      id,
      method: method.toUpperCase(),
      path,
      inputs: inputs && [...(same?.inputs ?? []).filter(({ name }) => !(name in inputs)), ...own],
      outputs: outputs && Object.entries(outputs).map(([name, type]) => ({ name, type })),
      after: after === undefined ? undefined : [after].flat(),
      emits: emits === undefined ? undefined : [emits].flat(),
      authority: 'declared',
      origin,
    };
  });
}

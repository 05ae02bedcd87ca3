import { join } from 'node:path';
import { discoverGraph } from '../../../core/features/api/discover/discover.ts';
import { intentForAll } from '../../../core/features/api/plan/intent.ts';
import { planOf } from '../../../core/features/api/plan/plan.ts';
import { loadProject } from '../../../core/project/project.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { answering, apiConfig } from './fixtures.ts';

export const [number, words] = [{ type: 'integer' }, { type: 'string' }];
export const ok = { 200: { description: '' } };
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const listOf = (items) => ({ type: 'array', items });
export const makes = (schema, more) => ({ post: { responses: answering(schema, 201), ...more } });
export const lists = (schema) => ({ get: { responses: answering(schema) } });
export const reads = { get: { responses: ok } };
export const drops = { delete: { responses: ok } };

/** What `plan --all` makes of the operation, or `plan` of an intent's steps: its requests, or its reason. */
export async function planned(id, contract, api = {}, files = {}) {
  const root = tempFolder({
    'reins.config.yaml': apiConfig({
      url: 'http://127.0.0.1:1',
      openapi: 'api.yaml',
      disposable: true,
      ...api,
    }),
    'api.yaml': contract,
    ...files,
  });
  const [target] = (await loadProject(join(root, 'reins.config.yaml'))).targets;
  const graph = await discoverGraph(target);
  const isOfAll = typeof id === 'string';
  const intents = isOfAll
    ? intentForAll(graph, target.api.skip).filter(({ name }) => name === `${id} succeeds`)
    : [{ name: 'Intent', steps: id }];
  const [{ steps, reason }] = (await planOf(intents, graph, target, [], isOfAll)).scenarios;
  return reason ?? steps.flatMap(({ http }) => http ?? []);
}

/** The last request's parameters, each as the operation and the path that it was saved from. */
export function origins(requests) {
  if (typeof requests === 'string') return requests;
  const saved = Object.fromEntries(
    requests.flatMap(({ op, save = {} }) =>
      Object.entries(save).map(([name, path]) => [`\${vars.${name}}`, `${op} ${path}`]),
    ),
  );
  return Object.values(requests.at(-1).params).map((value) => saved[value] ?? value);
}

// The verbs and resources that the usual shapes of routes stand for.
import { wordsOf } from '../../../base/wording.ts';
import type { Operation } from '../discover/graph.ts';

const SYNONYMS = {
  read: ['get', 'fetch', 'show', 'view'],
  create: ['add', 'new'],
  update: ['edit', 'change', 'modify'],
  delete: ['remove', 'destroy'],
};

/** One spelling for `TeaCups`, `tea_cup` and `tea-cups`. */
export function resourceName(name: string): string {
  return wordsOf(name)
    .join('-')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh|tus)es$/, '')
    .replace(/(?<![su]|si)s$/, '');
}

export function verbName(verb: string): string {
  const word = wordsOf(verb).join('-');
  return Object.entries(SYNONYMS).find(([, others]) => others.includes(word))?.[0] ?? word;
}

const isParameter = (segment = ''): boolean => segment.includes('{');

export function meaningOf(
  method: string,
  path: string,
  isList: boolean,
): Pick<Operation, 'verb' | 'resource' | 'effect'> {
  const segments = path.split('/').filter(Boolean);
  const [last = 'root', before = 'root'] = segments.filter((one) => !isParameter(one)).reverse();
  const [resource, isItem] = [resourceName(last), isParameter(segments.at(-1))];
  const isPlural = resource !== wordsOf(last).join('-');
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) {
    const verb =
      method === 'GET' ? (!isItem && (isList || isPlural) ? 'list' : 'read') : method.toLowerCase();
    return { verb, resource, effect: 'read' };
  }
  if (method === 'DELETE') return { verb: 'delete', resource, effect: 'delete' };
  if (method !== 'POST' || isItem) return { verb: 'update', resource, effect: 'update' };
  // As in POST /trays/{id}/water.
  if (!isPlural && isParameter(segments.at(-2)))
    return { verb: resource, resource: resourceName(before), effect: 'update' };
  return { verb: 'create', resource, effect: 'create' };
}

/** What an input names one of, going by the path before it or by a name such as `trayId`. */
export function resourceNamedBy(name: string, path: string): string | undefined {
  const segments = path.split('/');
  const before = segments[segments.indexOf(`{${name}}`) - 1];
  if (before && !isParameter(before)) return resourceName(before);
  const words = wordsOf(name);
  return words.length > 1 && /^(id|slug)$/.test(words.at(-1) ?? '')
    ? resourceName(words.slice(0, -1).join('-'))
    : undefined;
}

// The verbs and resources that the usual shapes of routes stand for.
import { wordsOf } from '../../../base/wording.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import type { Input, Operation, Output } from '../discover/graph.ts';

const SYNONYMS = {
  read: ['get', 'fetch', 'show', 'view'],
  create: ['add', 'new'],
  update: ['edit', 'change', 'modify'],
  delete: ['remove', 'destroy'],
};

/** One spelling for `TeaCups`, `tea_cup` and `tea-cups`. */
export function resourceName(name: string): string {
  return wordsOf(name.replace(/\.(json|xml)$/, ''))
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
  const isPlural = resource !== wordsOf(last.replace(/\.(json|xml)$/, '')).join('-');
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

/** A POST that answers 200 with the one that has this name already, and else 201. */
export const mayFindOne = ({ method, effect, statuses }: Operation): boolean =>
  method === 'POST' && effect === 'create' && statuses.includes(200) && statuses.includes(201);

/** One spelling for `tray_id`, `trayId` and `trayid`. */
export const squashed = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Also `pull_request` for a `pull`, and `repository` for a `repo`. */
export function isSameResource(name: string, resource: string): boolean {
  const [one, other] = [squashed(resourceName(name)), squashed(resource)];
  return (
    one === other ||
    (other.length > 2 && (one.endsWith(other) || one.startsWith(other)) && !isKeyName(name))
  );
}

const ID = /^(id|uuid|guid|uid|sid|gid|identifier|pk)$/;
const KEY = /^(slug|key|name|login|username|number|code|sha)$/;

export const isIdName = (name: string): boolean =>
  ID.test(wordsOf(name).at(-1) ?? '') ||
  wordsOf(name)[0] === 'id' ||
  /^[a-z]{3,}(?<!val|[ou]|pa|gr)id$/.test(name);

export const isKeyName = (name: string): boolean => isIdName(name) || KEY.test(squashed(name));

/** It says nothing of what it is the key of. */
export const isGenericKey = (name: string): boolean =>
  ID.test(squashed(name)) ||
  /^(slug|key|name|number|index|code|type|value|path)$/.test(squashed(name));

/** A part of a path that names no stored thing, so that any valid value will do. */
export const isFreeValue = (name: string): boolean =>
  /^(q|query|search(term|text|query)?|term|text|keywords?|page(size|number)?|limit|offset|count|size|width|height|lat(itude)?|lo?ng(itude)?|lon|radius|position|amount|quantity)$/.test(
    squashed(name),
  );

/** A word for what a user is to something else. */
export const isRole = (name: string): boolean =>
  /^(member|collaborator|owner|assignee|reviewer|follower|subscriber|watcher|participant|admin)$/.test(
    resourceName(wordsOf(name).at(-1) ?? ''),
  );

/** What a name such as `trayId` or `tray_ids` names. */
export function resourceInName(name: string): string | undefined {
  const words = wordsOf(name);
  if (words.length > 1 && words[0] === 'id') return resourceName(words.slice(1).join('-'));
  const last = (words.pop() ?? '').replace(/s$/, '');
  return words.length > 0 && (ID.test(last) || last === 'slug')
    ? resourceName(words.join('-'))
    : undefined;
}

/** A part of a path that says what is done, and not to what: /orders/find/{id}. */
const isAction = (segment: string): boolean =>
  /^(get|list|all|find|search|show|view|by|id|create|add|new|update|edit|delete|remove|retrieve|resend)$/.test(
    wordsOf(segment)[0] ?? '',
  );

/** The path before the parameter, and before those right in front of it: /repos of /repos/{owner}/{repo}. */
export function collectionOf(name: string, path: string): string {
  const segments = path.split('/');
  const before = segments.slice(
    0,
    segments.findIndex((one) => one.includes(`{${name}}`)),
  );
  return before.slice(0, before.findLastIndex((one) => !isParameter(one)) + 1).join('/');
}

/** The last word of a path that is no action. */
export function resourceAt(path: string): string | undefined {
  const words = path.split('/').filter((one) => one && !isParameter(one));
  return resourceName(words.findLast((one) => !isAction(one)) ?? words.at(-1) ?? '') || undefined;
}

/** What a parameter names, going by the path before it. */
export function resourceBefore(name: string, path: string): string | undefined {
  return resourceAt(collectionOf(name, path));
}

/** Whether it is all that names the thing: a field, or a parameter alone between two words of the path. */
export function isSoleKey({ name, in: place }: Input, { path }: Pick<Operation, 'path'>): boolean {
  if (place !== 'path') return resourceInName(name) === undefined;
  return (
    `${path}/`.startsWith(`${collectionOf(name, path)}/{${name}}/`) && !path.includes(`{${name}}/{`)
  );
}

export function member(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(asLiteral(name))}]`;
}

/** The JSONPath of an output, given that of the answer or of its item. */
export function pathOf({ name, at = `@${member(name)}` }: Output, base: string): string {
  return at.startsWith('@') ? base + at.slice(1) : at;
}

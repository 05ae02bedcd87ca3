// What the shape of a route says must have been done before it is called.
import type { Operation } from '../discover/graph.ts';
import type { Catalog } from './catalog.ts';

/** By the last word of a route: the routes beside it that lead to its state. '' is the one above. */
const LEADS: [word: RegExp, earlier: string[]][] = [
  [/^(stop|pause|suspend|end|finish)$/, ['start']],
  [/^(cancel|abort|delete)$/, ['start', '']],
  [/^(accept|reject|decline|confirm|latest|last)$/, ['']],
  [/^resume$/, ['pause', 'suspend']],
  [/^reopen$/, ['close']],
];

export function preparerOf(operation: Operation, catalog: Catalog): Operation | undefined {
  return (
    putterOf(operation, catalog) ?? leaderOf(operation, catalog) ?? linkAbove(operation, catalog)
  );
}

/** As with PUT and DELETE /starred/{repo}: there is nothing to read or delete until it is put there. */
function putterOf({ method, path, items }: Operation, catalog: Catalog): Operation | undefined {
  if (items || !/^(GET|DELETE)$/.test(method) || !catalog.at('DELETE', path)) return undefined;
  if (!/\}\/?$/.test(path))
    return catalog.at('PUT', path) ?? (method === 'GET' ? undefined : catalog.at('POST', path));
  const isPosted =
    catalog.at('POST', path)?.effect === 'create' ||
    catalog.at('POST', path.replace(/\/[^/]*\/?$/, ''));
  return isPosted ? undefined : catalog.at('PUT', path);
}

function leaderOf({ path }: Operation, catalog: Catalog): Operation | undefined {
  const [, above = '', word = ''] = /^(.*)\/([^/{}]+)\/?$/.exec(path) ?? [];
  const earlier = word.startsWith('un')
    ? [word.slice(2)]
    : LEADS.find(([one]) => one.test(word))?.[1];
  return earlier
    ?.map((one) => (one ? `${above}/${one}` : above))
    .flatMap((route) =>
      route.endsWith('}') ? [] : (catalog.at('POST', route) ?? catalog.at('PUT', route) ?? []),
    )
    .at(0);
}

/** As with /members/{login}/rights, which has no answer for one who is no member. */
function linkAbove({ path }: Operation, catalog: Catalog): Operation | undefined {
  const put = catalog.at('PUT', path.replace(/(?<=\})\/[^{}]+$/, ''));
  return put && put.path !== path && catalog.isLink(put) ? put : undefined;
}

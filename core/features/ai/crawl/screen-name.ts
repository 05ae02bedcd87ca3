import { collapseSpace } from '../../../language/element/element.ts';
import type { Conceal } from '../../../language/element/describe.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import { cut } from '../../../results/reports/text.ts';
import type { MappedScreen, Move } from '../../../results/screen-map.ts';

const LONGEST = 60;

/** Its heading. Where another screen has that name, also what was pressed: `Teas (Search, Account)`. */
export function nameScreen(
  tree: ElementTree,
  from: { screen: MappedScreen; move: Move } | undefined,
  others: MappedScreen[],
  conceal: Conceal,
): string {
  const dialog = tree.elements.findLast(({ role }) => role === 'dialog');
  const heading = (dialog ? tree.descendantsOf(dialog) : tree.elements).find(
    ({ role }) => role === 'heading',
  );
  const base = cut(
    collapseSpace(conceal((heading?.label ?? tree.snapshot.title) || 'Screen')),
    LONGEST,
  );
  const isFree = (name: string): boolean => others.every((other) => other.name !== name);
  if (!from || isFree(base)) return base;
  const { screen, move } = from;
  const pressed = /"((?:\\.|[^"])*)"/.exec(move.title)?.[1] ?? move.title;
  const earlier = screen.name.startsWith(`${base} (`)
    ? screen.name.slice(base.length + 2).replace(/\)( \d+)?$/, ', ')
    : '';
  const wanted = `${base} (${cut(earlier + pressed, LONGEST)})`;
  let name = wanted;
  for (let count = 2; !isFree(name); count++) name = `${wanted} ${count}`;
  return name;
}

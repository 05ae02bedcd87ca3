import { Parser } from 'htmlparser2';
import { MAX_ELEMENTS } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { withCommas } from '../../base/limits.ts';

export type Attributes = Record<string, string>;

export function requireRoomAfter(count: number): void {
  if (count >= MAX_ELEMENTS)
    throw new UserError(`The screen is over the limit of ${withCommas(MAX_ELEMENTS)} elements.`);
}

/**
 * Visits each node in document order, with what the visit of its parent gave. `keeps` spares the
 * cost of the many attributes that say nothing.
 */
export function walkXml<Visited>(
  xml: string,
  keeps: (name: string, value: string) => boolean,
  visit: (tag: string, attributes: Attributes, parent: Visited | undefined) => Visited,
): void {
  const ancestors: Visited[] = [];
  let opening: { tag: string; attributes: Attributes } | undefined;
  const finishOpening = (): void => {
    if (opening) ancestors.push(visit(opening.tag, opening.attributes, ancestors.at(-1)));
    opening = undefined;
  };
  const handler = {
    onopentagname(tag: string): void {
      finishOpening();
      opening = { tag, attributes: {} };
    },
    onattribute(name: string, value: string): void {
      if (opening && keeps(name, value)) opening.attributes[name] = value;
    },
    onclosetag(): void {
      finishOpening();
      ancestors.pop();
    },
  };
  new Parser(handler, { xmlMode: true }).end(xml);
}

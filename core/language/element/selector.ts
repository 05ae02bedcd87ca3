/** The fields that say where an element stands on the screen, from another. */
export const RELATIONS = ['above', 'below', 'leftOf', 'rightOf'] as const;
export type Relation = (typeof RELATIONS)[number];

export interface Selector extends Partial<Record<Relation, Selector>> {
  id?: string | string[];
  idMatches?: string | string[];
  role?: string;
  name?: string;
  label?: string;
  labelMatches?: string;
  value?: string;
  text?: string;
  traits?: string[];
  css?: string;
  near?: Selector;
  within?: Selector;
  index?: number;
}

export function relationsOf(selector: Selector): [Relation, Selector][] {
  return RELATIONS.flatMap((key): [Relation, Selector][] =>
    selector[key] ? [[key, selector[key]]] : [],
  );
}

/** The selectors of the other elements by which this one is found. */
export function anchorsOf(selector: Selector): Selector[] {
  const beside = RELATIONS.map((key) => selector[key]);
  return [selector.within, selector.near, ...beside].filter((part) => part !== undefined);
}

/** The selector and every selector nested in it. */
export function selectorParts(selector: Selector): Selector[] {
  return [selector, ...anchorsOf(selector).flatMap(selectorParts)];
}

export function cssOf(selectors: Selector[]): string[] {
  return [...new Set(selectors.flatMap(selectorParts).flatMap((part) => part.css ?? []))];
}

/** Equal for selectors or steps that differ only in the order of their keys, which a schema may change. */
export function orderlessKey(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );
}

/** What it says that the element is called. */
export function wordsIn({ label, name }: Selector): string | undefined {
  return label ?? name;
}

export function isSameSelector(a: Selector, b: Selector): boolean {
  return orderlessKey(a) === orderlessKey(b);
}

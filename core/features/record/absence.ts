// Whether an element has gone, as opposed to its page having been left.
import type { Driver } from '../../engine/driver.ts';
import type { Snapshot } from '../../language/element/element.ts';
import { findAll } from '../../language/element/match.ts';
import type { Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';

/**
 * Equal for one page before and after a change to it. A form may post to its own path and get a
 * question there, which only the title tells apart. The title's counts and plurals do not matter.
 */
export function pageOf({ url = '', title = '' }: Snapshot): string {
  const { origin = '', pathname = '', hash = '' } = URL.parse(url) ?? {};
  const route = /^#!?\/[^?]*/.exec(hash)?.[0] ?? '';
  return `${origin}${pathname}${route} ${title.replace(/s\b|\P{L}/gu, '')}`;
}

/** A page that is still loading may yet show the element. `patience` is in seconds. */
export async function isGoneFrom(
  page: string,
  selector: Selector,
  app: Driver,
  patience: number,
): Promise<boolean> {
  const isAbsent = async (): Promise<boolean> => {
    const snapshot = await app.snapshot({ only: [selector] });
    return pageOf(snapshot) === page && findAll(new ElementTree(snapshot), selector).length === 0;
  };
  return (
    (await isAbsent()) && (await app.activity('judge', patience)).open.length === 0 && isAbsent()
  );
}

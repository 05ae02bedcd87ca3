// What a Playwright locator makes of an element that Reins has found.
import { randomUUID } from 'node:crypto';
import type { Locator } from 'playwright';
import type { Point } from '../../language/element/element.ts';
import type { Tab } from './tab.ts';

const LIMIT = { timeout: 2000 };

/** One link of a chain that starts at the page, such as `['getByRole', 'button']`. */
export type LocatorCall = [method: string, ...values: unknown[]];

export interface Located {
  isEnabled: boolean;
  /** Where Playwright would click, unless something else lies there. */
  centre: Point | undefined;
}

/** Undefined unless the locator finds that very element, shown, and no other. */
export async function tryLocator(
  { page, agents, reader }: Tab,
  ref: string,
  calls: LocatorCall[],
): Promise<Located | undefined> {
  type Chain = Record<string, (...values: unknown[]) => unknown>;
  const locator = calls.reduce<unknown>(
    (from, [method, ...values]) => (from as Chain)[method]?.(...values),
    page,
  ) as Locator;
  if ((await locator.count()) !== 1) return undefined;
  // The agent's world and the page's share no object, but they do share events.
  const [agent, type] = [agents.of(ref), randomUUID()];
  await agent.call('listenAt', ref, type);
  const middle = await locator.evaluate(
    (node: HTMLElement, own) => {
      node.dispatchEvent(new Event(own));
      const { x, y, width, height } = node.getBoundingClientRect();
      const point = { x: x + width / 2, y: y + height / 2 };
      const top = (node.getRootNode() as Document).elementFromPoint(point.x, point.y);
      const isOnTop = node.getClientRects().length === 1 && node.contains(top);
      return isOnTop ? point : undefined;
    },
    type,
    LIMIT,
  );
  if (!(await agent.call('wasHeard', type)) || !(await locator.isVisible())) return undefined;
  const centre = middle && (await reader.toViewport(agent, middle));
  return { isEnabled: await locator.isEnabled(LIMIT), centre };
}

/** The refs of the iframes around an element, outermost first. */
export function framesAround({ agents }: Tab, ref: string): string[] {
  const refs = [];
  for (let { host } = agents.of(ref); host; { host } = host.agent) refs.unshift(host.ref);
  return refs;
}

import { EventEmitter } from 'node:events';
import type { BrowserContext, Page } from 'playwright';
import type { Size } from '../../language/element/element.ts';

/** The pages that one driver may see. */
export type PageGroup = Pick<
  BrowserContext,
  'on' | 'route' | 'addInitScript' | 'cookies' | 'addCookies' | 'newPage' | 'close'
>;

const TRAFFIC = ['request', 'response', 'requestfinished', 'requestfailed'];

/** A tab of Reins's own and its popups, in a browser whose other tabs are the user's. */
export function ownTabsIn(context: BrowserContext, viewport: Size): PageGroup {
  const [events, pages] = [new EventEmitter(), new Set<Page>()];
  const routes: Parameters<PageGroup['route']>[] = [];
  const scripts: string[] = [];
  const adopt = async (page: Page): Promise<Page> => {
    pages.add(page);
    for (const name of TRAFFIC)
      page.on(name as 'request', (subject) => void events.emit(name, subject));
    page.on('popup', (popup) => void adopt(popup).catch(() => undefined));
    events.emit('page', page);
    await Promise.all([
      page.setViewportSize(viewport),
      ...routes.map((one) => page.route(...one)),
      ...scripts.map((script) => page.addInitScript(script)),
    ]);
    return page;
  };
  // With no listener, Playwright would dismiss the dialogs of the user's own tabs.
  context.on('dialog', () => undefined);
  const group = {
    on: (name: string, listener: () => void) => events.on(name, listener),
    addInitScript: async (script: string) => void scripts.push(script),
    cookies: (url?: string) => context.cookies(url ?? [...pages].map((page) => page.url())),
    addCookies: context.addCookies.bind(context),
    newPage: async () => adopt(await context.newPage()),
    async route(...route: (typeof routes)[number]) {
      routes.push(route);
      await Promise.all(pages.values().map((page) => page.route(...route)));
    },
    close: () => Promise.all(pages.values().map((page) => page.close())),
  };
  return group as unknown as PageGroup;
}

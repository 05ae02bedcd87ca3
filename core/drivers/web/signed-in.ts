// What makes a browser signed in: cookies, local storage, IndexedDB, and the tab's session storage.
import type { BrowserContext, Disposable, Page } from 'playwright';

export interface SignedIn {
  storageState: Awaited<ReturnType<BrowserContext['storageState']>>;
  session: { origin: string; entries: [string, string][] };
}

export async function readSignedIn(page: Page): Promise<string> {
  const state: SignedIn = {
    storageState: await page.context().storageState({ indexedDB: true }),
    session: await page.evaluate(() => ({
      origin: location.origin,
      entries: Object.entries<string>({ ...sessionStorage }),
    })),
  };
  return JSON.stringify(state);
}

/** To be disposed of after the first load, or signing out would never last. */
export function seedSessionStorage(page: Page, { session }: SignedIn): Promise<Disposable> {
  return page.addInitScript(({ origin, entries }) => {
    if (location.origin === origin)
      for (const [key, value] of entries) sessionStorage.setItem(key, value);
  }, session);
}

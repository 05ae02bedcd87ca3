import type { Browser } from 'playwright';

/**
 * Adds headers to the requests for one origin. Playwright's own ways would send them to every
 * host, or on through a redirect to another.
 */
export async function sendHeadersTo(
  browser: Browser,
  origin: string,
  added: Record<string, string>,
): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  const names = Object.keys(added).map((name) => name.toLowerCase());
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const own = Object.entries(request.headers).filter(
      ([name]) => !names.includes(name.toLowerCase()),
    );
    const headers = [...own, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
    // It fails only for a request that the page has given up.
    session.send('Fetch.continueRequest', { requestId, headers }).catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: `${origin}/*` }] });
}

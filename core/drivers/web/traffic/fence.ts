import type { Request } from 'playwright';
import type { DriverEvent } from '../../../engine/driver.ts';
import type { PageGroup } from '../page-group.ts';
import type { DevTools } from '../chromium/pipe.ts';
import type { Tab } from '../tab.ts';

type Allows = (url: URL) => boolean;

/** Keeps tabs from loading other sites. What a page embeds or fetches is its own affair. */
export class Fence {
  readonly #pages: PageGroup;
  readonly #emit: (event: DriverEvent) => void;
  #allows: Allows | undefined;
  #isUp = false;

  constructor(pages: PageGroup, emit: (event: DriverEvent) => void) {
    this.#pages = pages;
    this.#emit = emit;
  }

  /** The tab is the current one. */
  async set(allows: Allows | undefined, { session, firefox }: Tab): Promise<void> {
    this.#allows = allows;
    if (!allows || this.#isUp) return;
    this.#isUp = true;
    // Answering fails only when the page is gone.
    await this.#pages.route(
      (url) => this.#allows?.(url) === false,
      (route) => {
        const isStopped = loadsTab(route.request()) && this.#stops(route.request().url());
        return (isStopped ? route.abort('aborted') : route.fallback()).catch(() => undefined);
      },
    );
    if (session) await this.#watchRedirects(session);
    firefox?.stopRedirects((url) => this.#stops(url));
  }

  /** Playwright routes only the first request of a chain. */
  async #watchRedirects(session: DevTools): Promise<void> {
    const top = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      const answer =
        frameId === top && this.#stops(request.url)
          ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
          : session.send('Fetch.continueRequest', { requestId });
      answer.catch(() => undefined);
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  }

  #stops(url: string): boolean {
    const isOutside = this.#allows?.(new URL(url)) === false;
    if (isOutside) this.#emit({ type: 'fencedIn', url });
    return isOutside;
  }
}

function loadsTab(request: Request): boolean {
  try {
    return request.isNavigationRequest() && request.frame().parentFrame() === null;
  } catch {
    // The first request of a popup comes before its frame does.
    return true;
  }
}

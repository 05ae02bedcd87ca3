import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'playwright';
import type { Target } from '../../project/target.ts';
import type { DriverEvent } from '../../engine/driver.ts';
import type { DevToolsPipe } from './chromium/pipe.ts';
import { lostBrowser } from './failures.ts';
import { FirefoxPage } from './firefox/firefox-page.ts';
import type { BidiRelay } from './firefox/relay.ts';
import type { OpenRequests } from './traffic/open-requests.ts';
import type { PageGroup } from './page-group.ts';
import { Tab } from './tab.ts';
import { shiftWorkerClocks } from './worker-clock.ts';

/** A tab's calls fail a moment before the news comes that it has closed. */
const CLOSING_MS = 500;

export interface TabSetting {
  context: PageGroup;
  target: Target;
  isChromium: boolean;
  pipe: DevToolsPipe | undefined;
  relay: BidiRelay | undefined;
  /** How far the scenario's clock is ahead of the real one. */
  clockOffsetMs: number | undefined;
}

interface Entry {
  tab: Promise<Tab>;
  opener?: Page | null;
  closed: Promise<unknown>;
}

/** The open tabs of one context, and which of them is current. */
export class Tabs {
  onSwitch: () => void = () => {};
  readonly #entries = new Map<Page, Entry>();
  readonly #emit: (event: DriverEvent) => void;
  readonly #pipe: DevToolsPipe | undefined;
  #current: Page | undefined;
  #opened = 0;

  constructor(setting: TabSetting, requests: OpenRequests, emit: (event: DriverEvent) => void) {
    this.#emit = emit;
    this.#pipe = setting.pipe;
    setting.context.on('page', (page) => {
      const id = this.#opened++;
      const entry: Entry = {
        tab: prepare(id, page, setting, requests),
        closed: new Promise((resolve) => page.once('close', resolve)),
      };
      this.#entries.set(page, entry);
      this.#current ??= page;
      void page.opener().then((opener) => (entry.opener = opener));
      page.on('close', () => this.#remove(page, entry));
      page.on('crash', () => emit({ type: 'lost', error: lostBrowser('crashed') }));
      if (id > 0) emit({ type: 'tabOpened', id });
    });
  }

  async current(): Promise<Tab> {
    const entry = this.#current && this.#entries.get(this.#current);
    if (!entry) throw lostBrowser('closed');
    return entry.tab;
  }

  get currentPage(): Page | undefined {
    return this.#current;
  }

  isCurrent(page: Page): boolean {
    return page === this.#current;
  }

  all(): Promise<Tab[]> {
    return Promise.all(this.#entries.values().map(({ tab }) => tab));
  }

  switchTo({ page }: Tab): void {
    if (!this.#entries.has(page) || page === this.#current) return;
    this.#current = page;
    this.onSwitch();
  }

  /** Whether a call on the tab failed only because it closed, leaving another to go on in. */
  async hasGivenWay({ page }: Tab): Promise<boolean> {
    const entry = this.#entries.get(page);
    if (entry && this.#entries.size > 1) await Promise.race([entry.closed, delay(CLOSING_MS)]);
    return page.isClosed() && this.#entries.size > 0;
  }

  #remove(page: Page, { opener }: Entry): void {
    this.#entries.delete(page);
    const next = opener && this.#entries.has(opener) ? opener : [...this.#entries.keys()].at(-1);
    const how = this.#pipe?.isFrozen ? 'frozen' : 'closed';
    if (!next) return this.#emit({ type: 'lost', error: lostBrowser(how) });
    if (page === this.#current) {
      this.#current = next;
      this.onSwitch();
    }
    this.#emit({ type: 'tabClosed' });
  }
}

async function prepare(
  id: number,
  page: Page,
  { target, isChromium, pipe, relay, clockOffsetMs }: TabSetting,
  requests: OpenRequests,
): Promise<Tab> {
  // These fail only for a tab that has closed already, which then never takes a call.
  const session = isChromium
    ? await page
        .context()
        .newCDPSession(page)
        .then((own) => pipe?.direct(own) ?? own)
        .catch(() => undefined)
    : undefined;
  if (session && clockOffsetMs !== undefined)
    await shiftWorkerClocks(session, pipe, clockOffsetMs).catch(() => undefined);
  const rate = target.browser.cpuSlowdown;
  if (rate > 1)
    await session?.send('Emulation.setCPUThrottlingRate', { rate }).catch(() => undefined);
  session?.on('Target.targetCreated', ({ targetInfo }) => requests.noteWorker(targetInfo.url));
  void session
    ?.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] })
    .catch(() => undefined);
  const firefox = relay && new FirefoxPage(relay, await relay.contextOf(page).catch(() => ''));
  return new Tab(id, { page, session, firefox }, target.idAttribute, (url) =>
    requests.isAwaited(url),
  );
}

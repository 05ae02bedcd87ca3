import { setTimeout as delay } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright';
import type { Target } from '../../config/target.ts';
import type { Point, Snapshot, UiElement } from '../../element/element.ts';
import { UserError } from '../../element/errors.ts';
import type {
  App,
  Capability,
  KeyAction,
  PointerAction,
  Reach,
  ReachOptions,
  SnapshotQuery,
} from '../../steps/app.ts';
import type { Driver, DriverEvent, Picture, Pointed } from '../driver.ts';
import { isConnectionGone, keyFailure, lostBrowser, navigationFailure } from './failures.ts';
import { FrameAgents, unlessGone } from './frame-agents.ts';
import { watchPage } from './page-events.ts';
import { PageReader } from './page-reader.ts';
import { capture, streamFrames } from './screencast.ts';

export const WEB_CAPABILITIES = new Set<Capability>(['hover', 'navigation', 'options', 'css']);

const ANSWER_TIMEOUT_MS = 30_000;
const LOAD_TIMEOUT_MS = 10_000;
const SETTLE_TIMEOUT_MS = 500;

export class WebDriver implements Driver {
  readonly capabilities = WEB_CAPABILITIES;
  readonly #page: Page;
  readonly #session: CDPSession;
  readonly #target: Target;
  readonly #agents: FrameAgents;
  readonly #reader: PageReader;
  #isClosing = false;

  constructor(
    page: Page,
    session: CDPSession,
    target: Target,
    onEvent: (event: DriverEvent) => void,
  ) {
    this.#page = page;
    this.#session = session;
    this.#target = target;
    this.#agents = new FrameAgents(page, session);
    this.#reader = new PageReader(this.#agents, target.idAttribute);
    watchPage(page, (event) => {
      if (!this.#isClosing) onEvent(event);
    });
  }

  async launch(): Promise<void> {
    await this.navigate(this.#target.url);
    // Going back must not reach the blank page on which a tab starts.
    await this.#session.send('Page.resetNavigationHistory').catch(() => undefined);
    if (this.#target.startWhen) return;
    // One slow image is no reason not to start.
    await this.#page.waitForLoadState('load', { timeout: LOAD_TIMEOUT_MS }).catch(() => undefined);
  }

  snapshot(query?: SnapshotQuery): Promise<Snapshot> {
    return this.#reader.snapshot(query);
  }

  reach(ref: string, options: ReachOptions): Promise<Reach> {
    return this.#reader.reach(ref, options);
  }

  pointedAt(point: Point): Promise<Pointed | undefined> {
    return this.#reader.pointedAt(point);
  }

  pick(point: Point, purpose: ReachOptions['purpose'] = 'act'): Promise<string[]> {
    return this.#reader.pick(point, purpose);
  }

  async changed(): Promise<void> {
    await unlessGone(async () => (await this.#agents.top()).call('changed'));
  }

  async pointer(actions: PointerAction[]): Promise<void> {
    const { mouse, keyboard } = this.#page;
    const held = [...new Set(actions.flatMap(({ modifiers }) => modifiers ?? []))];
    for (const key of held) await keyboard.down(key);
    for (const [at, { phase, point, button, clicks = 1 }] of actions.entries()) {
      if (phase === 'move' || at === 0) await mouse.move(point.x, point.y);
      if (phase !== 'move') await mouse[phase]({ button, clickCount: clicks });
    }
    for (const key of held) await keyboard.up(key);
    if (actions.at(-1)?.phase === 'up') await this.#settle();
  }

  async scroll(from: Point, by: Point): Promise<void> {
    await this.#page.mouse.move(from.x, from.y);
    await this.#page.mouse.wheel(by.x, by.y);
    // The compositor scrolls first; the page hears of it, and redraws its rows, a frame later.
    await this.#settle();
    await this.#settle();
  }

  async keys(action: KeyAction): Promise<void> {
    const { keyboard } = this.#page;
    if (action.kind === 'type') return keyboard.type(action.text);
    if (action.kind === 'insert') return keyboard.insertText(action.text);
    if (action.kind === 'press') {
      await keyboard.press(action.keys).catch((error: unknown) => {
        throw keyFailure(error);
      });
      return this.#settle();
    }
    const caret = action.text.length;
    await this.#session.send('Input.imeSetComposition', {
      text: action.text,
      selectionStart: caret,
      selectionEnd: caret,
    });
  }

  async focus(ref: string, selection?: 'all' | 'end'): Promise<void> {
    const isFocused = await unlessGone(() => this.#agents.of(ref).call('focus', ref, selection));
    if (!isFocused)
      throw new UserError('The element would not take the focus, so no key was sent.');
  }

  async replaceText({ ref, accepts }: UiElement, text: string): Promise<void> {
    await this.focus(ref, accepts === 'value' ? undefined : 'all');
    if (accepts === 'value')
      await unlessGone(() => this.#agents.of(ref).call('setValue', ref, text));
    else if (text === '') await this.#page.keyboard.press('Delete');
    else await this.#page.keyboard.insertText(text);
    await this.#settle();
  }

  async optionsOf(ref: string): ReturnType<App['optionsOf']> {
    const list = await unlessGone(() => this.#agents.of(ref).call('options', ref));
    return list ?? { multiple: false, options: [] };
  }

  async chooseOptions(ref: string, positions: number[]): Promise<void> {
    const chosen = await unlessGone(() => this.#agents.of(ref).call('choose', ref, positions));
    if (!chosen) throw new UserError('The list left the page before the option was chosen.');
    await this.#settle();
  }

  async navigate(address: string): Promise<void> {
    const url = URL.parse(address, this.#target.url);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new UserError(`${JSON.stringify(address)} is not a web address.`);
    }
    await this.#load(url.href, (options) => this.#page.goto(url.href, options));
  }

  async reload(): Promise<void> {
    await this.#load(this.#page.url(), (options) => this.#page.reload(options));
  }

  async back(): Promise<void> {
    const { currentIndex, entries } = await this.#session.send('Page.getNavigationHistory');
    const previous = entries[currentIndex - 1]?.url;
    if (!previous || previous === 'about:blank')
      throw new UserError('There is no page to go back to.');
    await this.#load(previous, (options) => this.#page.goBack(options));
  }

  async screenshot(blackOut: string[]): Promise<Picture> {
    const byDocument = Map.groupBy(blackOut, (ref) => this.#agents.of(ref));
    try {
      for (const [agent, refs] of byDocument) await agent.call('blackOut', refs);
      // Another process paints a cross-site iframe, in its own time.
      for (const agent of byDocument.keys()) if (agent.host) await agent.call('settle');
      return await capture(this.#session, 'jpeg');
    } finally {
      for (const agent of byDocument.keys()) await unlessGone(() => agent.call('blackOut', []));
    }
  }

  frames(onFrame: (picture: Picture) => void): Promise<void> {
    const size = this.#page.viewportSize() ?? this.#target.browser.viewport;
    return streamFrames(this.#session, size, onFrame);
  }

  async listensToKeys(ref: string): Promise<boolean> {
    const listeners = await unlessGone(async () => {
      const agent = this.#agents.of(ref);
      const objectId = await agent.handleOf(ref);
      if (!objectId) return [];
      // Without `pierce`, only listeners of the agent's own world would be listed.
      return (await agent.session.send('DOMDebugger.getEventListeners', { objectId, pierce: true }))
        .listeners;
    });
    return listeners?.some(({ type }) => type === 'keyup') ?? false;
  }

  explain(error: unknown): unknown {
    return isConnectionGone(error) ? lostBrowser('closed') : error;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    // A context whose browser has died is as closed as it can be.
    await this.#page
      .context()
      .close()
      .catch(() => undefined);
  }

  async #load(
    url: string,
    go: (options: { waitUntil: 'commit'; timeout: number }) => Promise<unknown>,
  ): Promise<void> {
    await go({ waitUntil: 'commit', timeout: ANSWER_TIMEOUT_MS }).catch((error: unknown) => {
      throw navigationFailure(url, error);
    });
  }

  async #settle(): Promise<void> {
    const settled = unlessGone(async () => (await this.#agents.top()).call('settle'));
    // While another page is on its way this one answers nothing. That wait is the next step's.
    await Promise.race([settled, delay(SETTLE_TIMEOUT_MS, undefined, { ref: false })]);
  }
}

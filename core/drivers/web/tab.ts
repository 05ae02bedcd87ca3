import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Page, Response } from 'playwright';
import type { Point, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { KeyAction, Modifier, PointerAction } from '../../language/steps/app.ts';
import type { Picture } from '../../engine/driver.ts';
import { isolatedLink, portableLink } from './agent/agent-link.ts';
import { END_OF_TEXT, replaceInEditor } from './editor.ts';
import { keyFailure, lostBrowser, navigationFailure } from './failures.ts';
import type { FirefoxPage } from './firefox/firefox-page.ts';
import { FrameAgents, unlessGone } from './agent/frame-agents.ts';
import { PageReader } from './agent/page-reader.ts';
import { Receipts } from './agent/receipts.ts';
import { capture } from './screencast.ts';
import type { DevTools } from './chromium/pipe.ts';

const ANSWER_TIMEOUT_MS = 30_000;
const SETTLE_TIMEOUT_MS = 500;
const DRAG_TICK_MS = 50;
const CORNER: Point = { x: 0, y: 0 };

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

type Go = (options: { waitUntil: 'commit'; timeout: number }) => Promise<Response | null>;

/** One page, and the input that it can be sent. */
export class Tab {
  readonly id: number;
  readonly page: Page;
  /** Only Chromium has one. */
  readonly session: DevTools | undefined;
  readonly firefox: FirefoxPage | undefined;
  readonly agents: FrameAgents;
  readonly reader: PageReader;
  readonly receipts: Receipts = new Receipts(this);
  isPressed = false;
  #pointerAt: Point | undefined;
  /** When the pointer last moved, unless a button has been used since. */
  #movedAt = Infinity;
  /** Where the last two gestures ended. */
  #rests: [earlier: Point, last: Point] = [CORNER, CORNER];

  constructor(
    id: number,
    { page, session, firefox }: Pick<Tab, 'page' | 'session' | 'firefox'>,
    idAttribute: string,
    isAwaited: (url: string) => boolean,
  ) {
    this.id = id;
    this.page = page;
    this.session = session;
    this.firefox = firefox;
    this.agents = new FrameAgents(async () => {
      if (page.isClosed()) throw lostBrowser('closed');
      if (session) return isolatedLink(page, session);
      return firefox?.link() ?? portableLink(page.mainFrame());
    });
    this.reader = new PageReader(this.agents, idAttribute, isAwaited);
  }

  async pointer(actions: PointerAction[]): Promise<void> {
    const { keyboard } = this.page;
    const held = [...new Set(actions.flatMap(({ modifiers }) => modifiers ?? []))];
    for (const key of held) await keyboard.down(key);
    await this.#showRest(actions[0]);
    const click = clickIn(actions);
    if (this.firefox) await this.firefox.pointer(actions);
    else if (click) await this.#click(click, held.length > 0);
    else await this.#oneByOne(actions);
    for (const key of held) await keyboard.up(key);
    const last = actions.at(-1);
    if (last?.phase === 'move') this.#movedAt = performance.now();
    if (last) this.#rests = [this.#rests[1], last.point];
    const button = actions.findLast(({ phase }) => phase !== 'move');
    if (button) this.isPressed = button.phase === 'down';
    if (button && button === last) this.#movedAt = Infinity;
    if (last?.phase === 'up') await this.settle(click !== undefined);
  }

  async #oneByOne(actions: PointerAction[]): Promise<void> {
    const { mouse } = this.page;
    for (const [at, { phase, point, button, clicks = 1 }] of actions.entries()) {
      // A move waits for a frame, so a press where the pointer is goes without.
      if (phase === 'move' || (at === 0 && !isDeepStrictEqual(point, this.#pointerAt)))
        await mouse.move(point.x, point.y);
      this.#pointerAt = phase === 'move' ? point : undefined;
      if (phase !== 'move') await mouse[phase]({ button, clickCount: clicks });
    }
  }

  /** Sent together, the move does not wait for a frame of its own. */
  async #click({ point, button = 'left' }: PointerAction, isModified: boolean): Promise<void> {
    const { session } = this;
    this.#pointerAt = undefined;
    if (!session || isModified || this.isPressed)
      return this.page.mouse.click(point.x, point.y, { button });
    const press = { ...point, button, clickCount: 1 };
    const method = 'Input.dispatchMouseEvent';
    await Promise.all([
      session.send(method, { type: 'mouseMoved', ...point }),
      session.send(method, {
        type: 'mousePressed',
        ...press,
        buttons: BUTTON_BITS[button],
        force: 0.5,
      }),
      session.send(method, { type: 'mouseReleased', ...press }),
    ]);
  }

  /**
   * A browser repeats `dragover` under a pointer that rests, but not for sent input. A drop needs
   * one on whatever has come to lie there, such as a mark, which the first move only enters.
   */
  async #showRest(next: PointerAction | undefined): Promise<void> {
    if (next?.phase !== 'up' || performance.now() - this.#movedAt < DRAG_TICK_MS) return;
    for (let ticks = 0; ticks < 2; ticks++) await this.page.mouse.move(next.point.x, next.point.y);
  }

  release(): Promise<void> {
    return this.pointer([{ phase: 'up', point: this.#rests[1] }]);
  }

  /** Takes the pointer back to where it was before the last gesture. */
  withdraw(): Promise<void> {
    return this.pointer([{ phase: 'move', point: this.#rests[0] }]);
  }

  async touch(moments: Point[][]): Promise<void> {
    for (const [at, fingers] of moments.entries()) {
      const touchPoints = fingers.map((point, id) => ({ ...point, id }));
      await this.session?.send('Input.dispatchTouchEvent', {
        type: at === 0 ? 'touchStart' : 'touchMove',
        touchPoints,
      });
    }
    // A finger that rests before it lifts flings nothing, so the same gesture ends in the same place.
    await delay(SETTLE_TIMEOUT_MS / 4);
    await this.session?.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await this.settle();
  }

  async scroll(from: Point, by: Point, modifiers: Modifier[] = []): Promise<void> {
    const { keyboard, mouse } = this.page;
    await this.pointer([{ phase: 'move', point: from }]);
    // Playwright turns the wheel where it has last put the pointer itself.
    if (this.firefox) await mouse.move(from.x, from.y);
    for (const key of modifiers) await keyboard.down(key);
    await (this.firefox
      ? mouse.wheel(Math.round(by.x), Math.round(by.y))
      : mouse.wheel(by.x, by.y));
    for (const key of modifiers) await keyboard.up(key);
    // The compositor scrolls first; the page hears of it, and redraws its rows, a frame later.
    await this.settle();
    await this.settle();
  }

  async keys(action: KeyAction): Promise<void> {
    const { keyboard } = this.page;
    if (action.kind === 'type') return (this.firefox ?? keyboard).type(action.text);
    if (action.kind === 'insert') return this.#insert(action.text);
    if (action.kind === 'press') {
      await keyboard.press(action.keys).catch((error: unknown) => {
        throw keyFailure(error);
      });
      return this.settle(true);
    }
    const { text } = action;
    await this.session?.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }

  async #insert(text: string): Promise<void> {
    const { session, firefox, agents, page } = this;
    if (session) return void (await session.send('Input.insertText', { text }));
    if (!firefox) return page.keyboard.insertText(text);
    const isInserted = await unlessGone(async () => {
      for (let agent = await agents.top(); ;) {
        const outcome = await agent.call('insertText', text);
        if (typeof outcome === 'boolean') return outcome;
        agent = await agents.inside(agent, outcome);
      }
    });
    if (isInserted === false) await firefox.type(text);
  }

  async focus(ref: string, selection?: 'all' | 'end'): Promise<void> {
    const isFocused = await unlessGone(() => this.agents.of(ref).call('focus', ref, selection));
    if (!isFocused)
      throw new UserError('The element would not take the focus, so no key was sent.');
    if (selection !== 'end') return;
    const needsKey = await unlessGone(async () => {
      const agent = this.agents.of(ref);
      if (await agent.call('isEditorAt', ref)) return true;
      return this.firefox && !(await agent.call('caretToEnd', ref));
    });
    if (needsKey) await this.keys({ kind: 'press', keys: END_OF_TEXT });
  }

  async replaceText({ ref, accepts, editor }: UiElement, text: string): Promise<void> {
    await this.focus(ref, accepts === 'value' || editor ? undefined : 'all');
    if (editor) return replaceInEditor(this, ref, text);
    if (accepts === 'value')
      await unlessGone(() => this.agents.of(ref).call('setValue', ref, text));
    else if (text === '') await this.page.keyboard.press('Delete');
    else await this.keys({ kind: 'insert', text });
    await this.settle(true);
  }

  async chooseOptions(ref: string, positions: number[]): Promise<void> {
    const chosen = await unlessGone(() => this.agents.of(ref).call('choose', ref, positions));
    if (!chosen) throw new UserError('The list left the page before the option was chosen.');
    await this.settle(true);
  }

  async load(url: string, go: Go): Promise<Response | null> {
    try {
      const response = await go({ waitUntil: 'commit', timeout: ANSWER_TIMEOUT_MS });
      const challenge = response?.status() === 401 && response.headers()['www-authenticate'];
      // The full browser fails by itself, and the headless shell shows the refusal as a page.
      if (/^(basic|digest|ntlm|negotiate)\b/i.test(challenge || ''))
        throw new Error('INVALID_AUTH');
      return response;
    } catch (error) {
      throw navigationFailure(url, error);
    }
  }

  async travel(way: 'back' | 'forward'): Promise<void> {
    const { page, session } = this;
    // For a moment after a navigation, the history cannot be read.
    await this.settle();
    const history = await session?.send('Page.getNavigationHistory');
    const from = page.url();
    const url = history
      ? history.entries[history.currentIndex + (way === 'back' ? -1 : 1)]?.url
      : from;
    const nowhere = new UserError(`There is no page to go ${way} to.`);
    if (!url || url === 'about:blank') throw nowhere;
    const response = await this.load(url, (options) =>
      way === 'back' ? page.goBack(options) : page.goForward(options),
    );
    if (!history && (page.url() === 'about:blank' || (!response && page.url() === from)))
      throw nowhere;
  }

  async screenshot(blackOut: string[], format: Picture['format']): Promise<Picture> {
    const byDocument = Map.groupBy(blackOut, (ref) => this.agents.of(ref));
    // Only a lossless picture is compared with another.
    const hideCaret = async (isHidden: boolean): Promise<void> =>
      format === 'png'
        ? this.agents.forEach((agent) => agent.call('hideCaret', isHidden))
        : undefined;
    try {
      await hideCaret(true);
      for (const [agent, refs] of byDocument) await agent.call('blackOut', refs);
      // Another process paints a cross-site iframe, in its own time.
      for (const agent of byDocument.keys()) if (agent.host) await agent.call('settle');
      return await capture(this, format);
    } finally {
      await hideCaret(false);
      for (const agent of byDocument.keys()) await unlessGone(() => agent.call('blackOut', []));
    }
  }

  /** After `isPlain` input, a page that has nothing under way needs no frame. */
  async settle(isPlain = false): Promise<void> {
    const settled = unlessGone(async () => (await this.agents.top()).call('settle', isPlain));
    // While another page is on its way this one answers nothing. That wait is the next step's.
    await Promise.race([settled, delay(SETTLE_TIMEOUT_MS, undefined, { ref: false })]);
  }
}

/** The press, if the actions are one plain click. */
function clickIn(actions: PointerAction[]): PointerAction | undefined {
  const [, press] = actions;
  const isClick =
    actions.map(({ phase }) => phase).join() === 'move,down,up' &&
    actions.every(({ point, clicks = 1 }) => point === press?.point && clicks === 1);
  return isClick ? press : undefined;
}

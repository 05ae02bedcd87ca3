import type { BrowserContext, Page } from 'playwright';
import type { OpenList } from '../../language/element/open-list.ts';
import type {
  Axis,
  Frame,
  Point,
  Size,
  Snapshot,
  UiElement,
} from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type {
  Activity,
  App,
  Download,
  InputAim,
  QuietPurpose,
  Receipt,
  KeyAction,
  Modifier,
  PageScript,
  PointerAction,
  Reach,
  ReachOptions,
} from '../../language/steps/app.ts';
import type { SnapshotQuery } from '../../language/element/snapshot-query.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import type { Exchange, Mock } from '../../language/steps/requests.ts';
import type {
  Driver,
  DriverEvent,
  Observation,
  Opening,
  PickPurpose,
  Picture,
  Pointed,
  StoredValue,
} from '../../engine/driver.ts';
import { cookiesFor, keepCookies } from './cookie-jar.ts';
import { readEditor } from './editor.ts';
import { isConnectionGone, lostBrowser } from './failures.ts';
import { Fence } from './traffic/fence.ts';
import { unlessGone } from './agent/frame-agents.ts';
import { Network } from './traffic/network.ts';
import { AwaitedMessages } from './traffic/awaited-messages.ts';
import { OpenRequests } from './traffic/open-requests.ts';
import { lettingThrough } from './traffic/service-workers.ts';
import { watchSharedWorkers } from './traffic/shared-workers.ts';
import { framesAround, type Located, type LocatorCall, tryLocator } from './locator-trial.ts';
import { watchInput } from './outside-input.ts';
import { PageActivity } from './page-activity.ts';
import { watchPage } from './page-events.ts';
import { CHOOSER_REF, dropFiles, PageFiles, refuseSeveral } from './page-files.ts';
import { runScript } from './page-script.ts';
import { streamFrames } from './screencast.ts';
import { readSignedIn, seedSessionStorage, type SignedIn } from './signed-in.ts';
import type { Tab } from './tab.ts';
import { Tabs, type TabSetting } from './tabs.ts';
import { WindowObserver } from './window-observer.ts';

const LOAD_TIMEOUT_MS = 10_000;

export interface WebSetting extends TabSetting {
  capabilities: ReadonlySet<Capability>;
  signedIn: SignedIn | undefined;
  delay: Opening['delay'];
  refuses: Opening['refuses'];
  judgesBody: Opening['judgesBody'];
  onClosed: (() => Promise<void>) | undefined;
}

/** One browser context. Each call goes to its current tab. */
export class BrowserDriver implements Driver {
  readonly capabilities: ReadonlySet<Capability>;
  readonly #setting: WebSetting;
  readonly #emit: (event: DriverEvent) => void;
  readonly #tabs: Tabs;
  readonly #network: Network;
  readonly #requests: OpenRequests;
  readonly #activity: PageActivity;
  readonly #fence: Fence;
  readonly #files = new PageFiles();
  readonly #viewers: ((picture: Picture) => void)[] = [];
  #stream: Promise<(() => Promise<void>) | undefined> | undefined;
  #isClosing = false;
  #hadOutsideInput = false;

  /** The context has no page yet. */
  constructor(setting: WebSetting, onEvent: (event: DriverEvent) => void) {
    const { context, target } = (this.#setting = setting);
    const emit = (this.#emit = (event: DriverEvent): void => {
      if (!this.#isClosing) onEvent(event);
    });
    this.capabilities = setting.capabilities;
    this.#network = new Network(context, target.network, emit, setting);
    this.#fence = new Fence(context, emit);
    this.#requests = new OpenRequests(context);
    this.#activity = new PageActivity(this.#requests, new AwaitedMessages(context));
    this.#tabs = new Tabs(setting, this.#requests, emit);
    this.#tabs.onSwitch = () => {
      void this.#restartStream();
      emit({ type: 'navigated' });
    };
    context.on('page', (page) => {
      watchPage(page, emit, () => this.#tabs.isCurrent(page));
      this.#files.watch(page, emit);
    });
  }

  async launch(awaitsLoad: boolean): Promise<void> {
    const { page, session } = await this.#tabs.current();
    const { signedIn, pipe } = this.#setting;
    if (session && pipe) {
      const { browserContextId } = (await session.send('Target.getTargetInfo')).targetInfo;
      watchSharedWorkers(browserContextId, pipe, this.#network);
      await this.#network.followMocks((mocks) =>
        pipe.giveWorkers(browserContextId, 'mocks', lettingThrough(mocks)),
      );
    }
    const seeding = signedIn && (await seedSessionStorage(page, signedIn));
    await this.relaunch();
    await seeding?.dispose();
    // Going back must not reach the blank page on which a tab starts.
    await session?.send('Page.resetNavigationHistory').catch(() => undefined);
    // One slow image is no reason not to start.
    if (awaitsLoad)
      await page.waitForLoadState('load', { timeout: LOAD_TIMEOUT_MS }).catch(() => undefined);
  }

  snapshot(query?: SnapshotQuery): Promise<Snapshot> {
    return this.#read(({ reader }) => reader.snapshot(query));
  }

  reach(ref: string, options: ReachOptions): Promise<Reach> {
    return this.#read(({ reader }) => reader.reach(ref, options));
  }

  activity(purpose: QuietPurpose, patience: number): Promise<Activity> {
    return this.#read((tab) => this.#activity.of(tab, purpose, patience));
  }

  expectInput(aim: InputAim): Promise<boolean> {
    return this.#read(({ receipts }) => receipts.expectInput(aim));
  }

  receipt(): Promise<Receipt> {
    return this.#read(({ receipts }) => receipts.receipt());
  }

  expectText(field?: string): Promise<void> {
    return this.#read(({ receipts }) => receipts.expectText(field));
  }

  isTextTaken(): Promise<boolean> {
    return this.#read(({ receipts }) => receipts.isTextTaken());
  }

  pointedAt(point: Point): Promise<Pointed | undefined> {
    return this.#read(({ reader }) => reader.pointedAt(point));
  }

  pick(point: Point, purpose: PickPurpose = 'act'): Promise<string[]> {
    return this.#read(({ reader }) => reader.pick(point, purpose));
  }

  changed(): Promise<void> {
    return this.#read(({ agents }) => unlessGone(async () => (await agents.top()).call('changed')));
  }

  async attributeOf(ref: string, name: string): Promise<string | null> {
    const found = await this.#read(({ agents }) =>
      unlessGone(() => agents.of(ref).call('attribute', ref, name)),
    );
    if (!found) throw new UserError('The element left the page while it was being read.');
    return found.value;
  }

  async optionsOf(ref: string): ReturnType<App['optionsOf']> {
    const list = await this.#read(({ agents }) =>
      unlessGone(() => agents.of(ref).call('options', ref)),
    );
    return list ?? { multiple: false, options: [] };
  }

  openList(ref: string): Promise<OpenList | undefined> {
    return this.#read(({ agents }) => unlessGone(() => agents.of(ref).call('openList', ref)));
  }

  scrollArea(axis: Axis, ref?: string): Promise<Frame | undefined> {
    return this.#read(({ reader }) => unlessGone(() => reader.scrollArea(axis, ref)));
  }

  editorText(ref: string): Promise<string | undefined> {
    return this.#read((tab) => readEditor(tab, ref));
  }

  async listenersOf(ref: string): Promise<string[]> {
    const types = await this.#read(({ agents }) =>
      unlessGone(() => agents.of(ref).through((link) => link.listenersOf(ref))),
    );
    return types ?? [];
  }

  screenshot(blackOut: string[], format: Picture['format'] = 'jpeg'): Promise<Picture> {
    return this.#read((tab) => tab.screenshot(blackOut, format));
  }

  pointer(actions: PointerAction[]): Promise<void> {
    return this.#send((tab) => tab.pointer(actions));
  }

  touch(moments: Point[][]): Promise<void> {
    return this.#send((tab) => tab.touch(moments));
  }

  scroll(from: Point, by: Point, modifiers?: Modifier[]): Promise<void> {
    return this.#send((tab) => tab.scroll(from, by, modifiers));
  }

  keys(action: KeyAction): Promise<void> {
    return this.#send((tab) => tab.keys(action));
  }

  async focus(ref: string, caret?: 'end'): Promise<void> {
    await (await this.#tabs.current()).focus(ref, caret);
  }

  replaceText(field: UiElement, text: string): Promise<void> {
    return this.#send((tab) => tab.replaceText(field, text));
  }

  chooseOptions(ref: string, positions: number[]): Promise<void> {
    return this.#send((tab) => tab.chooseOptions(ref, positions));
  }

  async evaluate(script: PageScript): Promise<string | undefined> {
    let result: string | undefined;
    await this.#send(async (tab) => {
      result = await runScript(tab, script);
      await tab.settle();
    });
    return result;
  }

  cookiesFor(url: URL): Promise<string> {
    return cookiesFor(this.#setting.context, url);
  }

  keepCookies(url: URL, lines: string[]): Promise<void> {
    return keepCookies(this.#setting.context, url, lines);
  }

  async navigate(address: string): Promise<void> {
    const url = URL.parse(address, this.#setting.target.url);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new UserError(`${JSON.stringify(address)} is not a web address.`);
    }
    await this.#send(
      (tab) => tab.load(url.href, (options) => tab.page.goto(url.href, options)),
      'load',
    );
  }

  async relaunch(): Promise<void> {
    const { url } = this.#setting.target;
    const from = (await this.#tabs.current()).page.url();
    await this.navigate(url);
    // Going to another fragment of the same page loads nothing.
    if (url.includes('#') && from.split('#')[0] === url.split('#')[0]) await this.reload();
  }

  reload(): Promise<void> {
    return this.#send(
      (tab) => tab.load(tab.page.url(), (options) => tab.page.reload(options)),
      'load',
    );
  }

  back(): Promise<void> {
    return this.#send((tab) => tab.travel('back'));
  }

  forward(): Promise<void> {
    return this.#send((tab) => tab.travel('forward'));
  }

  async resize(viewport: Size): Promise<void> {
    await this.#send(async (tab) => {
      await tab.page.setViewportSize(viewport);
      await tab.settle();
    });
    await this.#restartStream();
  }

  async tabs(): ReturnType<App['tabs']> {
    const current = await this.#tabs.current();
    const described = (await this.#tabs.all()).map(async ({ id, page }) => ({
      id,
      url: page.url(),
      // A page that is being replaced has no title yet.
      title: await page.title().catch(() => ''),
      isCurrent: id === current.id,
    }));
    return Promise.all(described);
  }

  async switchTab(id: number): Promise<void> {
    const tab = (await this.#tabs.all()).find((one) => one.id === id);
    if (!tab) throw new UserError('That tab has closed.');
    this.#tabs.switchTo(tab);
    await this.#send(({ page }) => page.bringToFront());
  }

  async closeTab(): Promise<void> {
    if ((await this.#tabs.all()).length < 2)
      throw new UserError('This is the only tab, so it stays open.');
    await this.#send(({ page }) => page.close());
  }

  async takeFileChooser(): Promise<string | undefined> {
    return this.#files.takeChooser();
  }

  setFiles(ref: string, paths: string[]): Promise<void> {
    return this.#send(async (tab) => {
      if (ref === CHOOSER_REF) {
        await this.#files.choose(paths);
      } else {
        if ((await this.attributeOf(ref, 'multiple')) === null) refuseSeveral(paths);
        await tab.agents.of(ref).through((link) => link.setFiles(ref, paths));
      }
      await tab.settle();
    });
  }

  dropFiles(point: Point, paths: string[]): Promise<void> {
    return this.#send((tab) => dropFiles(tab, point, paths));
  }

  async selectableText(ref: string): Promise<string> {
    const read = ({ agents }: Tab): Promise<string | undefined> =>
      unlessGone(() => agents.of(ref).call('selectableText', ref));
    return (await this.#read(read)) ?? '';
  }

  selectRange(ref: string, from: number, to: number): Promise<void> {
    return this.#send(async (tab) => {
      await tab.agents.of(ref).call('selectRange', ref, from, to);
      await tab.settle();
    });
  }

  downloads(): Promise<Download[]> {
    return this.#files.downloads();
  }

  async exchanges(unansweredToo = false): Promise<Exchange[]> {
    const log = await this.#network.exchanges(unansweredToo);
    return log.filter(({ url, status }) => status !== null || !this.#requests.isWorker(url));
  }

  async seesRequests(): Promise<boolean> {
    return true;
  }

  setMocks(mocks: Mock[]): Promise<void> {
    return this.#network.setMocks(mocks);
  }

  async fenceIn(allows: ((url: URL) => boolean) | undefined): Promise<void> {
    await this.#fence.set(allows, await this.#tabs.current());
  }

  signedInState(): Promise<string> {
    return this.#read(({ page }) => readSignedIn(page));
  }

  async storedValues(): Promise<StoredValue[]> {
    const [cookies, entries = []] = await Promise.all([
      this.#setting.context.cookies(),
      this.#read(({ agents }) => unlessGone(async () => (await agents.top()).call('storage'))),
    ]);
    return [
      ...cookies.map(({ name, value, httpOnly }) => ({
        name,
        value,
        cookie: { isHttpOnly: httpOnly },
      })),
      ...entries.map(([name, value]) => ({ name, value })),
    ];
  }

  async frames(onFrame: (picture: Picture) => void): Promise<void> {
    this.#viewers.push(onFrame);
    await this.#restartStream();
  }

  observe(onInput: (observation: Promise<Observation>) => void): Promise<void> {
    return new WindowObserver(
      this.#tabs,
      this.#setting.target.idAttribute,
      onInput,
      this.#emit,
    ).sweep();
  }

  get page(): Page | undefined {
    return this.#tabs.currentPage;
  }

  tryLocator(ref: string, calls: LocatorCall[]): Promise<Located | undefined> {
    return this.#read((tab) => tryLocator(tab, ref, calls));
  }

  framesAround(ref: string): Promise<string[]> {
    return this.#read(async (tab) => framesAround(tab, ref));
  }

  /** Before the launch. Input that others send to its `page` then counts as its own does. */
  followOutsideInput(
    isOwn: () => boolean,
    onInput: (press: Point | undefined) => void,
  ): Promise<void> {
    return watchInput(this.#setting.context as BrowserContext, (press) => {
      if (isOwn()) return;
      this.#hadOutsideInput = true;
      this.#activity.noteInput('action');
      onInput(press);
    });
  }

  /** Lets the page take in such input. False if none has come since the last call. */
  async settleOutsideInput(): Promise<boolean> {
    if (!this.#hadOutsideInput) return false;
    await this.#read((tab) => tab.settle());
    this.#hadOutsideInput = false;
    return true;
  }

  explain(error: unknown): unknown {
    return isConnectionGone(error) ? lostBrowser('closed') : error;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    // A context whose browser has died is as closed as it can be.
    await this.#setting.context.close().catch(() => undefined);
    await this.#setting.onClosed?.();
  }

  /** A tab may close itself at any time. Its opener is then asked. */
  async #read<Result>(work: (tab: Tab) => Promise<Result>): Promise<Result> {
    const tab = await this.#tabs.current();
    return work(tab).catch(async (error: unknown) => {
      if (await this.#tabs.hasGivenWay(tab)) return this.#read(work);
      throw error;
    });
  }

  /** Input that makes its tab close has arrived, and is never sent again. */
  async #send(
    work: (tab: Tab) => Promise<unknown>,
    kind: 'action' | 'load' = 'action',
  ): Promise<void> {
    const tab = await this.#tabs.current();
    this.#activity.noteInput(kind);
    await work(tab).catch(async (error: unknown) => {
      if (!(await this.#tabs.hasGivenWay(tab))) throw error;
    });
    this.#requests.noteInput('end');
  }

  async #restartStream(): Promise<void> {
    if (this.#viewers.length === 0 || this.#isClosing) return;
    const show = (picture: Picture): void => this.#viewers.forEach((viewer) => viewer(picture));
    const restart = async (earlier = this.#stream): ReturnType<typeof streamFrames> => {
      await (
        await earlier
      )?.();
      return streamFrames(await this.#tabs.current(), show);
    };
    // A tab that cannot be streamed has closed, and the next one starts a stream of its own.
    await (this.#stream = restart().catch(() => undefined));
  }
}

// What a person does in a real browser window: in its pages, and with its own buttons.
import pLimit from 'p-limit';
import type { PageObservation } from '../../../native/page/recording/observe.ts';
import type { Dialog, DriverEvent, Observation } from '../../engine/driver.ts';
import type { UserInput } from '../../engine/user-input.ts';
import type { FrameAgent } from './agent/frame-agents.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

const BINDING = 'reinsObserved';
/** How often iframes and tabs that came by themselves are looked for. */
const SWEEP_MS = 300;
/** A page that goes back or reloads this soon after input did so itself. */
const CAUSED_WITHIN_MS = 1000;
const TYPED = ['typed', 'address_bar', 'auto_bookmark', 'generated', 'keyword'];

/** These calls fail only for a document or a tab that is gone, and the next one is followed anew. */
const ignore = (): void => undefined;

export class WindowObserver {
  readonly #tabs: Tabs;
  readonly #idAttribute: string;
  readonly #report: (observation: Promise<Observation>) => void;
  readonly #emit: (event: DriverEvent) => void;
  readonly #followed = new WeakSet<Tab>();
  #lastInput = -Infinity;

  constructor(
    tabs: Tabs,
    idAttribute: string,
    report: (observation: Promise<Observation>) => void,
    emit: (event: DriverEvent) => void,
  ) {
    this.#tabs = tabs;
    this.#idAttribute = idAttribute;
    this.#report = report;
    this.#emit = emit;
  }

  /** It goes on for as long as a tab is open. */
  async sweep(): Promise<void> {
    const tabs = await this.#tabs.all();
    await Promise.all(tabs.map((tab) => this.#follow(tab).catch(ignore)));
    if (tabs.length > 0) setTimeout(() => void this.sweep(), SWEEP_MS).unref();
  }

  async #follow(tab: Tab): Promise<void> {
    // Reading the page puts an agent into each of its documents.
    const install = (): Promise<unknown> => tab.reader.snapshot({ only: [] });
    if (!this.#followed.has(tab)) {
      this.#followed.add(tab);
      tab.page.on('framenavigated', () => void install().catch(ignore));
      await tab.agents.prepareEach(async (agent) => {
        await agent.through((link) =>
          link.listen(BINDING, (json) =>
            this.#hear(tab, agent, JSON.parse(json) as PageObservation),
          ),
        );
        await agent.call('observe', this.#idAttribute, BINDING);
      });
      await this.#followBrowser(tab);
    }
    await install();
  }

  #hear(
    tab: Tab,
    agent: FrameAgent,
    { input, outline, whole, picks, pointed }: PageObservation,
  ): void {
    if (whole) this.#lastInput = performance.now();
    const { reader } = tab;
    const complete = async (): Promise<Observation> => ({
      input:
        'point' in input ? { ...input, point: await reader.toViewport(agent, input.point) } : input,
      tabs: await this.#describeTabs(tab, outline.title),
      outline: await reader.snapshot({ only: [], outline: true }, { agent, snapshot: outline }),
      whole: whole && (await reader.snapshot({}, { agent, snapshot: whole })),
      picks,
      pointed,
    });
    this.#report(complete());
  }

  async #describeTabs(current: Tab, title = ''): Promise<Observation['tabs']> {
    const open = new Set([...(await this.#tabs.all()), current]);
    return [...open].map((tab) => ({
      id: tab.id,
      url: tab.page.url(),
      title: tab === current ? title : '',
      isCurrent: tab === current,
    }));
  }

  async #followBrowser(tab: Tab): Promise<void> {
    const { session } = tab;
    if (!session) return;
    await session.send('Page.enable');
    let history = await session.send('Page.getNavigationHistory');
    const moved = async (isNewDocument: boolean): Promise<void> => {
      const wasCaused = performance.now() - this.#lastInput < CAUSED_WITHIN_MS;
      await tab.settle();
      const [before, now] = [history, (history = await session.send('Page.getNavigationHistory'))];
      const entry = now.entries[now.currentIndex];
      const earlier = before.entries.findIndex(({ id }) => id === entry?.id);
      const inputs: UserInput[] = [];
      if (
        entry &&
        earlier < 0 &&
        now.currentIndex > before.currentIndex &&
        TYPED.includes(entry.transitionType)
      ) {
        // The page that had the last input is gone, so that input can cause nothing more.
        this.#lastInput = -Infinity;
        inputs.push({ kind: 'navigate', address: entry.userTypedURL || entry.url });
      } else if (earlier >= 0 && !wasCaused) {
        const distance = earlier - before.currentIndex;
        inputs.push(
          ...Array.from({ length: Math.abs(distance) }, () => ({
            kind: distance < 0 ? ('back' as const) : ('forward' as const),
          })),
        );
        if (distance === 0 && isNewDocument && entry?.transitionType === 'reload')
          inputs.push({ kind: 'reload' });
      }
      for (const input of inputs)
        this.#report(this.#describeTabs(tab).then((tabs) => ({ input, tabs, picks: [] })));
    };
    const inTurn = pLimit(1);
    const onMove = (isNewDocument: boolean): void =>
      void inTurn(moved, isNewDocument).catch(ignore);
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId ?? onMove(true));
    session.on('Page.navigatedWithinDocument', () => onMove(false));

    let kind: Dialog['kind'] | 'beforeunload' = 'alert';
    session.on('Page.javascriptDialogOpening', ({ type }) => (kind = type));
    session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      if (kind !== 'beforeunload')
        this.#emit({ type: 'dialogClosed', kind, accept: result, text: userInput });
    });
  }
}

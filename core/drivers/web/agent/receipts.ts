// Has the page agents watch one tab's input arrive.
import type { Page, Request } from 'playwright';
import type { PressReceipt } from '../../../../native/page/press-receipt.ts';
import { UserError } from '../../../base/errors.ts';
import type { InputAim, Receipt } from '../../../language/steps/app.ts';
import { type FrameAgent, type FrameAgents, unlessGone } from './frame-agents.ts';

/** What the receipts need of their tab. */
interface Pointer {
  readonly page: Page;
  readonly agents: FrameAgents;
  readonly isPressed: boolean;
  release(): Promise<void>;
  withdraw(): Promise<void>;
}

interface Watch {
  /** The element's own first, then those around it. */
  agents: FrameAgent[];
  /** Resolves when the tab starts for another page. */
  left: Promise<undefined>;
  stop(): void;
}

export class Receipts {
  readonly #tab: Pointer;
  #press: Watch | undefined;
  #text: Watch | undefined;

  constructor(tab: Pointer) {
    this.#tab = tab;
  }

  async expectInput(aim: InputAim): Promise<boolean> {
    const [{ selector, input }, { ref }] = [aim, aim.element];
    const coveredWillDo = aim.coveredWillDo || input === 'stroke';
    this.#press?.stop();
    this.#press = undefined;
    const fits = await unlessGone(async () => {
      const own = this.#tab.agents.of(ref);
      if (input === 'direct') return (await own.call('fitOf', ref, selector)).fits;
      if (!(await own.call('expectPress', { ref, selector, input, coveredWillDo }))) return false;
      const agents = [own];
      for (let { host } = own; host && !coveredWillDo; { host } = host.agent) {
        await host.agent.call('expectPress');
        agents.push(host.agent);
      }
      this.#press = this.#watch(agents);
      return true;
    });
    return fits ?? false;
  }

  async receipt(): Promise<Receipt> {
    const [tab, watch] = [this.#tab, this.#press];
    this.#press = undefined;
    if (!watch) return 'arrived';
    const ask = async (): Promise<(PressReceipt | undefined)[]> => {
      const asked = watch.agents.map((agent) =>
        unlessGone(() => agent.call('pressReceipt', tab.isPressed)),
      );
      return (await Promise.race([Promise.all(asked), watch.left])) ?? [];
    };
    try {
      // Only a press that arrived can have taken the document away, or set it on its way elsewhere.
      const [own = 'arrived', ...around] = await ask();
      const isHeld = own === 'held' || own === 'hovered' || around.includes('held');
      if (tab.isPressed && own !== 'arrived') await tab.release().then(ask);
      else if (tab.isPressed)
        for (const agent of watch.agents) await unlessGone(() => agent.call('pressReceipt', false));
      if (own === 'hovered') await tab.withdraw();
      if (own === 'halved') return own;
      return isHeld ? 'held' : own === 'unseen' ? 'lost' : 'arrived';
    } finally {
      watch.stop();
    }
  }

  async expectText(field?: string): Promise<void> {
    const { agents } = this.#tab;
    this.#text?.stop();
    const agent = await unlessGone(async () => {
      let own = await agents.top();
      for (let frame; (frame = await own.call('expectText', field));)
        own = await agents.inside(own, frame);
      return own;
    });
    this.#text = agent && this.#watch([agent]);
  }

  async isTextTaken(): Promise<boolean> {
    const watch = this.#text;
    const [agent] = watch?.agents ?? [];
    if (!watch || !agent) return true;
    const asked = unlessGone(() => agent.call('textReceipt'));
    const receipt = (await Promise.race([asked, watch.left])) ?? 'taken';
    if (receipt !== 'untaken') watch.stop();
    if (receipt === 'strayed')
      throw new UserError(
        'The page moved the focus, so keys went to another field.',
        '`fill`, or a `wait` for what takes the focus',
      );
    return receipt === 'taken';
  }

  #watch(agents: FrameAgent[]): Watch {
    const { page } = this.#tab;
    const { promise: left, resolve } = Promise.withResolvers<undefined>();
    const onRequest = (request: Request): void => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) resolve(undefined);
    };
    page.on('request', onRequest);
    return { agents, left, stop: () => void page.off('request', onRequest) };
  }
}

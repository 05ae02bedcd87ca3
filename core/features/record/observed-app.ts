import type { Driver, Observation } from '../../engine/driver.ts';
import type { UserInput } from '../../engine/user-input.ts';
import type { Point, Snapshot } from '../../language/element/element.ts';
import { cssOf } from '../../language/element/selector.ts';
import type { SnapshotQuery } from '../../language/element/snapshot-query.ts';

/**
 * Lets the recorder treat input in a real window as its own. That input has reached the app
 * already, so sending it does nothing but move from the screen before it to the screen after it.
 */
export class ObservedApp {
  readonly app: Driver;
  readonly #live: Driver;
  readonly #waiting: Promise<Observation | undefined>[] = [];
  #current: Observation | undefined;
  #isSent = false;

  constructor(live: Driver) {
    this.#live = live;
    const sent = (): Promise<void> => this.#markSent();
    const own: Partial<Driver> = {
      snapshot: (query) => this.#snapshot(query),
      tabs: async () => this.#before?.tabs ?? live.tabs(),
      pick: async (point, purpose) => this.#at(point)?.picks ?? live.pick(point, purpose),
      pointedAt: async (point) => this.#at(point)?.pointed ?? live.pointedAt(point),
      pointer: async ([action]) => {
        const input = this.#current?.input;
        if (input?.kind === 'pointer' && input.phase === action?.phase) await sent();
      },
      // Its keys would be heard as the person's.
      editorText: undefined,
      // The keys have come before it could watch them.
      expectText: async () => undefined,
      isTextTaken: async () => true,
      scroll: sent,
      keys: sent,
      chooseOptions: sent,
      replaceText: sent,
      navigate: sent,
      back: sent,
      forward: sent,
      reload: sent,
    };
    this.app = new Proxy(live, {
      get: (_live, name: keyof Driver): unknown => Reflect.get(name in own ? own : live, name),
    });
  }

  /** Each one is later taken by one call of `replay`. */
  add(observation: Promise<Observation>): void {
    // It is lost only with its document, when that closes at the very moment.
    this.#waiting.push(observation.catch(() => undefined));
  }

  async replay(handle: (input: UserInput) => Promise<void>): Promise<void> {
    [this.#current, this.#isSent] = [await this.#waiting.shift(), false];
    try {
      if (!this.#current) return;
      const { input, tabs } = this.#current;
      const [id, open] = [tabs.find(({ isCurrent }) => isCurrent)?.id, await this.#live.tabs()];
      const tab = open.find((one) => one.id === id);
      if (tab && !tab.isCurrent) await this.#live.switchTab(tab.id);
      await handle(input);
    } finally {
      this.#current = undefined;
    }
  }

  get #before(): Observation | undefined {
    return this.#isSent ? undefined : this.#current;
  }

  #at(point: Point): Observation | undefined {
    const input = this.#current?.input;
    return input && 'point' in input && input.point === point ? this.#current : undefined;
  }

  async #markSent(): Promise<void> {
    this.#isSent = true;
    // The event was reported before the page had acted on it.
    if (this.#waiting.length === 0) await this.#live.changed();
  }

  /** The screen after one input is the screen before the next, if that has come. */
  async #snapshot(query: SnapshotQuery = {}): Promise<Snapshot> {
    if (!this.#current || query.css || cssOf(query.only ?? []).length > 0)
      return this.#live.snapshot(query);
    const stored = (one: Observation | undefined): Snapshot | undefined =>
      query.outline ? one?.outline : one?.whole;
    const next = async (): Promise<Snapshot | undefined> =>
      (await Promise.all(this.#waiting)).map(stored).find(Boolean);
    const known = stored(this.#before) ?? (await next());
    if (known) return known;
    const live = await this.#live.snapshot(query);
    return (await next()) ?? live;
  }
}

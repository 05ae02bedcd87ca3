// What each recorded step did to the app, for its replay to be compared with.
import { setTimeout as delay } from 'node:timers/promises';
import type { Picture } from '../../engine/driver.ts';
import type { Recorded } from '../../engine/effect/comparison.ts';
import { type Effect, effectOf, type Reading } from '../../engine/effect/effect.ts';
import { type Sent, sentIn } from '../../engine/effect/requests.ts';
import { type Fact, type Scene, sceneOf } from '../../engine/effect/scene.ts';
import type { Session } from '../../engine/session/session.ts';
import type { Snapshot, UiElement } from '../../language/element/element.ts';
import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import { openStep, type Step } from '../../language/steps/step.ts';

/** When the screen is read after an input, unless another comes first. */
const READINGS_MS = [0, 120, 350, 700, 1200, 2000, 3500];
/** Reading a large page as often would keep it from answering the person for seconds. */
const LARGE = { facts: 3000, readingsMs: [0, 1200, 3500] };
const AT_ONCE_MS = 150;
/** An app that is never quiet has had its time by then. */
const SETTLED_MS = 1000;
/** A request that starts later than this after an input is none of that step's. */
const CAUSED_MS = 1000;
/** Only so many steps keep their readings, as they may still merge. */
const OPEN_ENTRIES = 12;
const PICTURES_KEPT = 300;

/** What the recorder knows of a step, beyond what it writes. */
export interface Notes {
  element?: UiElement;
  selectors?: RankedSelector[];
  /** Other ways to write the same input, likeliest first. */
  forms?: Step[][];
  scope?: Recorded['scope'];
  /** It only brings the next step's element on screen, or comes from a menu, and is not compared. */
  isAside?: boolean;
}

export interface Entry extends Notes {
  step: Step;
  /** As it was recorded, where `step` has been edited since. */
  given?: Step;
  /** Epoch milliseconds at which its input began and ended. */
  began: number;
  ended: number;
  /** Of this step, with those before it that the person did not wait for. */
  effect?: Effect;
  /** Its effect is part of the next one's. */
  runsOn?: boolean;
  /** The last step loaded another page, and the one before had an element just like this step's. */
  hadTwin?: boolean;
  /** Verifying has given it another selector, which must find the same element. */
  isRenamed?: boolean;
  picture?: Picture;
  /** All the requests of its recording. */
  log: Sent[];
  watch?: { before: Scene; readings: Reading[]; hasMoved: boolean; isClosed: boolean };
}

export interface JournalSources {
  /** Whether the screen can be read at any time, with no cost to the person's input. */
  readsAhead: boolean;
  hovered: ReadonlySet<string>;
  picture: () => Picture | undefined;
}

function hadTwin(element: UiElement | undefined, earlier: Scene | undefined, now: Scene): boolean {
  if (!element || !earlier) return false;
  const onElements = ({ facts }: Scene): Fact[] => [...facts.values()].filter(({ ref }) => ref);
  const oldRefs = new Set(onElements(earlier).map(({ ref }) => ref));
  const facts = onElements(now);
  return (
    !facts.some(({ ref }) => oldRefs.has(ref)) &&
    facts.some(({ ref, says }) => ref === element.ref && earlier.facts.has(says))
  );
}

export class Journal {
  readonly entries: Entry[] = [];
  /** Hears of each reading that no input has asked for. */
  onReading: (scene: Scene) => void = () => {};
  readonly #session: Session;
  readonly #sources: JournalSources;
  readonly #log: Sent[] = [];
  #before: { scene: Scene; began: number } | undefined;
  #reading = new AbortController();
  readonly #openedAt = Date.now();
  /** The last two readings. */
  #latest: Scene[] = [];
  #began = 0;
  #answeredAt = 0;
  #tabsChangedAt = 0;
  #finished = 0;

  constructor(session: Session, sources: JournalSources) {
    this.#session = session;
    this.#sources = sources;
  }

  /** The screen as the input that is under way found it. */
  get before(): Scene | undefined {
    return this.#before?.scene;
  }

  /** How long the person has had to wait for this element since the last step, if they had to. */
  waitedFor({ ref }: UiElement): number {
    const ended = this.#open?.ended ?? this.#openedAt;
    const factsOn = (scene: Scene | undefined): string =>
      [...(scene?.facts.values() ?? [])]
        .filter((fact) => fact.ref === ref)
        .map(({ says }) => says)
        .join();
    const [earlier, now] = this.#latest;
    const isFinal = earlier && earlier.at - ended >= (READINGS_MS.at(-1) ?? 0);
    const isOtherScreen = (earlier?.facts.size ?? 0) * 2 < (now?.facts.size ?? 0);
    const hasCome =
      isFinal &&
      (isOtherScreen || factsOn(earlier) !== factsOn(now)) &&
      !this.#sources.hovered.has(ref);
    return hasCome && now ? (now.at - ended) / 1000 : 0;
  }

  noteInput(): void {
    this.#reading.abort();
    this.#began = Date.now();
  }

  noteMove(): void {
    if (this.#open?.watch) this.#open.watch.hasMoved = true;
  }

  /** Takes the screen as it is before an input. With `closes`, what follows is no part of the last step. */
  noteBefore(snapshot: Snapshot, closes = false): void {
    const scene = sceneOf(snapshot, this.#session);
    this.#add(scene, false);
    this.#before = { scene, began: this.#began };
    if (closes && this.#open?.watch) this.#open.watch.isClosed = true;
  }

  append(step: Step, notes: Notes): void {
    const entry: Entry = { step, ...notes, began: this.#began, ended: Date.now(), log: this.#log };
    const before =
      this.#before?.scene ?? this.#open?.watch?.readings.at(-1)?.scene ?? this.#open?.watch?.before;
    if (!notes.isAside && before) {
      entry.hadTwin = hadTwin(notes.element, this.#open?.watch?.before, before);
      entry.watch = { before, readings: [], hasMoved: false, isClosed: false };
      entry.began = this.#before?.began ?? entry.began;
      this.#before = undefined;
    }
    this.entries.push(entry);
    this.#conclude(this.entries.length - OPEN_ENTRIES);
    const old = this.entries.at(-PICTURES_KEPT);
    if (old) old.picture = undefined;
  }

  replaceLast(step: Step, notes: Notes): void {
    const entry = this.entries.at(-1);
    if (!entry) return;
    Object.assign(entry, { step, ...notes, ended: Date.now() });
    if (entry.watch) Object.assign(entry.watch, { readings: [], hasMoved: false });
    this.#before = undefined;
  }

  /** The step that takes its place starts from where it did. */
  removeLast(): void {
    const { watch, began = 0 } = this.entries.pop() ?? {};
    if (watch) this.#before = { scene: watch.before, began };
    this.#finished = Math.min(this.#finished, this.entries.length);
  }

  /** Before the pointer can move on, and its hovering change the screen too. */
  async readAtOnce(): Promise<void> {
    if (!this.#sources.readsAhead) return;
    // While another page is on its way, this one answers nothing.
    const signal = AbortSignal.timeout(AT_ONCE_MS);
    const snapshot = await this.#session
      .app(signal)
      .snapshot({ detail: true })
      .catch(() => undefined);
    if (snapshot) this.#add(sceneOf(snapshot, this.#session), false);
  }

  /** The mirror follows a new tab by itself, which a replay does only at a step. */
  noteTabs(): void {
    this.#tabsChangedAt = Date.now();
  }

  noteAnswer(): void {
    this.#answeredAt = Date.now();
  }

  /** Reads the screen now and then, until the next input. */
  watch(): void {
    this.#reading.abort();
    if (!this.#sources.readsAhead) return;
    const { signal } = (this.#reading = new AbortController());
    const start = Date.now();
    const read = async (): Promise<void> => {
      for (const time of READINGS_MS) {
        const isLarge = (this.#latest.at(-1)?.facts.size ?? 0) >= LARGE.facts;
        if (isLarge && !LARGE.readingsMs.includes(time)) continue;
        await delay(Math.max(start + time - Date.now(), 0), undefined, { signal, ref: false });
        await this.#read(signal);
      }
    };
    // It ends with the next input, or with the app, which says so itself.
    read().catch(() => undefined);
  }

  /** Takes the last reading, and works out every effect. */
  async finish(): Promise<void> {
    this.#reading.abort();
    const session = this.#session;
    const entry = this.#open;
    if (entry?.watch && !session.ended) {
      await session.awaitQuiet(
        'judge',
        undefined,
        Math.max(entry.ended + 3000 - Date.now(), 0) / 1000,
      );
      const snapshot = await session
        .app()
        .snapshot({ detail: true })
        .catch(() => undefined);
      if (snapshot) this.#add(sceneOf(snapshot, session), true);
    }
    this.#conclude(this.entries.length);
    const log = (await session.requestLog().catch(() => undefined)) ?? [];
    this.#log.push(...sentIn(log, session.target.url, [...session.vars.values()]));
    this.#shareRequests();
  }

  get #open(): Entry | undefined {
    return this.entries.findLast(({ step }) => !openStep(step).definition.isCheck);
  }

  async #read(signal: AbortSignal): Promise<void> {
    const app = this.#session.app(signal);
    const { open } = await app.activity('judge', this.#session.target.timeout);
    const snapshot = await app.snapshot({ detail: true });
    signal.throwIfAborted();
    const scene = sceneOf(snapshot, this.#session);
    this.onReading(scene);
    this.#add(scene, open.length === 0);
  }

  #add(scene: Scene, isQuiet: boolean): void {
    this.#latest = [...this.#latest.slice(-1), scene];
    const entry = this.#open;
    if (entry?.watch && this.#tabsChangedAt >= entry.began) entry.watch.isClosed = true;
    if (!entry?.watch || entry.watch.isClosed) return;
    const { readings, hasMoved } = entry.watch;
    const { readsAhead, hovered, picture } = this.#sources;
    const isSettled =
      isQuiet || scene.at - entry.ended >= SETTLED_MS || readings.some((one) => one.isSettled);
    readings.push({
      scene,
      isSettled,
      followsAnswer: this.#answeredAt > (readings.at(-2)?.scene.at ?? entry.began),
      hovered: hasMoved || !readsAhead ? hovered : undefined,
    });
    entry.picture = picture() ?? entry.picture;
  }

  /** A step that the person did not wait for has no effect of its own, and shares the next one's. */
  #conclude(count: number): void {
    for (; this.#finished < count; this.#finished++) {
      const entry = this.entries[this.#finished] as Entry;
      const { watch, ended } = entry;
      entry.watch = undefined;
      if (!watch) continue;
      const next = this.entries
        .slice(this.#finished + 1)
        .find(({ step }) => !openStep(step).definition.isCheck);
      if (watch.readings.some(({ isSettled }) => isSettled)) {
        entry.effect = effectOf(watch.before, ended, watch.readings);
      } else if (next?.watch && !watch.isClosed) {
        entry.runsOn = true;
        next.watch.before = watch.before;
        next.watch.readings.unshift(...watch.readings.slice(-1));
      }
    }
  }

  /** An address that the app also asks for by itself says nothing of a step. */
  #shareRequests(): void {
    const acting = this.entries.filter(({ step }) => !openStep(step).definition.isCheck);
    const ownerOf = ({ at }: Sent): Entry | undefined => {
      const entry = acting.findLast(({ began }) => began <= at);
      return entry && at <= entry.ended + CAUSED_MS ? entry : undefined;
    };
    const start = acting[0]?.began ?? Infinity;
    const byOwner = Map.groupBy(
      this.#log.filter(({ at }) => at >= start),
      ownerOf,
    );
    const background = new Set(byOwner.get(undefined)?.map(({ endpoint }) => endpoint));
    let carried: Sent[] = [];
    for (const entry of acting) {
      const own = (byOwner.get(entry) ?? []).filter(({ endpoint }) => !background.has(endpoint));
      if (entry.effect) entry.effect.requests = [...carried, ...own];
      carried = entry.runsOn ? [...carried, ...own] : [];
    }
  }
}

// Where secrets stood on the screen while it was filmed.
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Frame } from '../../../language/element/element.ts';
import type { Masker } from '../../evidence/masking/masker.ts';
import { readMasked } from '../../session/capture.ts';
import type { Session } from '../../session/session.ts';
import { epochSeconds } from '../records.ts';
import { placesOfSecrets, type Shown, type ShownTexts } from './shown.ts';

const PAUSE_MS = { web: 60, device: 400 };

interface Look {
  /** Epoch seconds. */
  from: number;
  to: number;
  url: string | undefined;
  size: [width: number, height: number];
  known: number;
  secrets: Frame[];
  shown: Shown[];
}

/** A stretch of time in which the secrets kept their places, given as fractions of the screen. */
export interface Steady {
  from: number;
  to: number;
  boxes: Frame[];
}

export class SecretWatch {
  readonly #texts: ShownTexts;
  readonly #looks: Look[] = [];
  #watching: { stop: AbortController; done: Promise<void> } | undefined;

  constructor(texts: ShownTexts) {
    this.#texts = texts;
  }

  get shown(): Shown[] {
    return [...new Set(this.#looks.flatMap(({ shown }) => shown))];
  }

  /** It goes on until `stop`, and looks once more then. */
  async start(session: Session): Promise<void> {
    await this.stop();
    const stop = new AbortController();
    const pause = PAUSE_MS[session.app().device ? 'device' : 'web'];
    const watch = async (): Promise<void> => {
      for (let isLast = false; !isLast && !session.ended;) {
        const began = performance.now();
        isLast = stop.signal.aborted;
        // The time that no look vouches for is not shown.
        await this.#look(session).catch(() => undefined);
        // A large page is left most of its time.
        const rest = Math.max(pause, Math.min(performance.now() - began, 500));
        await delay(rest, undefined, { signal: stop.signal }).catch(() => undefined);
      }
    };
    this.#watching = { stop, done: watch() };
  }

  async stop(): Promise<void> {
    this.#watching?.stop.abort();
    await this.#watching?.done;
  }

  /** In order, with all that the masker knows by now. Between two, a secret may have been anywhere. */
  stretches(masker: Masker): Steady[] {
    const stretches: Steady[] = [];
    let page: string | undefined;
    for (const { from, to, url, size, known, secrets, shown } of this.#looks) {
      const places = new Set([...secrets, ...placesOfSecrets(shown, masker, known)].map(String));
      const boxes = [...places]
        .sort()
        .map(
          (place) =>
            place.split(',').map((length, at) => Number(length) / (size[at % 2] ?? 1)) as Frame,
        );
      const last = stretches.at(-1);
      if (last && url === page && isDeepStrictEqual(last.boxes, boxes)) last.to = to;
      else stretches.push({ from, to, boxes });
      page = url;
    }
    return stretches;
  }

  async #look(session: Session): Promise<void> {
    const { masker } = session;
    const [from, { known }] = [epochSeconds(), masker];
    const { tree, blackOut } = await readMasked(session.app(), masker, false);
    const hidden = new Set(blackOut);
    // The screen was read at some moment of the call, so it vouches only from its end, or to its start.
    const look: Look = {
      from: epochSeconds(),
      to: from,
      url: tree.url?.replace(/#.*/s, ''),
      size: [tree.viewport.width, tree.viewport.height],
      known,
      secrets: tree.elements.filter(({ ref }) => hidden.has(ref)).map(({ frame }) => frame),
      shown: this.#texts.on(tree),
    };
    const last = this.#looks.at(-1);
    const isSame =
      last && isDeepStrictEqual({ ...last, from: 0, to: 0 }, { ...look, from: 0, to: 0 });
    if (isSame) last.to = look.to;
    else this.#looks.push(look);
  }
}

import { EventEmitter, once } from 'node:events';
import type { Picture } from '../../engine/driver.ts';

const LONGEST_WAIT_MS = 20_000;

/** Holds only the newest picture, so a slow window skips frames and never falls behind. */
export class Frames {
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #sequence = 0;
  #live: Picture | undefined;
  #held: Picture | undefined;

  get latest(): Picture | undefined {
    return this.#live;
  }

  push(picture: Picture | undefined): void {
    this.#live = picture;
    if (!this.#held) this.#advance();
  }

  /** Shows this picture in place of the live ones, or with undefined, the live ones again. */
  hold(picture: Picture | undefined): void {
    this.#held = picture;
    this.#advance();
  }

  async after(
    sequence: number,
    signal: AbortSignal | undefined,
  ): Promise<{ sequence: number; picture: Blob } | null> {
    const limit = AbortSignal.any([
      AbortSignal.timeout(LONGEST_WAIT_MS),
      ...(signal ? [signal] : []),
    ]);
    while (!limit.aborted) {
      const shown = this.#held ?? this.#live;
      if (shown && this.#sequence !== sequence) {
        return {
          sequence: this.#sequence,
          picture: new Blob([shown.data], { type: `image/${shown.format}` }),
        };
      }
      // It rejects only on the abort that ends this loop.
      await once(this.#changes, 'frame', { signal: limit }).catch(() => undefined);
    }
    return null;
  }

  #advance(): void {
    this.#sequence++;
    this.#changes.emit('frame');
  }
}

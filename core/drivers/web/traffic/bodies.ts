// Reads the bodies of responses, and holds no more of them than a budget.
import pLimit from 'p-limit';
import type { Response } from 'playwright';
import { messageOf } from '../../../base/errors.ts';
import type { Exchange } from '../../../language/steps/requests.ts';

const BINARY_TYPE = /^(image|audio|video|font)\/|^application\/(octet-stream|pdf|zip|wasm)/;
const HELD_CHARACTERS = 20_000_000;
const LARGE = 64_000;
const READ_AT_ONCE = 8;

export class Bodies {
  readonly #inTurn = pLimit(READ_AT_ONCE);
  /** Oldest first. Large ones are the first to go. */
  readonly #held = { large: new Set<Exchange>(), small: new Set<Exchange>() };
  #characters = 0;

  async read(response: Response, exchange: Exchange): Promise<void> {
    if (BINARY_TYPE.test(exchange.responseHeaders['content-type'] ?? '')) return;
    try {
      exchange.responseBody = await this.#inTurn(() => response.text());
    } catch (error) {
      if (/evicted/.test(messageOf(error)))
        exchange.lostBody = 'the browser keeps no body of over 20 MB, and 200 MB in all';
    }
  }

  /** Lets this body go when newer ones need the room. */
  release(exchange: Exchange): void {
    const length = exchange.responseBody?.length ?? 0;
    if (length === 0) return;
    this.#characters += length;
    this.#held[length > LARGE ? 'large' : 'small'].add(exchange);
    for (const group of [this.#held.large, this.#held.small]) {
      for (const oldest of group) {
        if (this.#characters <= HELD_CHARACTERS) return;
        this.#characters -= oldest.responseBody?.length ?? 0;
        group.delete(oldest);
        oldest.responseBody = null;
        oldest.lostBody = `only the last ${HELD_CHARACTERS / 1e6} MB of a scenario's bodies are held`;
      }
    }
  }
}

import type { Point } from '../../language/element/element.ts';
import type { Gesture } from './gestures.ts';

/** The shortest move that the server makes. */
const MOVE_MS = 20;

/** A finger that follows a person's pointer. A device that is slower gets only the latest place. */
export class LiveStroke {
  readonly #perform: (gesture: Gesture) => Promise<void>;
  #reached: Point;
  #goal: Point;
  #sent: Promise<void> = Promise.resolve();

  /** `hold` is how long the pointer stayed at `from`. */
  constructor(perform: (gesture: Gesture) => Promise<void>, from: Point, to: Point, hold: number) {
    this.#perform = perform;
    [this.#reached, this.#goal] = [from, to];
    this.#send('first', hold);
  }

  moveTo(point: Point): void {
    this.#goal = point;
    this.#send('middle');
  }

  /** Throws what went wrong on the way. */
  async lift(point = this.#goal): Promise<void> {
    this.#goal = point;
    await this.#sent.finally(() => this.#move('last', 0));
  }

  #send(part: Gesture['part'], hold = 0): void {
    this.#sent = this.#sent.then(() => this.#move(part, hold));
    this.#sent.catch(() => undefined);
  }

  async #move(part: Gesture['part'], hold: number): Promise<void> {
    const path = [this.#reached, this.#goal];
    if (part === 'middle' && this.#reached === this.#goal) return;
    this.#reached = this.#goal;
    await this.#perform({ paths: [path], hold, move: MOVE_MS, rest: 0, times: 1, part });
  }
}

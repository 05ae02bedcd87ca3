// Elements whose words stand once on each of two screens show how the layout has shifted.
import type { Look, Looks } from './looks.ts';

const NEAREST = 3;

export class Landmarks {
  readonly #pairs: [old: Look, current: Look][];
  readonly #nearest = new Map<Look, [Look, Look][]>();

  constructor(before: Looks, now: Looks) {
    const [old, current] = [before, now].map((looks) =>
      Map.groupBy(looks.all, (look) => look.words),
    ) as [Map<string, Look[]>, Map<string, Look[]>];
    this.#pairs = [...old].flatMap(([words, [one, another]]) => {
      const [same, twin] = current.get(words) ?? [];
      return words && one && same && !another && !twin ? [[one, same] as [Look, Look]] : [];
    });
  }

  /** Where they are on the new screen. */
  get current(): Look[] {
    return this.#pairs.map(([, look]) => look);
  }

  /** How many pixels `current` is from where a landmark near `old` would have taken it. */
  distance(old: Look, current: Look): number {
    const [dx, dy] = offset(old, current);
    const shifts = this.near(old, NEAREST).map((pair) => offset(...pair));
    return Math.min(
      ...(shifts.length > 0 ? shifts : [[0, 0] as const]).map(([x, y]) =>
        Math.hypot(dx - x, dy - y),
      ),
    );
  }

  /** Nearest first. What stands in its row moves with it more often than what stands above or below. */
  near(look: Look, count: number): [old: Look, current: Look][] {
    const apart = ([mark]: [Look, Look]): number => {
      const [x, y] = offset(look, mark);
      return Math.hypot(x / 8, y);
    };
    const nearest =
      this.#nearest.get(look) ??
      this.#pairs.filter(([mark]) => mark !== look).sort((a, b) => apart(a) - apart(b));
    this.#nearest.set(look, nearest);
    return nearest.slice(0, count);
  }
}

function offset({ frame: from }: Look, { frame: to }: Look): [x: number, y: number] {
  return [to[0] - from[0], to[1] - from[1]];
}

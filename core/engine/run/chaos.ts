import { createHash } from 'node:crypto';
import type { Target } from '../../project/target.ts';
import type { Opening } from '../driver.ts';
import { fixedPathRegex } from '../../language/element/ranking/volatility.ts';
import { type Engine, isChromiumBased } from '../../language/scenario/settings.ts';

const SHARE_DELAYED = 0.35;
// A short delay would win a race in one run and lose it in the next, and the seed would not repeat.
const SHORTEST_MS = 700;
const LONGEST_MS = 1100;
const SLOWDOWNS = [1, 2, 4];

/** A request that is held back. */
export interface Delay {
  method: string;
  path: string;
  /** How many like it the page had sent before. */
  occurrence: number;
  milliseconds: number;
}

export interface ChaosLimits {
  /** Of the seed's delays, only these. */
  only?: Delay[];
  cpuSlowdown?: number;
}

/** Delays and a slow CPU from a seed. They hang on what a request is, not on when it is sent. */
export class Chaos {
  readonly seed: number;
  readonly cpuSlowdown: number;
  /** Those that have been applied, in order. */
  readonly applied: Delay[] = [];
  readonly #only: Set<string> | undefined;

  constructor(seed: number, { only, cpuSlowdown }: ChaosLimits = {}) {
    this.seed = seed;
    this.#only = only && new Set(only.map(nameOf));
    this.cpuSlowdown =
      cpuSlowdown ?? SLOWDOWNS[Math.floor(this.#draw('cpu') * SLOWDOWNS.length)] ?? 1;
  }

  /** Only Chromium can slow its CPU. */
  slowed(target: Target, engine: Engine | undefined): Target {
    if (!isChromiumBased(engine)) return target;
    const cpuSlowdown = Math.max(this.cpuSlowdown, target.browser.cpuSlowdown);
    return { ...target, browser: { ...target.browser, cpuSlowdown } };
  }

  /** For one session. */
  delays(): NonNullable<Opening['delay']> {
    const sent = new Map<string, number>();
    return ({ method, url }) => {
      const path = new URL(url).pathname;
      const kind = nameOf({ method, path, occurrence: 0 });
      const occurrence = sent.get(kind) ?? 0;
      sent.set(kind, occurrence + 1);
      const name = nameOf({ method, path, occurrence });
      const draw = this.#draw(name) / SHARE_DELAYED;
      if (draw >= 1 || this.#only?.has(name) === false) return 0;
      const milliseconds = Math.round(SHORTEST_MS + draw * (LONGEST_MS - SHORTEST_MS));
      this.applied.push({ method, path, occurrence, milliseconds });
      return milliseconds;
    };
  }

  /** From 0 up to 1. */
  #draw(name: string): number {
    return createHash('sha256').update(`${this.seed} ${name}`).digest().readUInt32BE() / 2 ** 32;
  }
}

/** Without the port, the query and record keys, which differ from run to run. */
function nameOf({ method, path, occurrence }: Omit<Delay, 'milliseconds'>): string {
  return `${method} ${fixedPathRegex(path)} ${occurrence}`;
}

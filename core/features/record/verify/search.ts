// Replays a flow in other forms, until each step does what it did or no form is left.
import type { Mismatch } from '../../../engine/effect/comparison.ts';
import { skeletonOf } from '../../../engine/effect/likeness.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { Ending } from '../../../services/studio/playback.ts';
import type { Entry } from '../journal.ts';
import { type Mend, mended, mendsFor } from './mends.ts';
import type { Parting, ReplayWatch } from './replay-watch.ts';

const MOST_TRIES = { step: 5, flow: 12 };

export interface Attempt {
  entries: Entry[];
  ending: Ending;
  watch: ReplayWatch;
  /** The first step that failed or did something else. */
  trouble: number | undefined;
}

/** What has been seen to differ from one replay to the next, so that no step is its cause. */
export class SelfChanging {
  readonly #subjects = new Set<string>();

  has(mismatch: Mismatch, position: number): boolean {
    return this.#subjects.has(subjectOf(mismatch, position));
  }

  /** Whether the two replays of the same steps have nothing in common of what they differ in. */
  learn(one: Parting | undefined, other: Parting | undefined): boolean {
    if (!one || one.position !== other?.position) return false;
    const [earlier = [], later = []] = [one, other].map(({ mismatches }) =>
      mismatches.flatMap(({ now }) => now ?? []),
    );
    if (
      earlier.length === 0 ||
      later.length === 0 ||
      earlier.some((shown) => later.includes(shown))
    )
      return false;
    for (const mismatch of one.mismatches) this.#subjects.add(subjectOf(mismatch, one.position));
    return true;
  }
}

function subjectOf({ then, fact, now }: Mismatch, position: number): string {
  return `${position} ${then ?? fact?.kind ?? skeletonOf(now ?? '')}`;
}

export interface SearchParts {
  flow: OpenFlow;
  selfChanging: SelfChanging;
  mayReplay: () => boolean;
  replay: (entries: Entry[], trying: number) => Promise<Attempt | undefined>;
}

export class Search {
  /** The positions of the steps that it has rewritten. */
  readonly mendedAt: number[] = [];
  readonly #parts: SearchParts;
  #tries = 0;

  constructor(parts: SearchParts) {
    this.#parts = parts;
  }

  /** Gives the attempt that got furthest. The flow is left in that form. */
  async from(attempt: Attempt): Promise<Attempt> {
    const { entries, trouble, watch } = attempt;
    if (trouble === undefined) return attempt;
    const { parting } = watch;
    const mends = mendsFor(entries, parting?.first ?? trouble, trouble, !parting, watch.lost).slice(
      0,
      MOST_TRIES.step,
    );
    const others = mends.map((mend) => () => this.#mend(attempt, trouble, mend));
    // The same steps again also leave the app as the failure found it.
    const again = parting || others.length > 0 ? [() => this.#repeat(attempt, trouble)] : [];
    const isFigure = ({ then, now }: Mismatch): boolean =>
      skeletonOf(then ?? '') === skeletonOf(now ?? '');
    for (const tryOne of parting?.mismatches.every(isFigure)
      ? [...again, ...others]
      : [...others, ...again]) {
      const further = await tryOne();
      if (further) return this.from(further);
    }
    return attempt;
  }

  async #mend({ entries }: Attempt, trouble: number, mend: Mend): Promise<Attempt | undefined> {
    const { flow } = this.#parts;
    if (!this.#mayReplay) return undefined;
    const { text } = flow;
    for (const [at, step] of mend.steps.entries())
      flow.edit({ op: at === 0 ? 'replace' : 'insert', index: mend.position + at, step }, at > 0);
    const [changed, place] = [mended(entries, mend), trouble + mend.steps.length - 1];
    let next = await this.#replay(changed, mend.position);
    // A step that works only now and then would make any form look like the cure.
    if (getsPast(next, place) && this.#mayReplay) next = await this.#replay(changed, mend.position);
    if (!getsPast(next, place)) return void flow.replaceText(text, true);
    this.mendedAt.push(mend.position);
    return next;
  }

  /** A step that does the same in one replay of two is not verified by that one. */
  async #repeat({ entries, watch }: Attempt, trouble: number): Promise<Attempt | undefined> {
    const second = await this.#replay(entries, trouble);
    // A tip or an offer may show in one run and not in the next. An alert is no such thing.
    const isExtra = ({ then, fact }: Mismatch): boolean =>
      !then && fact?.kind === 'text' && !fact.isNotice;
    if (watch.parting?.mismatches.every(isExtra) && getsPast(second, trouble)) return second;
    if (!this.#parts.selfChanging.learn(watch.parting, second?.watch.parting)) return undefined;
    const third = await this.#replay(entries, trouble);
    return getsPast(third, trouble) ? third : undefined;
  }

  get #mayReplay(): boolean {
    return this.#tries < MOST_TRIES.flow && this.#parts.mayReplay();
  }

  async #replay(entries: Entry[], trying: number): Promise<Attempt | undefined> {
    if (!this.#mayReplay) return undefined;
    this.#tries++;
    return this.#parts.replay(entries, trying);
  }
}

function getsPast(attempt: Attempt | undefined, position: number): boolean {
  if (!attempt || attempt.ending.wasStopped) return false;
  return attempt.trouble === undefined
    ? attempt.ending.status === 'passed'
    : attempt.trouble > position;
}

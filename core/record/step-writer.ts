import type { RankedSelector } from '../element/rank.ts';
import type { Step } from '../steps/step.ts';

/** Where recorded steps go. */
export interface RecordingSink {
  /** `selectors` are all that would have named the step's element. */
  append(step: Step, selectors: RankedSelector[]): void;
  replaceLast(step: Step): void;
  removeLast(): void;
  /** Something that the user did and no step can say. */
  warn(message: string): void;
}

/** Writes steps, and remembers which of the latest may still turn out to be part of another. */
export class StepWriter {
  readonly #sink: RecordingSink;
  #tags: (string | undefined)[] = [];

  constructor(sink: RecordingSink) {
    this.#sink = sink;
  }

  /** Replaces the last step if that one carries the same tag. */
  write(step: Step, selectors: RankedSelector[] = [], tag?: string): void {
    if (tag !== undefined && this.endsWith(tag)) return this.#sink.replaceLast(step);
    this.append(step, selectors, tag);
  }

  append(step: Step, selectors: RankedSelector[] = [], tag?: string): void {
    this.#sink.append(step, selectors);
    if (tag === undefined) this.#tags = [];
    else this.#tags.push(tag);
  }

  endsWith(tag: string): boolean {
    return this.#tags.at(-1) === tag;
  }

  /** Takes back the last step if it carries this tag. */
  retract(tag: string): boolean {
    if (!this.endsWith(tag)) return false;
    this.#tags.pop();
    this.#sink.removeLast();
    return true;
  }

  /** Makes every step so far final. */
  seal(): void {
    this.#tags = [];
  }

  warn(message: string): void {
    this.#sink.warn(message);
  }
}

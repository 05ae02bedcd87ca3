import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import type { Step } from '../../language/steps/step.ts';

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
  /** The step that was written last, unless someone else may have changed it since. */
  last: Step | undefined;

  constructor(sink: RecordingSink) {
    this.#sink = sink;
  }

  /** Replaces the last step if that one carries the same tag. */
  write(step: Step, selectors: RankedSelector[] = [], tag?: string): void {
    if (tag === undefined || !this.endsWith(tag)) return this.append(step, selectors, tag);
    this.#sink.replaceLast(step);
    this.last = step;
  }

  /** Replaces the last step with its final form. */
  amend(step: Step): void {
    this.#sink.replaceLast(step);
    this.last = step;
    this.seal();
  }

  append(step: Step, selectors: RankedSelector[] = [], tag?: string): void {
    this.#sink.append(step, selectors);
    this.last = step;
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
    this.last = undefined;
    return true;
  }

  /** Keeps later input from merging with the steps so far. */
  seal(): void {
    this.#tags = [];
  }

  /** Makes every step so far final. */
  close(): void {
    this.seal();
    this.last = undefined;
  }

  warn(message: string): void {
    this.#sink.warn(message);
  }
}

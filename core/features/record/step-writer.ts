import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import type { Step } from '../../language/steps/step.ts';
import type { Journal, Notes } from './journal.ts';

/** Where recorded steps go. */
export interface RecordingSink {
  /** `selectors` are all that would have named the step's element. */
  append(step: Step, selectors: RankedSelector[]): void;
  replaceLast(step: Step): void;
  removeLast(): void;
  /** Something that the user did and no step can say. */
  warn(message: string): void;
}

export interface Writing extends Notes {
  /** Later input may replace or take back a step that has one. */
  tag?: string;
}

/** Writes steps, and remembers which of the latest may still turn out to be part of another. */
export class StepWriter {
  readonly #sink: RecordingSink;
  readonly #journal: Journal;
  #tags: (string | undefined)[] = [];
  /** The steps that nobody else can have changed. */
  #own: Step[] = [];
  /** Input since the last step that seemed to do nothing. The next step may yet depend on it. */
  #omitted: Step[] = [];

  constructor(sink: RecordingSink, journal: Journal) {
    this.#sink = sink;
    this.#journal = journal;
  }

  get last(): Step | undefined {
    return this.#own.at(-1);
  }

  /** A place to fold from. */
  get count(): number {
    return this.#own.length;
  }

  /** Replaces the last step if that one carries the same tag. */
  write(step: Step, { tag, ...notes }: Writing = {}): void {
    if (tag === undefined || !this.endsWith(tag)) this.append(step, { tag, ...notes });
    else this.#replaceLast(step, notes);
  }

  /** Replaces the last step with its final form. */
  amend(step: Step): void {
    this.#replaceLast(step, { forms: [] });
    this.seal();
  }

  append(step: Step, { tag, ...notes }: Writing = {}): void {
    this.#sink.append(step, notes.selectors ?? []);
    const omitted = notes.isAside ? [] : this.#omitted.splice(0);
    const forms = [...(omitted.length > 0 ? [[...omitted, step]] : []), ...(notes.forms ?? [])];
    this.#journal.append(step, { ...notes, forms });
    this.#own.push(step);
    if (tag === undefined) this.#tags = [];
    else this.#tags.push(tag);
  }

  omit(steps: Step[]): void {
    this.#omitted = steps;
  }

  /** Puts one step in place of all since that count. They stay as its other form. */
  fold(count: number, step: Step, notes: Notes): void {
    const folded = this.#own.slice(count);
    for (let left = folded.length; left > 0; left--) this.#removeLast();
    this.append(step, { ...notes, forms: [folded] });
  }

  endsWith(tag: string): boolean {
    return this.#tags.at(-1) === tag;
  }

  /** Takes back the last step if it carries this tag. */
  retract(tag: string): boolean {
    if (!this.endsWith(tag)) return false;
    this.#tags.pop();
    this.#removeLast();
    return true;
  }

  /** Keeps later input from merging with the steps so far. */
  seal(): void {
    this.#tags = [];
  }

  /** Makes every step so far final. */
  close(): void {
    this.seal();
    this.#own = [];
  }

  warn(message: string): void {
    this.#sink.warn(message);
  }

  #replaceLast(step: Step, notes: Notes): void {
    this.#sink.replaceLast(step);
    this.#journal.replaceLast(step, notes);
    this.#own.splice(-1, 1, step);
  }

  #removeLast(): void {
    this.#sink.removeLast();
    this.#journal.removeLast();
    this.#own.pop();
  }
}

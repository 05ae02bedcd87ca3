import type { UiElement } from '../../../language/element/element.ts';
import { type RecordingContext, subjectOf } from '../recording-context.ts';

/**
 * One stay of the caret in a code editor. Its clicks and keys are written as they come, and at the
 * end become one `fill`, where the editor lets its whole text be read.
 */
export class EditorRun {
  readonly ref: string;
  readonly #context: RecordingContext;
  readonly #from: number;
  #text: string | undefined;
  #name: Awaited<ReturnType<typeof subjectOf>>;
  /** How many steps there were after the text last changed. */
  #changedAt: number | undefined;

  /** `from` is how many steps there were before the input that entered it. */
  constructor(editor: UiElement, from: number, context: RecordingContext) {
    this.ref = editor.ref;
    this.#context = context;
    this.#from = from;
    this.#text = editor.detail?.wholeText;
  }

  /** Before the first key, while the editor is as a replay finds it. */
  async name(): Promise<void> {
    this.#name ??= await subjectOf(await this.#context.locator.locate(this.ref), this.#context);
  }

  /** Whether the key that was just sent has changed the text. */
  noteText(editor: UiElement | undefined): boolean {
    const [before, now] = [this.#text, editor?.detail?.wholeText];
    this.#text = now;
    return now === undefined || now !== before;
  }

  noteWritten(): void {
    this.#changedAt = this.#context.steps.count;
  }

  end(): void {
    const { steps, secrets } = this.#context;
    const [subject, text] = [this.#name, this.#text];
    // `fill` leaves the caret at the end, so what moved it since the last change needs the keys.
    if (!subject || text === undefined || this.#changedAt !== steps.count || secrets.holdsUnnamed(text)) return;
    const { selector: into, selectors } = subject;
    steps.fold(this.#from, { fill: { into, text: secrets.phrase(text) } }, { selectors, scope: 'values' });
  }
}

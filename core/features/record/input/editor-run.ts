import type { UiElement } from '../../../language/element/element.ts';
import { type RecordingContext, subjectOf } from '../recording-context.ts';
import type { KeyAction } from '../../../language/steps/app.ts';

const CARET_KEY = /(Arrow\w+|Home|End|PageUp|PageDown|\+[AC])$/;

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
  /** The last character typed, for as long as the keys replace all that there was. */
  #replacement: string | undefined;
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

  /** The key has been sent and written. */
  noteKey(key: KeyAction, editor: UiElement | undefined): void {
    const [before, now] = [this.#text, editor?.detail?.wholeText];
    this.#text = now;
    const keys = key.kind === 'press' ? key.keys : '';
    if (keys === 'ControlOrMeta+A') this.#replacement = '';
    else if (CARET_KEY.test(keys)) this.#replacement = undefined;
    else if (key.kind === 'type' && this.#replacement !== undefined) this.#replacement = key.text;
    const hasChanged = now === undefined ? !CARET_KEY.test(keys) : now !== before;
    if (hasChanged) this.#changedAt = this.#context.steps.count;
  }

  /** Where all the text was replaced, the caret is at its end, so asking the editor moves nothing. */
  async readReplaced(): Promise<void> {
    const { app, steps } = this.#context;
    const last = this.#replacement;
    if (this.#text !== undefined || !last || this.#changedAt !== steps.count) return;
    const text = await app.editorText?.(this.ref);
    if (text?.includes(last)) this.#text = text;
  }

  end(): void {
    const { steps, secrets } = this.#context;
    const [subject, text] = [this.#name, this.#text];
    // `fill` leaves the caret at the end, so what moved it since the last change needs the keys.
    if (
      !subject ||
      text === undefined ||
      this.#changedAt !== steps.count ||
      secrets.holdsUnnamed(text)
    )
      return;
    const { selector: into, selectors } = subject;
    steps.fold(
      this.#from,
      { fill: { into, text: secrets.phrase(text) } },
      { selectors, scope: 'values' },
    );
  }
}

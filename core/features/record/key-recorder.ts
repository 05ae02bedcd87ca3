import {
  heldText,
  isCheckable,
  isRichText,
  takesText,
  type UiElement,
} from '../../language/element/element.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { focusedElement, type KeyAction, readElement } from '../../language/steps/app.ts';
import { FieldEdit } from './field-edit.ts';
import { focusingTap, recordToggle } from './pointer-recorder.ts';
import { inputSubject, type RecordingContext } from './recording-context.ts';

const EDITING_KEY =
  /(^|\+)(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|Insert)$|^(ControlOrMeta|Control|Meta)\+(Shift\+)?(Key)?[ACVXYZ]$/i;
const VERTICAL_KEY = /(^|\+)(ArrowUp|ArrowDown|PageUp|PageDown)$/;
const NEW_LINE = /^(Shift\+)?Enter$/;
const MOVES_FOCUS = /^(Shift\+)?Tab$/;

/** Turns keys into one step for each field, and a `press` for each key that is a command. */
export class KeyRecorder {
  readonly #context: RecordingContext;
  #edit: FieldEdit | undefined;
  /** Text typed while no field had the focus. */
  #loose = '';
  /** What has been clicked or typed in, and so had the focus before the last step. */
  readonly #entered = new Set<string | undefined>();

  constructor(context: RecordingContext) {
    this.#context = context;
  }

  /** True when the click only moves the caret in the field that is being edited. */
  takesClickOn(ref: string | undefined): boolean {
    this.#entered.add(ref);
    if (ref === undefined || this.#edit?.ref !== ref || this.#edit.isRich) return false;
    this.#edit.noteCaretMoved();
    return true;
  }

  endEdit(): void {
    this.#edit?.end();
    this.#edit = undefined;
  }

  async key(key: KeyAction): Promise<void> {
    const { app } = this.#context;
    const field = await focusedElement(app);
    if (field?.ref !== this.#edit?.ref) this.endEdit();
    if (field && isCheckable(field) && key.kind === 'type' && key.text === ' ')
      return this.#toggle(key, field);

    const edit =
      field && edits(key, field, this.#edit)
        ? (this.#edit ??= await this.#begin(field))
        : undefined;
    this.#entered.add(field?.ref);
    const mayAct =
      key.kind === 'press' && !MOVES_FOCUS.test(key.keys) && (!edit || NEW_LINE.test(key.keys));
    if (mayAct) this.#context.suggestions.startFrom(new ElementTree(await app.snapshot()));
    await app.keys(key);
    const after = edit && (await readElement(app, edit.ref));
    // In a chat box Enter sends, where in a text area it adds a line.
    const isCommand = key.kind === 'press' && NEW_LINE.test(key.keys) && !hasGrown(field, after);
    if (!edit || isCommand) return this.#recordCommand(key);

    const { steps } = this.#context;
    if ((after && heldText(after)) !== (field && heldText(field))) {
      // Filling a field focuses it, so the tap or the Tab that led there says nothing more.
      while (steps.retract(focusingTap(edit.ref)) || steps.retract('tab'));
    }
    await edit.update(key, after);
  }

  async #begin(field: UiElement): Promise<FieldEdit | undefined> {
    const { app, steps } = this.#context;
    const subject = await inputSubject(field.ref, this.#context);
    const isResumed =
      this.#entered.has(field.ref) &&
      ![focusingTap(field.ref), 'tab'].some((tag) => steps.endsWith(tag));
    return (
      subject &&
      new FieldEdit(subject, this.#context, {
        listensToKeys: await app.listensToKeys(field.ref),
        isResumed,
      })
    );
  }

  async #toggle(key: KeyAction, box: UiElement): Promise<void> {
    const { app } = this.#context;
    const subject = await inputSubject(box.ref, this.#context);
    await app.keys(key);
    if (!subject || !(await recordToggle(subject, this.#context))) this.#recordCommand(key);
  }

  #recordCommand(key: KeyAction): void {
    const { steps, secrets } = this.#context;
    this.endEdit();
    if (key.kind === 'compose') return;
    if (key.kind === 'press') {
      return steps.append({ press: key.keys }, [], MOVES_FOCUS.test(key.keys) ? 'tab' : undefined);
    }
    if (key.text === ' ' && !steps.endsWith('loose')) return steps.append({ press: 'Space' });
    this.#loose = (steps.endsWith('loose') ? this.#loose : '') + key.text;
    steps.write({ type: { text: secrets.phrase(this.#loose) } }, [], 'loose');
  }
}

function edits(key: KeyAction, field: UiElement, edit: FieldEdit | undefined): boolean {
  const { accepts, attributes } = field;
  if (accepts === undefined || isCheckable(field) || 'readonly' in attributes) return false;
  if (key.kind !== 'press') return true;
  if (isRichText(field))
    return key.keys === 'Enter' || (key.keys === 'Backspace' && (edit?.canErase ?? false));
  // Backspace in an empty field edits nothing, but may remove the tag before it.
  if (EDITING_KEY.test(key.keys)) return !takesText(field) || heldText(field) !== '';
  if (VERTICAL_KEY.test(key.keys)) return accepts !== 'text' || attributes.type === 'number';
  return accepts === 'lines' && NEW_LINE.test(key.keys);
}

function hasGrown(before: UiElement | undefined, after: UiElement | undefined): boolean {
  // An editable region's value is trimmed, so there a new last line leaves it as it was.
  const isRegion = before !== undefined && isRichText(before);
  const growth = (after ? heldText(after).length : -1) - (before ? heldText(before).length : 0);
  return growth > 0 || (isRegion && growth === 0);
}

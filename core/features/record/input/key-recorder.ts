import {
  heldText,
  isCheckable,
  isRichText,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import { focusedElement, type KeyAction, readElement } from '../../../language/steps/app.ts';
import { FieldEdit } from './field-edit.ts';
import { EditorRun } from './editor-run.ts';
import { focusingTap, isPlainField } from './pointer-recorder.ts';
import { hasSelection, selectingStep } from './selection.ts';
import { recordSetting } from './set-control.ts';
import {
  inputSubject,
  prepareInput,
  subjectOf,
  type RecordingContext,
} from '../recording-context.ts';

const EDITING_KEY =
  /(^|\+)(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|Insert)$|^(ControlOrMeta|Control|Meta)\+(Shift\+)?(Key)?[ACVXYZ]$/i;
const VERTICAL_KEY = /(^|\+)(ArrowUp|ArrowDown|PageUp|PageDown)$/;
const NEW_LINE = /^(Shift\+)?Enter$/;
const ON_A_KEY = /^[!-~]$/;
const MOVES_FOCUS = /^(Shift\+)?Tab$/;

const selecting = (ref: string): string => `select ${ref}`;

/** Turns keys into one step for each field, and a `press` for each key that is a command. */
export class KeyRecorder {
  readonly #context: RecordingContext;
  #edit: FieldEdit | undefined;
  #run: EditorRun | undefined;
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

  /** Whether a field was being edited. */
  endEdit(): boolean {
    const wasOn = this.#edit !== undefined;
    this.#edit?.end();
    this.#edit = undefined;
    return wasOn;
  }

  /** For input that is not for the field with the focus. */
  leave(): boolean {
    const wasOn = this.endEdit();
    this.#run?.end();
    this.#run = undefined;
    return wasOn;
  }

  /** Like `leave`, while the editor still has the focus and can be asked for its text. */
  async finish(): Promise<boolean> {
    await this.#run?.readReplaced();
    return this.leave();
  }

  /** Whether a press on that text is one on the editor that has the caret. Its lines are no field. */
  async staysInEditor(ref: string | undefined): Promise<boolean> {
    if (!this.#run || ref === undefined) return false;
    return ref === this.#run.ref || !(await this.#read(ref))?.accepts;
  }

  /** After a press on text, which may have selected some. `from` is how many steps there were before it. */
  async notePress(from: number, clicks: number): Promise<void> {
    const field = await this.#focused();
    if (field?.editor && field.ref !== this.#run?.ref)
      this.#run = new EditorRun(field, from, this.#context);
    // A replay's third click would be a first one.
    const isWholeLine = clicks > 2 && field && isRichText(field) && hasSelection(field);
    if (field && (isPlainField(field) || isWholeLine)) await this.#noteSelection(field);
  }

  async key(key: KeyAction): Promise<void> {
    const { app, steps } = this.#context;
    const field = await this.#focused();
    if (field?.ref !== this.#run?.ref && this.#run) this.leave();
    if (field?.ref !== this.#edit?.ref) this.endEdit();
    if (key.kind === 'press' && field?.editor && !isEditorKey(key.keys)) await this.finish();
    else if (field?.editor)
      await (this.#run ??= new EditorRun(field, steps.count, this.#context)).name();
    if (field && isCheckable(field) && key.kind === 'type' && key.text === ' ')
      return this.#toggle(key, field);

    const edit =
      field && edits(key, field, this.#edit)
        ? (this.#edit ??= await this.#begin(field))
        : undefined;
    this.#entered.add(field?.ref);
    const mayAct =
      key.kind === 'press' ? !edit || NEW_LINE.test(key.keys) : !edit && !steps.endsWith('loose');
    if (mayAct) await prepareInput(this.#context);
    const mayStray =
      !edit &&
      !field?.editor &&
      key.kind === 'type' &&
      ON_A_KEY.test(key.text) &&
      !app.device &&
      !steps.endsWith('loose');
    if (mayStray) await app.expectText();
    await app.keys(key);
    if (mayStray && !(await app.isTextTaken())) return this.#recordStray(key.text);
    // An editor draws what it is given a moment later.
    if (field?.editor && key.kind !== 'press') await app.changed();
    const after = field && (edit ?? this.#run) && (await this.#read(field.ref));
    // In a chat box Enter sends, where in a text area it adds a line.
    const isCommand = key.kind === 'press' && NEW_LINE.test(key.keys) && !hasGrown(field, after);
    if (!edit || isCommand) {
      if (isCommand && field?.detail?.wholeText !== undefined) this.leave();
      this.#recordCommand(key);
    } else {
      steps.retract(selecting(edit.ref));
      if (!field?.editor && (after && heldText(after)) !== (field && heldText(field))) {
        // Filling a field focuses it, so the tap or the Tab that led there says nothing more.
        while (steps.retract(focusingTap(edit.ref)) || steps.retract('tab'));
      }
      await edit.update(key, after);
      // A field that completes what is typed selects the rest by itself.
      if (after && !edit.isRich && key.kind === 'press') await this.#noteSelection(after);
    }
    this.#run?.noteKey(key, after);
  }

  #focused(): Promise<UiElement | undefined> {
    return focusedElement(this.#context.app, { detail: true });
  }

  #read(ref: string): Promise<UiElement | undefined> {
    return readElement(this.#context.app, ref, { detail: true });
  }

  async #noteSelection(field: UiElement): Promise<void> {
    const { steps, secrets, locator } = this.#context;
    const tag = selecting(field.ref);
    if (!hasSelection(field)) {
      steps.retract(tag);
      return this.#edit?.noteCaret(field);
    }
    const subject =
      this.#edit?.subject ?? (await subjectOf(await locator.locate(field.ref), this.#context));
    const step = subject && selectingStep(field, subject.selector, secrets);
    if (step) subject.write(step, { tag });
  }

  async #begin(field: UiElement): Promise<FieldEdit | undefined> {
    const { app, steps } = this.#context;
    const subject = await inputSubject(field.ref, this.#context);
    const isResumed =
      field.editor === true ||
      (this.#entered.has(field.ref) &&
        ![focusingTap(field.ref), 'tab'].some((tag) => steps.endsWith(tag)));
    return (
      subject &&
      new FieldEdit(subject, this.#context, {
        listensToKeys: (await app.listenersOf(field.ref)).includes('keyup'),
        isResumed,
      })
    );
  }

  async #toggle(key: KeyAction, box: UiElement): Promise<void> {
    const { app } = this.#context;
    const subject = await inputSubject(box.ref, this.#context);
    await app.keys(key);
    if (!subject || !(await recordSetting(subject, { press: 'Space' }, this.#context)))
      this.#recordCommand(key);
  }

  /** `type` would fail, as the page shows no sign of it. The letter may still be a shortcut. */
  #recordStray(letter: string): void {
    const { steps, secrets } = this.#context;
    this.#loose = (steps.endsWith('stray') ? this.#loose : '') + letter;
    steps.append({ press: letter }, { tag: 'stray' });
    if (secrets.conceal(this.#loose) === this.#loose) return;
    while (steps.retract('stray'));
    steps.warn('No field had the focus, so the secret that you typed was not recorded.');
  }

  #recordCommand(key: KeyAction): void {
    const { steps, secrets } = this.#context;
    this.endEdit();
    if (key.kind === 'compose') return;
    if (key.kind === 'press') {
      return steps.append(
        { press: key.keys },
        { tag: MOVES_FOCUS.test(key.keys) ? 'tab' : undefined },
      );
    }
    if (key.text === ' ' && !steps.endsWith('loose')) return steps.append({ press: 'Space' });
    this.#loose = (steps.endsWith('loose') ? this.#loose : '') + key.text;
    steps.write({ type: { text: secrets.phrase(this.#loose) } }, { tag: 'loose' });
  }
}

/** Any other is a command, such as to save or to run, which `fill` would lose. */
function isEditorKey(keys: string): boolean {
  return (
    EDITING_KEY.test(keys) || VERTICAL_KEY.test(keys) || MOVES_FOCUS.test(keys) || keys === 'Enter'
  );
}

function edits(key: KeyAction, field: UiElement, edit: FieldEdit | undefined): boolean {
  const { accepts, attributes } = field;
  if (accepts === undefined || isCheckable(field) || 'readonly' in attributes) return false;
  if (key.kind !== 'press') return true;
  if (isRichText(field) || field.editor)
    return (
      key.keys === 'Enter' ||
      (key.keys === 'Backspace' && !field.editor && (edit?.canErase ?? false))
    );
  if (key.keys === 'ControlOrMeta+A') return true;
  // Backspace in an empty field edits nothing, but may remove the tag before it.
  if (EDITING_KEY.test(key.keys)) return !takesText(field) || heldText(field) !== '';
  if (VERTICAL_KEY.test(key.keys)) return accepts !== 'text' || attributes.type === 'number';
  return accepts === 'lines' && NEW_LINE.test(key.keys);
}

function hasGrown(before: UiElement | undefined, after: UiElement | undefined): boolean {
  if (before?.editor)
    return (after?.detail?.wholeText?.length ?? 0) > (before.detail?.wholeText?.length ?? Infinity);
  // An editable region's value is trimmed, so there a new last line leaves it as it was.
  const isRegion = before !== undefined && isRichText(before);
  const growth = (after ? heldText(after).length : -1) - (before ? heldText(before).length : 0);
  return growth > 0 || (isRegion && growth === 0);
}

import {
  collapseSpace,
  heldText,
  isRichText,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import type { KeyAction, ListOption } from '../../../language/steps/app.ts';
import type { Selector } from '../../../language/element/selector.ts';
import type { Step } from '../../../language/steps/step.ts';
import { secretToken } from '../../../language/steps/schema/tokens.ts';
import type { RecordingContext, Subject } from '../recording-context.ts';
import { selectingStep } from './selection.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';

interface FieldTraits {
  listensToKeys: boolean;
  /** The caret was there before the last step, which may have set a style for what follows. */
  isResumed: boolean;
}

/** One stay of the caret in a field. However the text got there, it becomes one step. */
export class FieldEdit {
  readonly ref: string;
  readonly subject: Subject;
  readonly #context: RecordingContext;
  readonly #tag: string;
  readonly #reactsToKeys: boolean;
  /** It holds a text already, and would not hear of another from `fill`. */
  readonly #needsRetyping: boolean;
  #isCleared = false;
  /** Only the same keys make the same rich text again. */
  readonly isRich: boolean;
  readonly #isResumed: boolean;
  /** A device's password field shows only bullets, so nothing but the keys is known. */
  readonly #isHidden: boolean;
  /** What was typed, for as long as it was typed from left to right into an empty or a rich field. */
  #keys: string | undefined;
  /** Every key, for as long as the pointer has not moved the caret. */
  #strokes: KeyAction[] | undefined = [];
  #value: string;
  #step: Step | undefined;
  #secret: { name: string; isNew: boolean; value: string } | undefined;
  static #started = 0;

  constructor(
    subject: Subject,
    context: RecordingContext,
    { listensToKeys, isResumed }: FieldTraits,
  ) {
    const { ref, role, attributes, entered, traits } = subject.element;
    this.ref = ref;
    this.subject = subject;
    this.#context = context;
    this.#tag = `edit ${++FieldEdit.#started}`;
    this.#value = heldText(subject.element);
    this.#isHidden = entered !== undefined && traits.includes('secureTextField');
    this.isRich = isRichText(subject.element) || subject.element.editor === true;
    this.#isResumed = isResumed;
    this.#keys =
      (this.#value === '' && takesText(subject.element)) || this.#followsEveryKey ? '' : undefined;
    this.#needsRetyping =
      listensToKeys &&
      !this.#followsEveryKey &&
      this.#value !== '' &&
      subject.element.accepts === 'text';
    this.#reactsToKeys = listensToKeys || role === 'combobox' || 'aria-autocomplete' in attributes;
  }

  /** Whether Backspace would take back the last key. */
  get canErase(): boolean {
    return this.#followsEveryKey ? /.$/.test(this.#keys ?? '') : this.#keys === this.#value;
  }

  noteCaretMoved(): void {
    if (!this.#isHidden) this.#keys = undefined;
    this.#strokes = undefined;
  }

  /** A button may insert at the caret, which `fill` leaves at the end. */
  noteCaret(field: UiElement): void {
    if (this.#step && this.#context.steps.endsWith(this.#tag)) this.#write(this.#step, field);
  }

  get #followsEveryKey(): boolean {
    return this.isRich || this.#isHidden;
  }

  /** Brings the step up to date. `field` is undefined when the key made it leave the screen. */
  async update(key: KeyAction, field: UiElement | undefined): Promise<void> {
    const { element, selector } = this.subject;
    const { app, steps, secrets } = this.#context;
    this.#followKeys(key);
    this.#strokes?.push(key);
    if (key.kind === 'compose') return;
    this.#value = field ? heldText(field) : this.#value + ('text' in key ? key.text : '');
    if (this.#isHidden && this.#keys === undefined && this.#value !== '') {
      steps.retract(this.#tag);
      return steps.warn(
        'A device hides what a password field holds, so that edit is not recorded. Empty the field and type it again.',
      );
    }
    if (this.#isHidden && this.#value === '' && key.kind === 'press') this.#keys = '';
    if (this.#value === heldText(element) && !this.#keys) {
      this.#step = undefined;
      if (steps.retract(this.#tag)) this.#dropSecret();
      if (steps.retract(`${this.#tag} clear`)) this.#isCleared = false;
      return;
    }

    let step: Step;
    if (element.accepts === 'options') {
      step = selectionStep(selector, (await app.optionsOf(this.ref)).options, secrets);
    } else if (this.#isHidden) {
      const keys = this.#keys ?? '';
      const isAll = element.entered === '' || this.#value.length <= keys.length;
      step = { [isAll ? 'fill' : 'type']: { into: selector, text: this.#phrase(keys) } };
    } else if (this.isRich && this.#keys && (this.#isResumed || element.value)) {
      step = this.#stepInRichText(this.#keys);
    } else if (this.#needsRetyping) {
      if (!this.#isCleared)
        this.subject.write({ clear: { into: selector } }, { tag: `${this.#tag} clear` });
      this.#isCleared = true;
      if (this.#value === '') return void steps.retract(this.#tag);
      step = { type: { into: selector, text: this.#phrase(this.#value) } };
    } else {
      // A mask or a tag field turns the keys into something else, and only keys can do that again.
      const wasRewritten = this.#keys !== undefined && this.#keys !== this.#value;
      const byKeys = wasRewritten || (this.#reactsToKeys && !element.value && takesText(element));
      const text = this.#phrase(byKeys ? (this.#keys ?? this.#value) : this.#value);
      step = byKeys ? { type: { into: selector, text } } : { fill: { into: selector, text } };
    }
    this.#write(step, field);
  }

  #write(step: Step, field: UiElement | undefined): void {
    const { selector: into } = this.subject;
    const { secrets, app } = this.#context;
    const { to = 0, within = '' } = field?.detail?.selection ?? {};
    const caret = field && to < within.length ? selectingStep(field, into, secrets) : undefined;
    const isOpen = !this.#secret && !this.isRich && !app.device && takesText(this.subject.element);
    const forms = [
      ...(caret && !this.isRich ? [[step, caret]] : []),
      ...(isOpen && this.#strokes && !this.#isCleared
        ? [[...this.#entrance, ...stepsOfKeys(this.#strokes, secrets)]]
        : []),
      ...(isOpen && !step.fill ? [[{ fill: { into, text: secrets.phrase(this.#value) } }]] : []),
    ];
    this.#step = step;
    this.subject.write(step, { tag: this.#tag, forms });
  }

  /** What leaves the field as the first key found it. */
  get #entrance(): Step[] {
    const { element, selector } = this.subject;
    const selecting = element.value
      ? selectingStep(element, selector, this.#context.secrets)
      : undefined;
    return [...(this.#isResumed ? [] : [{ tap: selector }]), ...(selecting ? [selecting] : [])];
  }

  /** The masker learns a password only when it is whole, as its first letters are no secret. */
  end(): void {
    if (this.#secret) this.#context.masker.learn(this.#secret.value);
  }

  #stepInRichText(keys: string): Step {
    const { selector: into } = this.subject;
    if (this.#isResumed) return { type: { text: this.#phrase(keys) } };
    const wentToEnd = collapseSpace(this.#value).endsWith(collapseSpace(keys));
    return wentToEnd
      ? { type: { into, text: this.#phrase(keys) } }
      : { fill: { into, text: this.#phrase(this.#value) } };
  }

  #followKeys(key: KeyAction): void {
    if (this.#keys === undefined || (this.#followsEveryKey && key.kind === 'compose')) return;
    const pressed = key.kind === 'press' && key.keys;
    if (key.kind === 'type' || (this.#followsEveryKey && key.kind === 'insert'))
      this.#keys += key.text;
    else if (this.isRich && pressed === 'Enter') this.#keys += '\n';
    else if (pressed === 'Backspace' && this.canErase) {
      this.#keys = [...this.#keys].slice(0, -1).join('');
    } else this.#keys = undefined;
  }

  #phrase(text: string): string {
    const { secrets } = this.#context;
    const { element } = this.subject;
    this.#dropSecret();
    const isSecret = secrets.hides(element) || secrets.holdsUnnamed(text);
    if (!isSecret || text === '') return secrets.phrase(text);
    this.#secret = { ...secrets.nameFor(text, element), value: text };
    return secretToken(this.#secret.name);
  }

  #dropSecret(): void {
    if (this.#secret?.isNew) this.#context.secrets.held.delete(this.#secret.name);
    this.#secret = undefined;
  }
}

function stepsOfKeys(keys: KeyAction[], secrets: SecretStore): Step[] {
  const steps: Step[] = [];
  let text = '';
  for (const key of [...keys, undefined]) {
    if (key && key.kind !== 'press') {
      if (key.kind !== 'compose') text += key.text;
      continue;
    }
    if (text) steps.push({ type: { text: secrets.phrase(text) } });
    if (key) steps.push({ press: key.keys });
    text = '';
  }
  return steps;
}

/** Options are named by what they show, unless two show the same. */
export function selectionStep(sel: Selector, options: ListOption[], secrets: SecretStore): Step {
  const chosen = options.filter(({ selected }) => selected);
  const hasTwin = chosen.some((one) =>
    options.some((other) => other !== one && other.label === one.label),
  );
  const names = chosen.map(({ label, value }) => secrets.phrase(hasTwin ? value : label));
  const named = names.length === 1 ? names[0] : names;
  return { selectOption: hasTwin ? { sel, option: named } : { sel, label: named } };
}

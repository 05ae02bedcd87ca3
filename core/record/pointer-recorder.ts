import { isCheckable, isEnabled, isSelected, type Point, takesText } from '../element/element.ts';
import { resolveOne } from '../element/match.ts';
import { ElementTree } from '../element/tree.ts';
import { readElement } from '../steps/app.ts';
import type { PointerTarget } from '../steps/selector-schema.ts';
import type { PointerInput } from './input.ts';
import { type RecordingContext, type Subject, subjectOf, writeFor } from './recording-context.ts';

/** A press that ends further away than this is a drag. */
const TAP_SLOP = 8;

interface Press {
  subject: Subject;
  point: Point;
  target: PointerTarget;
  /** Space that nothing marks as clickable. */
  isBlank: boolean;
}

/** The tag of a tap that did nothing but put the caret into this field. */
export function focusingTap(ref: string): string {
  return `focus ${ref}`;
}

/** Turns presses of the pointer into taps, double taps and checks. */
export class PointerRecorder {
  readonly #context: RecordingContext;
  #press: Press | undefined;
  /** The tap that a second click would make a double one. */
  #firstTap: Press | undefined;

  constructor(context: RecordingContext) {
    this.#context = context;
  }

  async down(input: PointerInput, ref: string | undefined): Promise<void> {
    const { app, steps } = this.#context;
    const isSecondClick = (input.clicks ?? 1) % 2 === 0 && this.#firstTap !== undefined;
    if (!isSecondClick) this.#firstTap = undefined;
    if ((input.button ?? 'left') !== 'left') {
      steps.warn(`A ${input.button} click reaches the app, but is not recorded.`);
      this.#press = undefined;
    } else {
      this.#press = this.#firstTap ?? (await this.#pressOn(ref, input));
    }
    await app.pointer([input]);
  }

  async up(input: PointerInput): Promise<void> {
    const { app, steps, approach } = this.#context;
    const press = this.#press;
    this.#press = undefined;
    await app.pointer([input]);
    if (!press) return;
    const { subject, point, target } = press;
    const { element } = subject;
    const isDrag = Math.hypot(input.point.x - point.x, input.point.y - point.y) > TAP_SLOP;

    if (press === this.#firstTap) {
      this.#firstTap = undefined;
      steps.retract('tap');
      writeFor(subject, { doubleTap: target }, this.#context);
    } else if (element.attributes.type === 'range') {
      const text = (await readElement(app, element.ref))?.value;
      if (text)
        writeFor(
          subject,
          { fill: { into: subject.selector, text } },
          this.#context,
          `slide ${element.ref}`,
        );
    } else if (isDrag && !takesText(element) && (await app.pick(input.point))[0] !== element.ref) {
      steps.warn('A drag reaches the app, but is not recorded.');
    } else if (!target.modifiers && (await recordToggle(subject, this.#context))) {
      this.#firstTap = undefined;
    } else {
      await this.#recordTap(press);
    }
    approach.reset();
  }

  async #pressOn(
    ref: string | undefined,
    { point, modifiers = [] }: PointerInput,
  ): Promise<Press | undefined> {
    const { app } = this.#context;
    const located = await this.#context.locator.locate(ref);
    // A replay would wait for a disabled control, where this click does nothing.
    if (!located || !isEnabled(located.element)) return undefined;
    const subject = await subjectOf(located, this.#context);
    if (!subject) return undefined;
    const { element } = subject;
    const [x, y] = element.frame;
    const at: [number, number] = [Math.round(point.x - x), Math.round(point.y - y)];
    const cursor = (await app.pointedAt(point))?.cursor;
    return {
      subject,
      point,
      target: {
        ...subject.selector,
        ...((await this.#spotMatters(subject)) && { at }),
        ...(modifiers.length > 0 && { modifiers }),
      },
      isBlank:
        !element.control &&
        element.text === '' &&
        cursor !== 'pointer' &&
        element.attributes.tag !== 'canvas',
    };
  }

  /** True where the middle of the element is something else, such as a dialog on its backdrop. */
  async #spotMatters({ element, tree }: Subject): Promise<boolean> {
    const { app } = this.#context;
    if (element.attributes.tag === 'canvas') return true;
    if (element.accepts) return false;
    const reach = await app.reach(element.ref, { purpose: 'look' });
    if (reach.state !== 'ready') return false;
    const [middle] = await app.pick(reach.point);
    if (middle === element.ref) return false;
    return element.unlisted === true || tree.get(middle)?.control === true;
  }

  async #recordTap(press: Press): Promise<void> {
    const { app, steps } = this.#context;
    const { subject, target, isBlank } = press;
    const { element, tree } = subject;
    const isField = takesText(element) || element.accepts === 'value';
    const after =
      isField || isBlank ? new ElementTree(await app.snapshot({ refs: [element.ref] })) : undefined;
    const addedSomething = after?.elements.some(({ ref }) => !tree.get(ref)) ?? true;
    if (isField && !addedSomething) {
      return writeFor(subject, { tap: target }, this.#context, focusingTap(element.ref));
    }
    this.#firstTap = isField ? undefined : press;
    steps.seal();
    if (isBlank && after && contentOf(after) === contentOf(tree)) return;
    writeFor(subject, { tap: target }, this.#context, 'tap');
  }
}

/** Writes `setChecked` if the input just sent has turned the box. */
export async function recordToggle(subject: Subject, context: RecordingContext): Promise<boolean> {
  const { element, selector } = subject;
  if (!isCheckable(element)) return false;
  const tree = new ElementTree(
    await context.app.snapshot({ only: [selector], refs: [element.ref] }),
  );
  // Some apps rebuild the row, and the box with it.
  const found = resolveOne(tree, selector);
  const box = tree.get(element.ref) ?? (found.outcome === 'found' ? found.element : undefined);
  if (!box || isSelected(box) === isSelected(element)) return false;
  writeFor(subject, { setChecked: { sel: selector, checked: isSelected(box) } }, context);
  return true;
}

function contentOf({ elements }: ElementTree): string {
  return JSON.stringify(
    elements.map(({ ref, label, value, traits, attributes }) => [
      ref,
      label,
      value,
      traits,
      attributes,
    ]),
  );
}

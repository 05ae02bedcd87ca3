import {
  isCheckable,
  isEnabled,
  isRichText,
  isSelected,
  type Point,
  takesText,
  type UiElement,
} from '../../language/element/element.ts';
import { fingerSlop, holdsPoint, overlapOf } from '../../language/element/geometry.ts';
import { resolveOne } from '../../language/element/match.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { readElement } from '../../language/steps/app.ts';
import type { PointerTarget } from '../../language/steps/schema/selector-schema.ts';
import type { PointerInput } from '../../engine/user-input.ts';
import { dropTarget, offsetIn } from './drag.ts';
import { inputSubject, type RecordingContext, type Subject } from './recording-context.ts';
import { recordSwipe } from './swipe.ts';

/** A press that ends further away than this is a drag. */
const TAP_SLOP = 8;
/** Longer than a slow click, and than the half second after which apps take a press as long. */
const LONG_PRESS_MS = 600;
const CLICKED_ROLES = ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem'];

interface Press {
  subject: Subject;
  point: Point;
  time: number | undefined;
  target: PointerTarget;
  /** When the pointer first left the place of the press. */
  leftAt?: number;
  /** Space that nothing marks as clickable. */
  isBlank: boolean;
}

/** The tag of a tap that did nothing but put the caret into this field. */
export function focusingTap(ref: string): string {
  return `focus ${ref}`;
}

/** Turns presses of the pointer into taps of every kind, drags and checks. */
export class PointerRecorder {
  readonly #context: RecordingContext;
  #press: Press | undefined;
  /** The tap that a second click would make a double one. */
  #firstTap: Press | undefined;
  /** The last tap, if it was left out because it seemed to do nothing. */
  #unnoticed: Press | undefined;

  constructor(context: RecordingContext) {
    this.#context = context;
  }

  async down(input: PointerInput, ref: string | undefined): Promise<void> {
    const { app, steps } = this.#context;
    // A device gets each click on its own, too far apart for a double tap.
    const isSecondClick =
      !app.device && (input.clicks ?? 1) % 2 === 0 && (input.button ?? 'left') === 'left';
    if (!isSecondClick) this.#firstTap = undefined;
    this.#unnoticed = undefined;
    const press = this.#firstTap ?? (await this.#pressOn(ref, input));
    this.#press = press;
    if (app.device && ref === undefined)
      steps.warn(
        "That touch is outside the app's elements, as on the device's keyboard, and is not recorded. Type on your own keyboard.",
      );
    if (input.button === 'middle') {
      // On a link, it opens another tab just as this does.
      this.#press =
        press?.subject.element.role === 'link'
          ? { ...press, target: { ...press.target, modifiers: ['ControlOrMeta'] } }
          : undefined;
      if (!this.#press)
        steps.warn('A middle click reaches the app, but is recorded only on a link.');
    }
    await app.pointer([input]);
  }

  move(input: PointerInput): Promise<void> {
    const press = this.#press;
    if (press && this.#hasTravelled(press, input.point)) press.leftAt ??= input.time;
    return this.#context.app.pointer([input]);
  }

  async up(input: PointerInput): Promise<void> {
    const { app, steps, approach } = this.#context;
    const press = this.#press;
    this.#press = undefined;
    if (!press) return app.pointer([input]);
    const { subject, point, target, time } = press;
    const { element, selector } = subject;
    const isSlider = element.attributes.type === 'range';
    const hasTravelled = this.#hasTravelled(press, input.point);
    if (app.device && hasTravelled && (press.leftAt ?? 0) - (time ?? 0) < LONG_PRESS_MS)
      return recordSwipe(subject, [point, input.point], () => app.pointer([input]), this.#context);
    const isDrag = hasTravelled && !isSlider && !isPlainField(element) && input.button !== 'right';
    const selectsTo = holdsRichText(element)
      ? { ...selector, at: offsetIn(element, input.point) }
      : undefined;
    const drop = isDrag
      ? (selectsTo ?? (await dropTarget(subject, input.point, this.#context)))
      : undefined;
    await app.pointer([input]);
    const heldMs = (input.time ?? 0) - (time ?? Infinity);

    if (input.button === 'right') {
      subject.write({ rightTap: target });
    } else if (isSlider) {
      const text = (await readElement(app, element.ref))?.value;
      if (text) subject.write({ fill: { into: selector, text } }, `slide ${element.ref}`);
    } else if (isDrag && !(await this.#wasSloppyTap(press, input.point))) {
      await this.#recordDrag(press, drop);
    } else if (press === this.#firstTap) {
      this.#firstTap = undefined;
      steps.retract('tap');
      subject.write({ doubleTap: target });
    } else if (!target.modifiers && (await recordToggle(subject, this.#context))) {
      this.#firstTap = undefined;
    } else if (heldMs >= LONG_PRESS_MS && !takesText(element)) {
      subject.write({ longPress: { sel: target, duration: Math.ceil(heldMs / 100) / 10 } });
    } else {
      await this.#recordTap(press);
    }
    approach.reset();
  }

  /** For a tap whose only effect lies outside the page, such as a dialog or another tab. */
  writeUnnoticedTap(): void {
    this.#unnoticed?.subject.write({ tap: this.#unnoticed.target });
    this.#unnoticed = undefined;
  }

  #hasTravelled({ point, subject }: Press, to: Point): boolean {
    const slop = this.#context.app.device ? fingerSlop(subject.tree.snapshot.viewport) : TAP_SLOP;
    return Math.hypot(to.x - point.x, to.y - point.y) > slop;
  }

  /** The pointer slid, but stayed on a button or a link that stayed where it was. */
  async #wasSloppyTap({ subject: { element } }: Press, end: Point): Promise<boolean> {
    if (!CLICKED_ROLES.includes(element.role ?? '') || !holdsPoint(element.frame, end))
      return false;
    const now = await readElement(this.#context.app, element.ref);
    return !now || now.frame.join() === element.frame.join();
  }

  async #recordDrag(
    { subject, target, point }: Press,
    to: PointerTarget | undefined,
  ): Promise<void> {
    const { app, steps } = this.#context;
    const { element, tree } = subject;
    this.#firstTap = undefined;
    const after = new ElementTree(await app.snapshot({ refs: [element.ref] }));
    const placesOf = ({ elements }: ElementTree): string =>
      elements.map(({ frame }) => frame).join();
    const isUnchanged = contentOf(after) === contentOf(tree) && placesOf(after) === placesOf(tree);
    const isDraggable =
      ['canvas', 'svg'].includes(element.attributes.tag ?? '') ||
      [element, ...tree.ancestorsOf(element)].some(
        ({ attributes }) => attributes.draggable === 'true',
      );
    // Across plain text, a drag that changes nothing has only selected it.
    if (
      isUnchanged &&
      element.traits.includes('staticText') &&
      !isDraggable &&
      (await app.pointedAt(point))?.cursor === 'default'
    )
      return;
    if (to) subject.write({ dragTo: { from: target, to } });
    else steps.warn('Nothing names the place where that drag ended, so it was not recorded.');
  }

  async #pressOn(
    ref: string | undefined,
    { point, time, modifiers = [] }: PointerInput,
  ): Promise<Press | undefined> {
    const { app } = this.#context;
    const [subject, pointed] = await Promise.all([
      inputSubject(ref, this.#context),
      app.pointedAt(point),
    ]);
    // A replay would wait for a disabled control, where this click does nothing.
    if (!subject || !isEnabled(subject.element)) return undefined;
    const { element } = subject;
    return {
      subject,
      point,
      time,
      target: {
        ...subject.selector,
        ...((await this.#spotMatters(subject)) && { at: offsetIn(element, point) }),
        ...(modifiers.length > 0 && { modifiers }),
      },
      // A device's tree may not show yet what a tap has done.
      isBlank:
        !app.device &&
        !element.control &&
        element.text === '' &&
        pointed?.cursor !== 'pointer' &&
        element.attributes.tag !== 'canvas',
    };
  }

  /** True where the middle of the element is something else, such as a dialog on its backdrop. */
  async #spotMatters({ element, tree }: Subject): Promise<boolean> {
    const { app } = this.#context;
    if (element.attributes.tag === 'canvas' || holdsRichText(element)) return true;
    if (element.accepts || (!element.unlisted && isAloneThere(element, tree))) return false;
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
    const isField = isPlainField(element) || element.accepts === 'value';
    const after =
      isField || isBlank ? new ElementTree(await app.snapshot({ refs: [element.ref] })) : undefined;
    // What a tap on a device's field adds is the keyboard.
    const addedSomething =
      !app.device && (after?.elements.some(({ ref }) => !tree.get(ref)) ?? true);
    if (isField && !addedSomething) {
      return subject.write({ tap: target }, focusingTap(element.ref));
    }
    this.#firstTap = isField ? undefined : press;
    steps.seal();
    if (isBlank && after && contentOf(after) === contentOf(tree))
      return void (this.#unnoticed = press);
    subject.write({ tap: target }, 'tap');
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
  subject.write({ setChecked: { sel: selector, checked: isSelected(box) } });
  return true;
}

/** No other control lies over any part of it. */
function isAloneThere(element: UiElement, tree: ElementTree): boolean {
  return !tree.elements.some(
    (other) => other.control && other !== element && overlapOf(other.frame, element.frame),
  );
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

/** There the place of a press sets the caret or the selection, on which the next keys act. */
function holdsRichText(element: UiElement): boolean {
  return isRichText(element) && Boolean(element.value);
}

/** Its step replaces all of its text, so where it is pressed or dragged over says nothing. */
function isPlainField(element: UiElement): boolean {
  return takesText(element) && !holdsRichText(element);
}

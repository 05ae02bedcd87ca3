import { setTimeout as delay } from 'node:timers/promises';
import type { Pointed } from '../../../engine/driver.ts';
import { hasChanged } from '../../../engine/effect/effect.ts';
import type { Scene } from '../../../engine/effect/scene.ts';
import { reshapedBetween } from '../../../engine/effect/shapes.ts';
import type { PointerInput } from '../../../engine/user-input.ts';
import {
  isCheckable,
  isEnabled,
  type Point,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import { fingerSlop, gapBetween, holdsPoint } from '../../../language/element/geometry.ts';
import { isInText } from '../../../language/element/place.ts';
import { REST_SECONDS } from '../../../language/steps/actions/drag-to.ts';
import { readElement } from '../../../language/steps/app.ts';
import type { PointerTarget } from '../../../language/steps/schema/selector-schema.ts';
import type { Step } from '../../../language/steps/step.ts';
import { inputSubject, type RecordingContext, type Subject } from '../recording-context.ts';
import type { Writing } from '../step-writer.ts';
import { bendsIn, dropTarget, STRAIGHT } from './drag.ts';
import {
  holdsRichText,
  isCentral,
  actsAsOne,
  offsetIn,
  placeMatters,
  textPlaceIn,
} from './place.ts';
import { recordSetting } from './set-control.ts';
import { recordSwipe } from './swipe.ts';

/** A press that goes further than this is a drag. */
const TAP_SLOP = 8;
/** Longer than a slow click, and than the half second after which apps take a press as long. */
const LONG_PRESS_MS = 600;
const CLICKED_ROLES = ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem'];
/** What happens later than this after a press is not put down to it. */
const EFFECT_MS = 1500;
/** What a field opens lies beside it or over it. What comes further away is the last field's work. */
const POPUP_GAP = 48;
/** A drag that strays further goes round something on purpose. */
const DETOUR = 40;
const NODES_ASKED = 4;
/** A framework's root listens to every event, for all that is below it. */
const MOST_OWN_LISTENERS = 40;

interface Press {
  subject: Subject;
  pointed: Pointed | undefined;
  before: Scene | undefined;
  path: [Point, ...Point[]];
  time: number | undefined;
  target: PointerTarget;
  /** With the place of the press, whether or not that seems to matter. */
  exact: PointerTarget;
  /** When the pointer first left the place of the press. */
  leftAt?: number;
  /** It takes the focus from a field that was being edited, which may save that. */
  endsEdit: boolean;
}

/** The tag of a tap that did nothing but put the caret into this field. */
export function focusingTap(ref: string): string {
  return `focus ${ref}`;
}

/** Turns presses of the pointer into taps of every kind, drags and values. */
export class PointerRecorder {
  isAmidDoubleClick = false;
  readonly #context: RecordingContext;
  #press: Press | undefined;
  /** The tap that a second click would make a double one. */
  #firstTap: Press | undefined;
  /** The last gesture, if it was left out because it has done nothing so far. */
  #unnoticed: { press: Press; step: Step; writing: Writing; at: number } | undefined;

  constructor(context: RecordingContext) {
    this.#context = context;
  }

  async down(input: PointerInput, ref: string | undefined, endsEdit: boolean): Promise<void> {
    const { app, steps } = this.#context;
    // A device gets each click on its own, too far apart for a double tap.
    const isSecondClick =
      !app.device && (input.clicks ?? 1) % 2 === 0 && (input.button ?? 'left') === 'left';
    this.isAmidDoubleClick = false;
    if (!isSecondClick) this.#firstTap = undefined;
    this.#unnoticed = undefined;
    const press = this.#firstTap ?? (await this.#pressOn(ref, input, endsEdit));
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
    press?.path.push(input.point);
    if (press && this.#isAway(press, input.point)) press.leftAt ??= input.time;
    return this.#context.app.pointer([input]);
  }

  /** Ends the first click of two with no look at what it did. False for one that may set a value or a caret. */
  async upAtOnce(input: PointerInput): Promise<boolean> {
    const { app, steps, approach } = this.#context;
    const press = this.#press;
    if (!press || press.leftAt !== undefined || press.pointed?.cursor === 'text') return false;
    if (press.subject.element.accepts || isCheckable(press.subject.element)) return false;
    await app.pointer([input]);
    [this.#press, this.#firstTap, this.isAmidDoubleClick] = [undefined, press, true];
    steps.seal();
    press.subject.write({ tap: press.target }, { tag: 'tap' });
    approach.reset();
    return true;
  }

  async up(input: PointerInput): Promise<void> {
    const { app, steps, approach } = this.#context;
    const press = this.#press;
    this.#press = undefined;
    if (!press) return app.pointer([input]);
    const { subject, path, target, exact, time } = press;
    const { element } = subject;
    const [start, end] = [path[0], input.point];
    path.push(...(input.way ?? []).map(({ x, y }) => ({ x: end.x + x, y: end.y + y })), end);
    const hasTravelled = (app.device ? [end] : path).some((point) => this.#isAway(press, point));
    if (app.device && hasTravelled && (press.leftAt ?? 0) - (time ?? 0) < LONG_PRESS_MS)
      return recordSwipe(subject, [start, end], () => app.pointer([input]), this.#context);
    const isDrag = hasTravelled && !isPlainField(element) && input.button !== 'right';
    // As in a replay, so that a map glides on in neither.
    const rest = isDrag && !app.device && !input.way ? delay(REST_SECONDS * 1000) : undefined;
    const drop = isDrag ? await dropTarget(subject, end, this.#context) : undefined;
    await rest;
    const hasSlid = press.endsEdit && !hasTravelled && (await this.#hasSlid(press, end));
    await app.pointer([input]);
    const heldMs = (input.time ?? 0) - (time ?? Infinity);
    const via = bendsIn(path, 1).map((point) => offsetIn(element, point));
    const literal: Step = drop
      ? {
          dragTo: {
            from: exact,
            to: { ...drop.to, at: drop.at },
            ...(via.length > 0 && { via }),
            ...holdOf(press, 0),
          },
        }
      : { tap: exact };

    if (input.button === 'right') {
      subject.write({ rightTap: target }, { forms: [[{ rightTap: exact }]] });
    } else if (press === this.#firstTap && !isDrag) {
      this.#firstTap = undefined;
      steps.retract('tap');
      await this.#writeIfSeen(press, { doubleTap: target }, { forms: [[{ doubleTap: exact }]] });
    } else if (!target.modifiers && (await recordSetting(subject, literal, this.#context, start))) {
      this.#firstTap = undefined;
    } else if (drop && !(await this.#wasSloppyTap(press, end))) {
      this.#firstTap = undefined;
      await this.#recordDrag(press, drop.to, literal);
    } else if (heldMs >= LONG_PRESS_MS && !takesText(element) && !hasTravelled) {
      subject.write({ longPress: { sel: target, duration: Math.ceil(heldMs / 100) / 10 } });
    } else if (hasSlid) {
      // This click missed. Without `force`, a replay would aim again and hit.
      subject.write({ tap: target, force: true });
    } else {
      await this.#recordTap(press);
    }
    approach.reset();
  }

  /** For a gesture whose effect came late, or lies outside the page, such as a dialog or a request. */
  writeUnnoticed(withinMs = Infinity): void {
    const unnoticed = this.#unnoticed;
    if (!unnoticed || performance.now() - unnoticed.at > withinMs) return;
    this.#unnoticed = undefined;
    this.#context.steps.omit([]);
    unnoticed.press.subject.write(unnoticed.step, unnoticed.writing);
  }

  /** Takes a later reading of the screen. */
  reconsider(scene: Scene): void {
    const before = this.#unnoticed?.press.before;
    if (before && !this.#context.approach.hovers.hasRevealed && hasChanged(before, scene))
      this.writeUnnoticed(EFFECT_MS);
  }

  /** What happens from now on may be the work of other input. */
  noteOtherInput(): void {
    this.#unnoticed = undefined;
  }

  #isAway({ path: [start], subject }: Press, to: Point): boolean {
    const slop = this.#context.app.device ? fingerSlop(subject.tree.snapshot.viewport) : TAP_SLOP;
    return Math.hypot(to.x - start.x, to.y - start.y) > slop;
  }

  /** Leaving a field may show a hint, which pushes a button from under the pointer. */
  async #hasSlid({ subject: { element } }: Press, point: Point): Promise<boolean> {
    const { app } = this.#context;
    if (app.device || element.accepts || !holdsPoint(element.frame, point)) return false;
    const now = await readElement(app, element.ref);
    return now !== undefined && !holdsPoint(now.frame, point);
  }

  /** The pointer slid, but stayed on a button or a link that stayed where it was. */
  async #wasSloppyTap({ subject: { element } }: Press, end: Point): Promise<boolean> {
    if (!CLICKED_ROLES.includes(element.role ?? '') || !holdsPoint(element.frame, end))
      return false;
    const now = await readElement(this.#context.app, element.ref);
    return !now || now.frame.join() === element.frame.join();
  }

  async #recordDrag(press: Press, to: PointerTarget, literal: Step): Promise<void> {
    const { app } = this.#context;
    const { subject, path, target, exact, before } = press;
    const { element } = subject;
    const from = isCentral(element, path[0]) || app.device || isInText(target.at) ? target : exact;
    const straight: Step = {
      dragTo: { from, to, ...(!app.device && holdOf(press, LONG_PRESS_MS)) },
    };
    if (app.device) return subject.write(straight);
    const hasDrawn = async (): Promise<boolean> => {
      const { shapes = [] } = await app.snapshot({ detail: true });
      const changed = reshapedBetween(before?.shapes ?? [], shapes);
      const strokes = (all: typeof shapes): number =>
        all.filter(({ measures }) => measures.length > 4).length;
      return changed.some(({ ink }) => ink) || strokes(shapes) > strokes(before?.shapes ?? []);
    };
    const isCurved = bendsIn(path, STRAIGHT).length > 0 && !holdsRichText(element);
    const [start, end = start] = [path[0], path.at(-1)];
    const isDetour =
      bendsIn(path, Math.max(DETOUR, Math.hypot(end.x - start.x, end.y - start.y) / 5)).length > 0;
    const followsPath =
      isCurved && (isDetour || element.attributes.tag === 'canvas' || (await hasDrawn()));
    const [step, other] = followsPath ? [literal, straight] : [straight, literal];
    await this.#writeIfSeen(press, step, { scope: 'shapes', forms: [[other]] });
  }

  async #pressOn(
    ref: string | undefined,
    { point, time, modifiers = [] }: PointerInput,
    endsEdit: boolean,
  ): Promise<Press | undefined> {
    const { app, journal } = this.#context;
    const [subject, pointed] = await Promise.all([
      inputSubject(ref, this.#context),
      app.pointedAt(point),
    ]);
    // A replay would wait for a disabled control, where this click does nothing.
    if (!subject || !isEnabled(subject.element)) return undefined;
    const held = modifiers.length > 0 && { modifiers };
    const exact = {
      ...subject.selector,
      at: offsetIn({ ...subject.element, detail: undefined }, point),
      ...held,
    };
    const isPlaced = await placeMatters(subject, pointed, app);
    const at = textPlaceIn(subject, pointed, this.#context.secrets) ?? exact.at;
    const target = { ...subject.selector, ...(isPlaced && { at }), ...held };
    return {
      subject,
      pointed,
      before: journal.before,
      path: [point],
      time,
      target,
      exact,
      endsEdit,
    };
  }

  async #recordTap(press: Press): Promise<void> {
    const { app, steps } = this.#context;
    const { subject, target, exact } = press;
    const { element, tree } = subject;
    const isField = isPlainField(element) || element.accepts === 'value';
    const forms = app.device ? [] : [[{ tap: exact }]];
    // What a tap on a device's field adds is the keyboard.
    const hasAdded = async (): Promise<boolean> =>
      !app.device &&
      (await app.snapshot({ refs: [element.ref] })).elements.some(
        ({ ref, frame }) => !tree.get(ref) && gapBetween(frame, element.frame) <= POPUP_GAP,
      );
    if (isField && !(await hasAdded()))
      return subject.write({ tap: target }, { tag: focusingTap(element.ref), forms });
    this.#firstTap = isField ? undefined : press;
    steps.seal();
    await this.#writeIfSeen(press, { tap: target }, { tag: 'tap', forms });
  }

  async #writeIfSeen(press: Press, step: Step, given: Writing): Promise<void> {
    const writing: Writing = { ...(press.target.at && { scope: 'shapes' }), ...given };
    if (await this.#mayHaveActed(press)) return press.subject.write(step, writing);
    this.#unnoticed = { press, step, writing, at: performance.now() };
    this.#context.steps.omit([step]);
  }

  /** An app may take input and show nothing of it, so whatever listens for it counts too. */
  async #mayHaveActed({ subject, pointed, path, endsEdit }: Press): Promise<boolean> {
    const { app } = this.#context;
    const { element, tree } = subject;
    const isDraggable = [element, ...tree.ancestorsOf(element)].some(
      ({ attributes }) => attributes.draggable === 'true',
    );
    // A device's tree may not show yet what a tap has done.
    if (app.device || endsEdit || actsAsOne(element) || isDraggable) return true;
    if (element.attributes.tag === 'canvas' || pointed?.cursor !== 'default') return true;
    if ((await app.pointedAt({ ...path[0] }))?.hasReacted !== false) return true;
    const nodes = (pointed.around ?? []).slice(0, NODES_ASKED);
    return (await Promise.all(nodes.map((ref) => app.listenersOf(ref)))).some(
      (types) =>
        types.length < MOST_OWN_LISTENERS &&
        types.some((type) => /click|(mouse|pointer)(down|up)/.test(type)),
    );
  }
}

/** How long the pointer stayed before it left, if that was over `leastMs`. A page may want that of a drag. */
function holdOf({ time = Infinity, leftAt = 0 }: Press, leastMs: number): { hold?: number } {
  const stayed = leftAt - time;
  return stayed > Math.max(leastMs, 200) ? { hold: Math.min(Math.ceil(stayed / 100) / 10, 1) } : {};
}

/** Its step replaces all of its text, so where it is pressed or dragged over says nothing. */
export function isPlainField(element: UiElement): boolean {
  return takesText(element) && !holdsRichText(element);
}

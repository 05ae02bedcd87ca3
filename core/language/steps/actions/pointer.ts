import { isCheckable, isSelected, type Point, type UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { extentOf, holdsPoint } from '../../element/geometry.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { type Modifier, type PointerAction, readElement } from '../app.ts';
import {
  atKeys,
  atRoot,
  defineStep,
  ON_SELECTOR,
  under,
  type ShortForm,
  type StepContext,
  type StepDefinition,
} from '../definition.ts';
import { fields, flag, fraction, seconds } from '../schema/fields.ts';
import { actOn, awaitStart, deliver } from '../waiting/receipt.ts';
import { type Aim, Unmet } from '../waiting/screen.ts';
import {
  needsOfPlaces,
  type PointerTarget,
  pointerTarget,
  selector,
  selectorIn,
} from '../schema/selector-schema.ts';

const DOUBLE_CLICK_MS = 550;
const PRESSES = { hover: 0, tap: 1, rightTap: 1, doubleTap: 2 };
type Gesture = keyof typeof PRESSES;

async function sendGesture(
  gesture: Gesture,
  { element, point }: { element?: UiElement; point: Point },
  { app, report }: StepContext,
  modifiers?: Modifier[],
): Promise<void> {
  const button = gesture === 'rightTap' ? 'right' : 'left';
  const presses = Array.from({ length: PRESSES[gesture] }, (_, earlier): PointerAction[] => [
    { phase: 'down', point, button, modifiers, clicks: earlier + 1 },
    { phase: 'up', point, button, modifiers, clicks: earlier + 1 },
  ]);
  report.actuations.push({ gesture, points: [point], target: element?.identifier ?? null });
  await app.pointer([{ phase: 'move', point, modifiers }, ...presses.flat()]);
}

/** A map, a grid or an editor counts clicks by the clock, and would take a press soon after a tap for a double one. */
export async function keepApart({ at }: PointerTarget, context: StepContext): Promise<void> {
  if (at && context.previous === 'tap') await outlastTap(context);
}

/** The same for a press on the spot of the last tap. A button, a link and a field count each by itself. */
async function keepApartThere({ element, point }: Aim, context: StepContext): Promise<void> {
  const countsEach = element.accepts ?? ['button', 'link'].includes(element.role ?? '');
  const { x, y } = context.lastTap?.point ?? {};
  const isSameSpot = point.x === x && point.y === y;
  if (!countsEach && isSameSpot) await outlastTap(context);
}

async function outlastTap({ app, progress, lastTap }: StepContext): Promise<void> {
  const early = DOUBLE_CLICK_MS - (performance.now() - (lastTap?.at ?? -Infinity));
  if (early > 0 && !app.device) await progress.sleep(early / 1000);
}

export function deliverTap(target: Aim, context: StepContext): Promise<Aim | Unmet> {
  return deliver(target, 'tap', context, () => sendGesture('tap', target, context));
}

function pointerStep(
  gesture: Gesture,
  description: string,
  example: string,
  short?: ShortForm,
): StepDefinition<PointerTarget> {
  return defineStep({
    description,
    example,
    short,
    schema: pointerTarget,
    needs: (args) => [
      ...(gesture === 'hover' || gesture === 'rightTap' ? (['hover'] as const) : []),
      ...needsOfPlaces(args),
    ],
    selectors: atRoot,
    async run(args, context) {
      const needs = { at: args.at, disabledWillDo: gesture === 'hover' };
      const input = gesture === 'hover' ? 'hover' : 'tap';
      if (input === 'tap') await keepApart(args, context);
      await actOn(selectorIn(args), { ...needs, input }, context, async (target) => {
        if (input === 'tap') await keepApartThere(target, context);
        await sendGesture(gesture, target, context, args.modifiers);
      });
    },
  });
}

export const tap = pointerStep(
  'tap',
  'Taps or clicks one element. Like every pointer step it also takes `modifiers: [Shift]`, and `at`: `[x, y]` from the corner, or on the web `{ before: text }` or `{ after: text }`, for a text that the element shows once.',
  '{ role: button, label: Sign in }',
  { ...ON_SELECTOR, forModels: { note: 'also toggles a box' } },
);
export const doubleTap = pointerStep(
  'doubleTap',
  'Taps one element twice in quick succession.',
  '{ label: Buy milk }',
  ON_SELECTOR,
);
export const rightTap = pointerStep(
  'rightTap',
  'Clicks one element with the secondary button.',
  '{ label: report.pdf }',
);
export const hover = pointerStep(
  'hover',
  'Moves the pointer onto one element and leaves it there.',
  '{ label: Account }',
  ON_SELECTOR,
);

export const longPress = defineStep({
  description: 'Holds one element down for `duration` seconds.',
  example: '{ sel: { label: Sencha }, duration: 0.8 }',
  short: { ...ON_SELECTOR, args: (sel) => ({ sel, duration: 1 }) },
  schema: fields({ sel: pointerTarget, duration: seconds }),
  needs: ({ sel }) => needsOfPlaces(sel),
  selectors: ({ sel }) => under(['sel'], atRoot(sel)),
  async run({ sel, duration }, context) {
    const { app, progress, report } = context;
    const { at, modifiers } = sel;
    const press = ({ element, point }: Aim): Promise<void> => {
      const target = element.identifier;
      report.actuations.push({
        gesture: 'longPress',
        points: [point],
        target,
        duration_s: duration,
      });
      return app.pointer([{ phase: 'down', point, modifiers, time: 0 }]);
    };
    const { point } = await actOn(selectorIn(sel), { at, input: 'hold' }, context, press);
    // A device takes the gesture whole, and does the waiting.
    if (!app.device) await progress.sleep(duration);
    await app.pointer([{ phase: 'up', point, modifiers, time: duration * 1000 }]);
  },
});

export const tapPoint = defineStep({
  description:
    'Taps a point. `x` and `y` run from 0 to 1 across the extent: the furthest right and bottom edge of any element.',
  example: '{ x: 0.5, y: 0.25 }',
  schema: fields({ x: fraction, y: fraction }),
  subject: (args) => inlineYaml(args),
  async run({ x, y }, context) {
    await awaitStart(context);
    const { elements, viewport } = await context.app.snapshot();
    const { width, height } = extentOf(elements);
    const point = { x: x * width, y: y * height };
    if (!holdsPoint([0, 0, viewport.width, viewport.height], point)) {
      const place = `${Math.round(point.x)}, ${Math.round(point.y)}`;
      throw new UserError(
        `That point is at ${place}, outside the viewport.`,
        '`tap` with a selector',
      );
    }
    await sendGesture('tap', { point }, context);
  },
});

export const setChecked = defineStep({
  description:
    'Taps a checkbox, radio button or switch only if its state differs, then awaits that state.',
  example: '{ sel: { label: Gift wrap }, checked: true }',
  schema: fields({ sel: selector, checked: flag }),
  selectors: atKeys('sel'),
  async run({ sel, checked }, context) {
    const { screen, progress } = context;
    const isDone = (box: UiElement): boolean => isCheckable(box) && isSelected(box) === checked;
    const objection = (box: UiElement): string | undefined => {
      if (!isCheckable(box)) return 'is not a checkbox, radio button or switch';
      return box.accepts === 'choice' && !checked
        ? 'clears only when another is chosen'
        : undefined;
    };
    const target = await screen.poll(async () => {
      const box = await screen.findOne(sel, true);
      if (box instanceof Unmet) return box;
      const aimed = isDone(box) ? undefined : await screen.aimAt(box, { objection });
      return !aimed || aimed instanceof Unmet ? aimed : deliverTap(aimed, context);
    });
    if (!target) return;

    const { ref } = target.element;
    await screen.poll(async () => {
      // The tap may rename the box or rebuild it, so either way of finding it will do.
      const box = await readElement(context.app, ref);
      const current = box ?? (await screen.findOne(sel, true));
      if (current instanceof Unmet) return current;
      const state = `is still ${checked ? 'unchecked' : 'checked'}`;
      return isDone(current) ? undefined : screen.unfit(current, state);
    }, progress.renewed());
  },
});

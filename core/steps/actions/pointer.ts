import { isCheckable, isSelected, type UiElement } from '../../element/element.ts';
import { type Modifier, type PointerAction, readElement } from '../app.ts';
import { atKeys, atRoot, defineStep, type StepContext } from '../definition.ts';
import { fields, flag } from '../fields.ts';
import { type Target, Unmet } from '../screen.ts';
import { pointerTarget, selector, selectorIn } from '../selector-schema.ts';

const PRESSES = { hover: 0, tap: 1, doubleTap: 2 };

export async function sendGesture(
  gesture: keyof typeof PRESSES,
  { element, point }: Target,
  { app, report }: StepContext,
  modifiers?: Modifier[],
): Promise<void> {
  const presses = Array.from({ length: PRESSES[gesture] }, (_, earlier): PointerAction[] => [
    { phase: 'down', point, modifiers, clicks: earlier + 1 },
    { phase: 'up', point, modifiers, clicks: earlier + 1 },
  ]);
  report.actuations.push({ gesture, points: [point], target: element.identifier });
  await app.pointer([{ phase: 'move', point, modifiers }, ...presses.flat()]);
}

export const tap = defineStep({
  description: 'Taps or clicks one element.',
  example: '{ role: button, label: Sign in }',
  schema: pointerTarget,
  selectors: atRoot,
  async run(args, context) {
    const target = await context.screen.waitForTarget(selectorIn(args), { at: args.at });
    await sendGesture('tap', target, context, args.modifiers);
  },
});

export const doubleTap = defineStep({
  description: 'Taps one element twice in quick succession.',
  example: '{ label: Buy milk }',
  schema: pointerTarget,
  selectors: atRoot,
  async run(args, context) {
    const target = await context.screen.waitForTarget(selectorIn(args), { at: args.at });
    await sendGesture('doubleTap', target, context, args.modifiers);
  },
});

export const hover = defineStep({
  description: 'Moves the pointer onto one element and leaves it there.',
  example: '{ label: Account }',
  schema: pointerTarget,
  needs: () => ['hover'],
  selectors: atRoot,
  async run(args, context) {
    const needs = { at: args.at, disabledWillDo: true };
    const target = await context.screen.waitForTarget(selectorIn(args), needs);
    await sendGesture('hover', target, context, args.modifiers);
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
      const box = await screen.findOne(sel);
      if (box instanceof Unmet) return box;
      return isDone(box) ? undefined : screen.aimAt(box, { objection });
    });
    if (!target) return;

    await sendGesture('tap', target, context);
    const { ref } = target.element;
    await screen.poll(async () => {
      // The tap may rename the box or rebuild it, so either way of finding it will do.
      const box = await readElement(context.app, ref);
      const current = box ?? (await screen.findOne(sel));
      if (current instanceof Unmet) return current;
      const state = `is still ${checked ? 'unchecked' : 'checked'}`;
      return isDone(current) ? undefined : screen.unfit(current, state);
    }, progress.renewed());
  },
});

// A press or a key that set a control is written as the control's value.
import {
  isCheckable,
  isSelected,
  type Point,
  type UiElement,
} from '../../../language/element/element.ts';
import { gapBetween } from '../../../language/element/geometry.ts';
import { resolveOne } from '../../../language/element/match.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { isSlider } from '../../../language/steps/actions/slider.ts';
import type { Step } from '../../../language/steps/step.ts';
import { FOR_INPUT } from '../locate.ts';
import { type RecordingContext, type Subject, subjectOf } from '../recording-context.ts';
import { actsAsOne } from './place.ts';

/** A thumb or a box lies this near to the track that was pressed. */
const NEAR = 12;
/** A larger area sets two values at once, as a colour picker's does. */
const THICKEST_TRACK = 64;

const stateOf = (control: UiElement): string | boolean | null =>
  isCheckable(control) ? isSelected(control) : control.value;

/** Writes `setChecked` or `fill` if the input just sent has set one control. `literal` is that input. */
export async function recordSetting(
  subject: Subject,
  literal: Step,
  context: RecordingContext,
  point?: Point,
): Promise<boolean> {
  const { app, locator } = context;
  const { element, selector, tree } = subject;
  const controls = controlsBehind(subject, app.device ? undefined : point);
  if (controls.length === 0) return false;
  const now = new ElementTree(
    await app.snapshot({ only: [selector], refs: controls.map(({ ref }) => ref) }),
  );
  // Some apps rebuild the row, and the box with it.
  const found = resolveOne(now, selector);
  const rebuilt = found.outcome === 'found' ? found.element : undefined;
  const changed = controls.flatMap((control) => {
    const after = now.get(control.ref) ?? (control === element ? rebuilt : undefined);
    const isChoiceLeft = after?.accepts === 'choice' && !isSelected(after);
    return after && stateOf(after) !== stateOf(control) && !isChoiceLeft
      ? [{ control, after }]
      : [];
  });
  const [{ control, after } = {}] = changed;
  if (!control || !after || changed.length > 1) return false;

  const selectors = control === element ? [] : await locator.rank(tree, control, FOR_INPUT);
  if (
    control !== element &&
    (selectors[0]?.grade ?? 'fragile') === 'fragile' &&
    isCheckable(control)
  )
    return false;
  const own =
    control === element
      ? subject
      : selectors[0] && (await subjectOf({ tree, element: control, selectors }, context));
  if (!own) return false;
  const forms = [[literal]];
  if (isCheckable(after))
    own.write({ setChecked: { sel: own.selector, checked: isSelected(after) } }, { forms });
  else
    own.write(
      { fill: { into: own.selector, text: after.value ?? '' } },
      { forms, tag: `slide ${control.ref}` },
    );
  return true;
}

function controlsBehind({ element, tree }: Subject, point: Point | undefined): UiElement[] {
  const isThin = Math.min(element.frame[2], element.frame[3]) <= THICKEST_TRACK;
  if (isCheckable(element) || (isSlider(element) && isThin)) return [element];
  if (!point || actsAsOne(element) || element.text !== '' || !isThin) return [];
  const isInLine = ({ frame: [x, y, width, height] }: UiElement): boolean =>
    Math.abs(x + width / 2 - point.x) <= width / 2 + NEAR ||
    Math.abs(y + height / 2 - point.y) <= height / 2 + NEAR;
  return tree.elements.filter((other) =>
    isSlider(other)
      ? isInLine(other)
      : isCheckable(other) && gapBetween(other.frame, element.frame) === 0,
  );
}

import { parseAddress } from '../../../project/config/address.ts';
import type { Driver } from '../../../engine/driver.ts';
import type { UserInput } from '../../../engine/user-input.ts';
import {
  blankElement,
  isEnabled,
  type Point,
  type UiElement,
} from '../../../language/element/element.ts';
import { focusedElement, readElement } from '../../../language/steps/app.ts';
import { SYSTEM_ALERT } from '../../../language/steps/device-control.ts';
import type { OpenPicker } from './inspection.ts';

/** The picker that this input would open. A headless page would open it unseen, and lose its keys to it. */
export async function pickerOpenedBy(
  input: UserInput,
  app: Driver,
): Promise<OpenPicker | undefined> {
  if (app.device)
    return input.kind === 'pointer' && input.phase === 'down'
      ? promptOver(app, input.point)
      : undefined;
  let element: UiElement | undefined;
  if (input.kind === 'pointer' && input.phase === 'down' && (input.button ?? 'left') === 'left') {
    element = await readElement(app, (await app.pick(input.point))[0]);
  }
  const key = input.kind === 'press' ? input.keys : input.kind === 'type' ? input.text : '';
  if (/^( |Space|Enter|F4|Alt\+Arrow(Up|Down))$/.test(key)) element = await focusedElement(app);
  if (!element || !isEnabled(element)) return undefined;
  const { ref, accepts, attributes } = element;
  if (accepts === 'options') return { kind: 'list', element, ...(await app.optionsOf(ref)) };

  // In a date field, Enter sends the form.
  const isSubmit = key === 'Enter' && attributes.type !== 'color';
  if (accepts !== 'value' || attributes.type === 'range' || 'readonly' in attributes || isSubmit)
    return undefined;
  const [min, max, step] = await Promise.all(
    ['min', 'max', 'step'].map(async (name) => (await app.attributeOf(ref, name)) ?? undefined),
  );
  return { kind: 'value', element, limits: { min, max, step } };
}

/** The system's prompt is not in the app's tree, so a click cannot tell which of its buttons is meant. */
async function promptOver(app: Driver, { x, y }: Point): Promise<OpenPicker | undefined> {
  const alert = await app.device?.systemAlert();
  if (!alert) return undefined;
  const element: UiElement = {
    ...blankElement(SYSTEM_ALERT, null),
    label: alert.text,
    frame: [x, y, 0, 0],
  };
  const options = alert.buttons.map((label) => ({
    label,
    value: label,
    selected: false,
    disabled: false,
  }));
  return { kind: 'list', element, multiple: false, options };
}

export function beginsWithSecondClick(inputs: UserInput[]): boolean {
  const next = inputs.find((input) => input.kind !== 'pointer' || input.phase !== 'move');
  return next?.kind === 'pointer' && next.clicks === 2 && (next.button ?? 'left') === 'left';
}

/** A touch screen knows no hover, no other button and no modifier. */
export function asTouches(inputs: UserInput[]): UserInput[] {
  return inputs.flatMap((input): UserInput[] => {
    if (input.kind !== 'pointer') return [input];
    return input.button === 'left' ? [{ ...input, modifiers: [], clicks: 1 }] : [];
  });
}

/** The address bar takes `example.com/cart` as a browser's would, and anything else as a place in the app. */
export function withTypedAddress(input: UserInput): UserInput {
  if (input.kind !== 'navigate') return input;
  const typed = input.address.trim();
  const namesHost = /^(\w+:\/\/|localhost\b|[\w-]+:\d|([\w-]+\.)+(?!html?\b|php\b)\w+)/.test(typed);
  return { kind: 'navigate', address: (namesHost ? parseAddress(typed) : undefined) ?? typed };
}

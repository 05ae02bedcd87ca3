// The steps that Playwright's own calls can stand for: on what terms, and how they are written.
import type { Located } from '../../../../drivers/web/locator-trial.ts';
import {
  heldText,
  type Point,
  takesText,
  type UiElement,
} from '../../../../language/element/element.ts';
import { spellKeys } from '../../../../language/steps/schema/key-names.ts';
import { tokensOf } from '../../../../language/steps/schema/tokens.ts';
import { openStep, type Step } from '../../../../language/steps/step.ts';
import { type Lines, plain } from '../language.ts';
import { call } from './values.ts';

const POINTERS: Record<string, [method: string, options?: object]> = {
  tap: ['click'],
  doubleTap: ['dblclick'],
  rightTap: ['click', { button: 'right' }],
  hover: ['hover'],
};

/** What a replay saw of one selector's element. */
export interface Sighting {
  element: UiElement;
  located: Located;
  /** Where Reins sent the input. */
  point?: Point;
}

interface PlainStep {
  /** Whether Playwright would have done the same there. */
  fits(seen: Sighting): boolean;
  write(locator: string, limit: object, page: string): string | Lines;
}

const awaited = (name: string, ...values: unknown[]): string => `await ${call(name, ...values)};`;

function isAimedAlike({ located: { centre, isEnabled }, point }: Sighting): boolean {
  return Boolean(
    isEnabled && centre && point && Math.hypot(centre.x - point.x, centre.y - point.y) < 1.5,
  );
}

function isPlainField({ element }: Sighting): boolean {
  const { tag = '', readonly } = element.attributes;
  const isField = /^(input|textarea)$/.test(tag) && takesText(element);
  return isField && !element.editor && element.role !== 'slider' && readonly === undefined;
}

/** Playwright fills, selects and presses through a cover, but does not hover through one. */
function onceUncovered(method: string, value: unknown, fits: PlainStep['fits']): PlainStep {
  return {
    fits: (seen) => fits(seen) && isAimedAlike(seen),
    write: (found, limit) => [
      awaited(`${found}.hover`, limit),
      awaited(`${found}.${method}`, value, limit),
    ],
  };
}

function actionOf(step: Step): PlainStep | undefined {
  const { fill, type, setChecked, selectOption, press } = step;
  const { action, args } = openStep(step);
  const [method, options] = POINTERS[action] ?? [];
  if (method && !('at' in (args as object)) && !('modifiers' in (args as object)))
    return {
      fits: isAimedAlike,
      write: (found, limit) => awaited(`${found}.${method}`, { ...options, ...limit }),
    };
  if (fill && !fill.orSelect && !fill.byKeys) return onceUncovered('fill', fill.text, isPlainField);
  if (type?.into && typeof (type.submit ?? false) === 'boolean')
    return {
      fits: (seen) =>
        isPlainField(seen) &&
        isAimedAlike(seen) &&
        !seen.element.focused &&
        !heldText(seen.element),
      write: (found, limit, page) => [
        awaited(`${found}.click`, limit),
        awaited(`${page}.keyboard.type`, type.text),
        ...(type.submit ? [awaited(`${page}.keyboard.press`, 'Enter')] : []),
      ],
    };
  if (typeof setChecked?.checked === 'boolean')
    return {
      fits: (seen) => seen.element.attributes.tag === 'input' && isAimedAlike(seen),
      write: (found, limit) => awaited(`${found}.${setChecked.checked ? '' : 'un'}check`, limit),
    };
  if (selectOption) {
    const { label, option = [] } = selectOption;
    const wanted = [label ?? option].flat().map((one) => ({ [label ? 'label' : 'value']: one }));
    const value = wanted.length === 1 ? wanted[0] : wanted;
    return onceUncovered('selectOption', value, (seen) => seen.element.attributes.tag === 'select');
  }
  const keys = typeof press === 'object' && press.on ? plain(press.keys) : undefined;
  return keys === undefined ? undefined : onceUncovered('press', spellKeys(keys), () => true);
}

/**
 * Undefined where only Reins's engine will do. So it is for each check, as Playwright's own accept
 * an element that nobody can see.
 */
export function plainStepOf(step: Step): PlainStep | undefined {
  // A locator was proven for one value only, and Playwright's report would show a typed secret.
  if (step.dialog ?? step.extract ?? step.force ?? tokensOf(step)[0]) return undefined;
  return actionOf(step);
}

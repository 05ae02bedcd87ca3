// The steps that Playwright's own calls can stand for: on what terms, and how they are written.
import type { Located } from '../../../../drivers/web/locator-trial.ts';
import {
  collapseSpace,
  heldText,
  type Point,
  takesText,
  type UiElement,
} from '../../../../language/element/element.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { type Assertion, openAssertion } from '../../../../language/steps/assertion.ts';
import { spellKeys } from '../../../../language/steps/schema/key-names.ts';
import { tokensOf } from '../../../../language/steps/schema/tokens.ts';
import { openStep, type Step, stepSelectors } from '../../../../language/steps/step.ts';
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

function actionOf(step: Step): PlainStep | undefined {
  const { fill, type, setChecked, selectOption, press } = step;
  const { action, args } = openStep(step);
  const [method, options] = POINTERS[action] ?? [];
  if (method && !('at' in (args as object)) && !('modifiers' in (args as object)))
    return {
      fits: isAimedAlike,
      write: (found, limit) => awaited(`${found}.${method}`, { ...options, ...limit }),
    };
  if (fill && !fill.orSelect && !fill.byKeys)
    return {
      fits: (seen) => isPlainField(seen) && seen.located.isEnabled,
      write: (found, limit) => awaited(`${found}.fill`, fill.text, limit),
    };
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
    return {
      fits: ({ element }) => element.attributes.tag === 'select',
      write: (found, limit) =>
        awaited(`${found}.selectOption`, wanted.length === 1 ? wanted[0] : wanted, limit),
    };
  }
  const keys = typeof press === 'object' && press.on ? plain(press.keys) : undefined;
  if (keys === undefined) return undefined;
  return {
    fits: () => true,
    write: (found, limit) => awaited(`${found}.press`, spellKeys(keys), limit),
  };
}

/** Only checks that something is there. Any other must wait for a quiet app, or counts. */
function checkOf(entry: Assertion): PlainStep | undefined {
  const { args, definition } = openAssertion(entry);
  if (definition.needsQuiet?.(args) || tokensOf(entry).length > 0) return undefined;
  const { exists, text, value, enabled } = entry;
  const matcher = (
    fits: PlainStep['fits'],
    name: string,
    wanted?: string,
    more = {},
  ): PlainStep => ({
    fits,
    write: (found, limit) => awaited(`expect(${found}).${name}`, wanted, { ...more, ...limit }),
  });
  if (exists)
    return {
      fits: () => true,
      // Several matches will do.
      write: (found, limit) => awaited(`expect(${found}.first()).toBeVisible`, limit),
    };
  if (enabled) return matcher(({ located }) => located.isEnabled, 'toBeEnabled');
  if (value?.equals !== undefined) return matcher(isPlainField, 'toHaveValue', value.equals);
  const wanted = text?.equals ?? text?.contains;
  if (wanted === undefined) return undefined;
  return matcher(
    ({ element, located }) =>
      collapseSpace(located.text) === collapseSpace(element.innerText ?? ''),
    text?.equals === undefined ? 'toContainText' : 'toHaveText',
    wanted,
    { useInnerText: true },
  );
}

/** One for each of the step's selectors. Undefined where only Reins's engine will do. */
export function plainStepsOf(step: Step): PlainStep[] | undefined {
  const selectors: Selector[] = stepSelectors(step).map(({ selector }) => selector);
  // A locator was proven for one value of a placeholder only.
  if (step.dialog ?? step.extract ?? step.force ?? tokensOf([selectors, step.timeout])[0])
    return undefined;
  const checks = step.assert ?? (step.wait?.for && [{ exists: step.wait.for }]);
  const parts = checks ? checks.map(checkOf) : [actionOf(step)];
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

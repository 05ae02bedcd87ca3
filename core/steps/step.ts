import type { z } from 'zod';
import { inlineYaml } from '../element/inline-yaml.ts';
import { cssOf, type Selector } from '../element/selector.ts';
import { assert, wait } from './actions/checks.ts';
import { fill, press, type } from './actions/keyboard.ts';
import { back, navigate, reload } from './actions/navigation.ts';
import { doubleTap, hover, setChecked, tap } from './actions/pointer.ts';
import { scroll } from './actions/scroll.ts';
import { selectOption } from './actions/select-option.ts';
import type { Capability } from './app.ts';
import { type SelectorSite, type StepDefinition, under } from './definition.ts';
import { filledText, flag, type Path, seconds, text } from './fields.ts';
import { keyedEntry } from './keyed-entry.ts';
import { SELECTOR_KEYS } from './selector-schema.ts';

export const STEPS = {
  tap,
  doubleTap,
  hover,
  type,
  fill,
  press,
  setChecked,
  selectOption,
  scroll,
  navigate,
  back,
  reload,
  wait,
  assert,
} satisfies Record<string, StepDefinition>;

export type Action = keyof typeof STEPS;

/** As written: one action with its arguments, such as `{ tap: { label: 'Save' }, timeout: 10 }`. */
export type Step = { [Name in Action]?: z.output<(typeof STEPS)[Name]['schema']> } & {
  name?: string;
  timeout?: number;
  force?: boolean;
  from?: string;
};

export const step: z.ZodType<Step> = keyedEntry({
  noun: 'step',
  example: 'tap: { label: Save }',
  definitions: STEPS,
  options: {
    name: filledText
      .refine((name) => !/[/\\]|^\.\.?$/.test(name), 'must not hold / or \\, or be . or ..')
      .optional(),
    timeout: seconds.optional(),
    force: flag.optional(),
    from: text.optional(),
  },
  // prettier-ignore
  unsupported: [
    'dialog', 'capture', 'extract', 'longPress', 'rightTap', 'upload', 'dragTo', 'switchTab',
    'closeTab', 'forward', 'setViewport', 'tapPoint', 'clear', 'delete', 'select', 'copy', 'paste',
    'setPickerValue', 'swipe', 'drag', 'pinch', 'rotate', 'openUrl', 'relaunch', 'sleep', 'if',
    'forEach', 'web', 'use', 'group', 'setMocks', 'http', 'parseJson', 'totp', 'email', 'generate',
    'manual', 'handleSystemAlert', 'setLocation', 'push', 'setClipboard', 'overrideStatusBar',
    'background', 'foreground', 'clearKeychain', 'clearClipboard', 'clearStatusBar', 'steps', 'app',
    'eval', 'installApp', 'setPrimaryTarget', 'selectPhotos', 'target', 'when',
  ],
});

export function openStep(entry: Step): {
  action: Action;
  args: unknown;
  definition: StepDefinition;
} {
  const action = Object.keys(entry).find((key) => Object.hasOwn(STEPS, key)) as Action;
  return { action, args: entry[action], definition: STEPS[action] };
}

/** Every selector of the step with its path, the main one first. */
export function stepSelectors(entry: Step): SelectorSite[] {
  const { action, args, definition } = openStep(entry);
  return under([action], definition.selectors?.(args) ?? []);
}

/** The seconds that the step itself asks for, if any. */
export function stepTimeout(entry: Step): number | undefined {
  return entry.wait?.timeout ?? entry.timeout;
}

export function stepNeeds(entry: Step): Capability[] {
  const { args, definition } = openStep(entry);
  const usesCss = cssOf(stepSelectors(entry).map(({ selector }) => selector)).length > 0;
  return [...(definition.needs?.(args) ?? []), ...(usesCss ? (['css'] as const) : [])];
}

/** What the step acts on, for example `{ label: Remove }`. Never typed text. */
export function stepSubject(entry: Step): string {
  const { args, definition } = openStep(entry);
  const [main] = stepSelectors(entry);
  return definition.subject?.(args) ?? (main ? inlineYaml(main.selector) : '');
}

export function stepTitle(entry: Step): string {
  return `${openStep(entry).action} ${stepSubject(entry)}`.trim();
}

/** The step with another main selector. Keys that stand beside the selector's own are kept. */
export function withMainSelector(entry: Step, selector: Selector): Step {
  const replace = (value: unknown, [key, ...rest]: Path): unknown => {
    const entries = Object.entries(value as object);
    if (key === undefined) {
      return {
        ...selector,
        ...Object.fromEntries(entries.filter(([k]) => !SELECTOR_KEYS.includes(k))),
      };
    }
    const changed = entries.map(
      ([k, item]) => [k, k === String(key) ? replace(item, rest) : item] as const,
    );
    return Array.isArray(value)
      ? changed.map(([, item]): unknown => item)
      : Object.fromEntries(changed);
  };
  const [main] = stepSelectors(entry);
  return main ? (replace(entry, main.path) as Step) : entry;
}

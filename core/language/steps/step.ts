import { z } from 'zod';
import { inlineYaml } from '../element/inline-yaml.ts';
import { cssOf, type Selector } from '../element/selector.ts';
import { email, setMocks } from './actions/mail-and-mocks.ts';
import { assert, wait } from './actions/checks.ts';
import { evalScript, exec } from './actions/code.ts';
import { containers, explore, manual, sleep, use } from './actions/control.ts';
import { DEVICE_STEPS } from './actions/device.ts';
import { dragTo } from './actions/drag-to.ts';
import { drag, pinch, rotate, swipe } from './actions/gestures.ts';
import { clear, copy, deleteText, fill, paste, press, select, type } from './actions/keyboard.ts';
import { back, forward, navigate, relaunch, reload, setViewport } from './actions/navigation.ts';
import {
  doubleTap,
  hover,
  longPress,
  rightTap,
  setChecked,
  tap,
  tapPoint,
} from './actions/pointer.ts';
import { scroll } from './actions/scroll.ts';
import { selectOption } from './actions/select-option.ts';
import { selectText } from './actions/select-text.ts';
import { closeTab, switchTab } from './actions/tabs.ts';
import { upload } from './actions/upload.ts';
import { generate, parseJson, totp } from './actions/values.ts';
import { wheel } from './actions/wheel.ts';
import { ASSERTIONS } from './assertion.ts';
import type { Capability } from './capabilities.ts';
import { type SelectorSite, type StepDefinition, under } from './definition.ts';
import { isMap, type Path } from './schema/fields.ts';
import { keyedEntry } from './schema/keyed-entry.ts';
import { SELECTOR_KEYS } from './schema/selector-schema.ts';
import { type StepOptions, stepOptions } from './schema/step-options.ts';

// prettier-ignore
const OWN_STEPS = {
  tap, doubleTap, rightTap, longPress, hover, tapPoint, setChecked, selectOption, upload,
  fill, type, press, clear, delete: deleteText, select, selectText, copy, paste,
  scroll, wheel, dragTo, swipe, drag, pinch, rotate,
  navigate, back, forward, reload, relaunch, switchTab, closeTab, setViewport,
  wait, assert, sleep, manual, explore, use, ...containers(z.lazy((): z.ZodType<object> => step)),
  setMocks, email, parseJson, totp, generate, eval: evalScript, exec,
  ...DEVICE_STEPS,
} satisfies Record<string, StepDefinition>;

/** A feature declares its steps here, and adds them with `addSteps`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface AddedSteps {}

export const STEPS = OWN_STEPS as typeof OWN_STEPS & Pick<AddedSteps, keyof AddedSteps>;
export type Action = keyof typeof STEPS;
export type OwnAction = keyof typeof OWN_STEPS;

/** Before the first file is read. */
export function addSteps(steps: Partial<AddedSteps>): void {
  Object.assign(STEPS, steps);
}

/** As written: one action with its arguments, such as `{ tap: { label: 'Save' }, timeout: 10 }`. */
export type Step = { [Name in Action]?: z.output<(typeof STEPS)[Name]['schema']> } & StepOptions;

export const step: z.ZodType<Step> = keyedEntry<Step>({
  noun: 'step',
  example: 'tap: { label: Save }',
  definitions: STEPS,
  options: stepOptions.shape,
  reserved: ['steps', 'app', 'installApp', 'setPrimaryTarget', 'selectPhotos', 'when'],
  adviceOn: (name) =>
    Object.hasOwn(ASSERTIONS, name)
      ? `"${name}" is an assertion. Put it in a step, as \`- assert: [${name}: …]\`.`
      : undefined,
  refuses: (name) => {
    if (name === 'use' || name === 'group' || name === 'explore')
      return ['timeout', 'force', 'dialog', 'capture', 'extract'];
    return STEPS[name as Action].nested ? ['capture', 'extract'] : [];
  },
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
  return [
    ...under([action], definition.selectors?.(args) ?? []),
    ...Object.entries(entry.extract ?? {}).map(([name, { sel }]) => ({
      path: ['extract', name, 'sel'],
      selector: sel,
    })),
  ];
}

/** The lists of steps inside the step, by their key in its arguments. */
export function nestedSteps(entry: Step): [key: string, steps: Step[]][] {
  const { args, definition } = openStep(entry);
  const lists = args as Record<string, Step[] | undefined>;
  return (definition.nested ?? []).flatMap((key) => (lists[key] ? [[key, lists[key]]] : []));
}

/** The step with other lists inside it. */
export function withNested(entry: Step, listFor: (key: string) => Step[]): Step {
  const { action, args } = openStep(entry);
  const lists = nestedSteps(entry).map(([key]) => [key, listFor(key)] as const);
  if (lists.length === 0) return entry;
  return { ...entry, [action]: { ...(args as object), ...Object.fromEntries(lists) } };
}

/** The variables that the step sets. */
export function stepVariables(entry: Step): string[] {
  const { args, definition } = openStep(entry);
  return [...(definition.sets?.(args) ?? []), ...Object.keys(entry.extract ?? {})];
}

export function runsCode(entry: Step): boolean {
  return openStep(entry).definition.runsCode === true;
}

/** The seconds that the step itself asks for, if any. */
export function stepTimeout(entry: Step): number | undefined {
  const { args } = openStep(entry);
  return (isMap(args) ? (args.timeout as number | undefined) : undefined) ?? entry.timeout;
}

export function stepNeeds(entry: Step): Capability[] {
  const { args, definition } = openStep(entry);
  const usesCss = cssOf(stepSelectors(entry).map(({ selector }) => selector)).length > 0;
  return [
    ...(definition.needs?.(args) ?? []),
    ...(usesCss ? (['css'] as const) : []),
    ...(entry.dialog ? (['dialogs'] as const) : []),
  ];
}

/** What the step acts on, for example `{ label: Remove }`. Never typed text. */
export function stepSubject(entry: Step): string {
  const { args, definition } = openStep(entry);
  const [main] = stepSelectors(entry);
  return definition.subject?.(args) ?? (main ? inlineYaml(main.selector) : '');
}

export function stepTitle(entry: Step): string {
  const title = `${openStep(entry).action} ${stepSubject(entry)}`.trim();
  return entry.target === undefined ? title : `${entry.target}: ${title}`;
}

/** The step as one that this entry of the scenario's `targets` does. */
export function withTarget(entry: Step, target: string | undefined): Step {
  return target === undefined ? entry : { ...entry, target };
}

/** The step with another main selector. */
export function withMainSelector(entry: Step, selector: Selector): Step {
  const [main] = stepSelectors(entry);
  return main ? withSelectorAt(entry, main.path, selector) : entry;
}

/** Keys that stand beside the selector's own are kept. */
export function withSelectorAt(entry: Step, path: Path, selector: Selector): Step {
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
  return replace(entry, path) as Step;
}

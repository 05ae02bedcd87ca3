// Steps for phones. They load anywhere, and preflight refuses them where there is no such device.
import { z } from 'zod';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Capability } from '../capabilities.ts';
import { defineStep, type StepDefinition } from '../definition.ts';
import {
  exactlyOne,
  fields,
  filledText,
  integer,
  mapOf,
  nothing,
  number,
  oneOf,
  regex,
  seconds,
  text,
} from '../fields.ts';
import { selector } from '../selector-schema.ts';

function deviceStep<Args>(
  need: Capability,
  description: string,
  example: string,
  schema: z.ZodType<Args>,
): StepDefinition<Args> {
  const subject = (args: Args): string => inlineYaml(args).replace(/^\{\}$/, '');
  return defineStep({ description, example, schema, needs: () => [need], subject });
}

export const promptAnswer = {
  prompt: oneOf(['notifications', 'tracking', 'paste']),
  choice: oneOf(['grant', 'deny']),
};

const degrees = (most: number): z.ZodType<number> =>
  number((n) =>
    n.min(-most, `must be from -${most} to ${most}`).max(most, `must be from -${most} to ${most}`),
  );

export const DEVICE_STEPS = {
  openUrl: deviceStep(
    'device',
    'Hands an absolute URL to the system.',
    'shop://cart',
    filledText.refine(
      (url) => /^(?!javascript:|data:|file:)([a-z][a-z\d+.-]*:|\$\{)/i.test(url),
      'must be an absolute URL, and not javascript:, data: or file:',
    ),
  ),
  setLocation: deviceStep(
    'device',
    "Sets the device's position.",
    '{ lat: 35.68, lon: 139.77 }',
    fields({ lat: degrees(90), lon: degrees(180) }),
  ),
  setClipboard: deviceStep(
    'device',
    'Puts text on the clipboard.',
    '{ text: TEA-10 }',
    fields({ text }),
  ),
  clearClipboard: deviceStep('device', 'Empties the clipboard.', '{}', nothing),
  setPickerValue: deviceStep(
    'ios',
    'Turns one picker wheel.',
    '{ sel: { id: month }, value: April }',
    fields({ sel: selector, value: text }),
  ),
  handleSystemAlert: deviceStep(
    'ios',
    "Taps a button of the system's prompt, named by `sel` or by `prompt` and `choice`.",
    '{ prompt: notifications, choice: grant, timeout: 5 }',
    fields({
      sel: fields({
        label: text.optional(),
        labelMatches: regex.optional(),
        index: integer.optional(),
      }).optional(),
      prompt: promptAnswer.prompt.optional(),
      choice: promptAnswer.choice.optional(),
      timeout: seconds,
    })
      .superRefine(exactlyOne('sel', 'prompt'))
      .superRefine(exactlyOne('sel', 'choice')),
  ),
  push: deviceStep(
    'ios',
    'Delivers a push notification.',
    '{ payload: { aps: { alert: Shipped } } }',
    fields({ payload: mapOf(z.unknown()) }),
  ),
  overrideStatusBar: deviceStep(
    'ios',
    'Fixes what the status bar shows.',
    '{ time: "9:41", batteryLevel: 100 }',
    fields({
      time: text.optional(),
      batteryLevel: integer.optional(),
      batteryState: text.optional(),
      cellularBars: integer.optional(),
      wifiBars: integer.optional(),
    }),
  ),
  clearStatusBar: deviceStep('ios', 'Frees the status bar again.', '{}', nothing),
  background: deviceStep('ios', 'Sends the app to the background.', '{}', nothing),
  foreground: deviceStep('ios', 'Brings the app back.', '{}', nothing),
  clearKeychain: deviceStep('ios', "Empties the device's keychain.", '{}', nothing),
};

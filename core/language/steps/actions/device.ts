// Steps for phones. They load anywhere, and preflight refuses them where there is no such device.
import type { z } from 'zod';
import { describeElement, quote } from '../../element/describe.ts';
import type { UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { deviceOf, readElement } from '../app.ts';
import type { Capability } from '../capabilities.ts';
import { atKeys, defineStep, type StepDefinition } from '../definition.ts';
import { BUTTONS, type DeviceCommands, ORIENTATIONS } from '../device-control.ts';
import { fields, filledText, integer, nothing, number, oneOf, text } from '../schema/fields.ts';
import { jsonObject } from '../schema/json.ts';
import { actOn } from '../waiting/receipt.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { handleSystemAlert } from './system-alert.ts';

/** A step that is one command of the device. */
function deviceStep<Name extends keyof DeviceCommands, Args extends DeviceCommands[Name]>(
  name: Name,
  need: Capability,
  description: string,
  example: string,
  schema: z.ZodType<Args>,
): StepDefinition<Args> {
  return defineStep({
    description,
    example,
    schema,
    needs: (args) => [args === 'appSwitch' ? 'android' : need],
    subject: (args) => inlineYaml(args).replace(/^\{\}$/, ''),
    run: (args, { app }) => deviceOf(app).send(name, args),
  });
}

const setPickerValue = defineStep({
  description: 'Turns one picker wheel, and awaits that value.',
  example: '{ sel: { id: month }, value: April }',
  schema: fields({ sel: selector, value: text }),
  needs: () => ['ios'],
  selectors: atKeys('sel'),
  async run({ sel, value }, context) {
    const { screen, app, progress, report } = context;
    const objection = ({ traits }: UiElement): string | undefined =>
      traits.includes('pickerWheel') ? undefined : 'is not a picker wheel';
    const { element: wheel } = await actOn(sel, { objection, input: 'direct' }, context);
    report.actuations.push({ gesture: 'setPickerValue', points: [], target: wheel.identifier });
    await deviceOf(app).send('setPickerValue', { wheel, value });
    await screen.poll(async () => {
      const shown = (await readElement(app, wheel.ref))?.value ?? '';
      if (shown === value) return undefined;
      const fault = `${describeElement(wheel, screen.conceal)} shows ${quote(shown, screen.conceal)}${screen.waited}.`;
      return new Unmet('the value', () => new UserError(fault, 'a value as the wheel spells it'));
    }, progress.renewed());
  },
});

const clearClipboard = defineStep({
  description: 'Empties the clipboard.',
  example: '{}',
  schema: nothing,
  needs: () => ['device'],
  run: (_args, { app }) => deviceOf(app).send('setClipboard', { text: '' }),
});

const degrees = (most: number): z.ZodType<number> =>
  number((n) =>
    n.min(-most, `must be from -${most} to ${most}`).max(most, `must be from -${most} to ${most}`),
  );

export const DEVICE_STEPS = {
  openUrl: deviceStep(
    'openUrl',
    'device',
    'Hands an absolute URL to the system.',
    'shop://cart',
    filledText.refine(
      (url) => /^(?!javascript:|data:|file:)([a-z][a-z\d+.-]*:|\$\{)/i.test(url),
      'must be an absolute URL, and not javascript:, data: or file:',
    ),
  ),
  setLocation: deviceStep(
    'setLocation',
    'device',
    "Sets the device's position.",
    '{ lat: 35.68, lon: 139.77 }',
    fields({ lat: degrees(90), lon: degrees(180) }),
  ),
  setClipboard: deviceStep(
    'setClipboard',
    'device',
    'Puts text on the clipboard.',
    '{ text: TEA-10 }',
    fields({ text }),
  ),
  clearClipboard,
  setOrientation: deviceStep(
    'setOrientation',
    'device',
    'Turns the device. It is turned back when the scenario ends.',
    'landscape',
    oneOf([...ORIENTATIONS]),
  ),
  pressButton: {
    short: { verb: 'home', takes: '', args: (): string => 'home' },
    ...deviceStep(
      'pressButton',
      'device',
      'Presses `home`, `volumeUp`, `volumeDown` or, on Android, `appSwitch`. For Back, see `back`.',
      'home',
      oneOf([...BUTTONS]),
    ),
  },
  setPickerValue,
  handleSystemAlert,
  push: deviceStep(
    'push',
    'ios',
    'Delivers a push notification.',
    '{ payload: { aps: { alert: Shipped } } }',
    fields({ payload: jsonObject }),
  ),
  overrideStatusBar: deviceStep(
    'overrideStatusBar',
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
  clearStatusBar: deviceStep('clearStatusBar', 'ios', 'Frees the status bar again.', '{}', nothing),
  background: deviceStep('background', 'ios', 'Sends the app to the background.', '{}', nothing),
  foreground: deviceStep('foreground', 'ios', 'Brings the app back.', '{}', nothing),
  clearKeychain: deviceStep(
    'clearKeychain',
    'ios',
    "Empties the device's keychain.",
    '{}',
    nothing,
  ),
};

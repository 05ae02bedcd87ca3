import { quote } from '../../element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { compileRegex } from '../../element/patterns.ts';
import type { Selector } from '../../element/selector.ts';
import { deviceOf } from '../app.ts';
import { defineStep } from '../definition.ts';
import type { SystemAlert } from '../device-control.ts';
import { exactlyOne, fields, integer, oneOf, regex, seconds, text } from '../schema/fields.ts';
import { Unmet } from '../waiting/screen.ts';
import { buttonFor, PROMPTS, straightened } from '../system-prompts.ts';

export const promptAnswer = { prompt: oneOf([...PROMPTS]), choice: oneOf(['grant', 'deny']) };

export const handleSystemAlert = defineStep({
  description: "Taps a button of the system's prompt, named by `sel` or by `prompt` and `choice`.",
  example: '{ prompt: notifications, choice: grant, timeout: 5 }',
  schema: fields({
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
  needs: () => ['ios'],
  subject: ({ sel, prompt, choice }) => inlineYaml(sel ?? { prompt, choice }),
  async run({ sel = {}, prompt, choice }, { app, screen, report }) {
    const device = deviceOf(app);
    const button = await screen.poll(async () => {
      const alert = await device.systemAlert();
      if (!alert) {
        const absence = `The system shows no prompt${screen.waited}.`;
        return new Unmet('a prompt', () => new UserError(absence));
      }
      const [only, another] =
        prompt && choice ? [buttonFor(alert, { prompt, choice })] : buttonsFitting(alert, sel);
      if (only !== undefined && another === undefined) return only;
      const listed = alert.buttons.map((label) => quote(label)).join(', ');
      const fault = `${only === undefined ? 'No button fits' : 'Several buttons fit'}${screen.waited}. The prompt ${quote(alert.text, screen.conceal)} has ${listed}.`;
      return new Unmet(
        'its button',
        () => new UserError(fault, 'one of those as the label of `sel`'),
      );
    });
    report.actuations.push({ gesture: 'handleSystemAlert', points: [], target: null });
    await device.send('handleSystemAlert', button);
  },
});

function buttonsFitting(
  { buttons }: SystemAlert,
  { label, labelMatches, index }: Selector,
): string[] {
  const fitting = buttons.filter(
    (button) =>
      straightened(label ?? button) === straightened(button) &&
      compileRegex(labelMatches ?? '').test(button),
  );
  return index === undefined ? fitting : [fitting.at(index) ?? []].flat();
}

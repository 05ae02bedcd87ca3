import { UserError } from '../../../base/errors.ts';
import { describeElement, quote } from '../../element/describe.ts';
import { occurrences } from '../../element/place.ts';
import { atKeys, defineStep } from '../definition.ts';
import { count, either, fields, filledText, isMap, pair } from '../schema/fields.ts';
import { selector } from '../schema/selector-schema.ts';
import { actOn } from '../waiting/receipt.ts';
import { Unmet } from '../waiting/screen.ts';

export const selectText = defineStep({
  description:
    'Selects a part of the text in a field or an editor. Where `text` occurs more than once, `index` says which, from 0. `range: [from, to]` counts characters instead, and with equal numbers sets the caret.',
  example: '{ in: { label: Body }, text: Release }',
  schema: either(
    (value) => isMap(value) && 'range' in value,
    fields({ in: selector, range: pair }),
    fields(
      { in: selector, text: filledText, index: count.optional() },
      { example: '{ in: { label: Body }, text: … }' },
    ),
  ),
  needs: () => ['selection'],
  selectors: atKeys('in'),
  async run(args, context) {
    const { app, screen, report } = context;
    const { element } = await actOn(args.in, { input: 'direct' }, context);
    const unmet = (fault: string, remedy?: string): Unmet =>
      new Unmet('the text', () => {
        const name = describeElement(element, screen.conceal);
        return new UserError(`${name} ${fault}${screen.waited}.`, remedy);
      });
    const [from, to] = await screen.poll(async (): Promise<[number, number] | Unmet> => {
      const whole = await app.selectableText(element.ref);
      if ('range' in args) {
        const [start, end] = args.range;
        const fits = start >= 0 && start <= end && end <= whole.length;
        return fits ? args.range : unmet(`holds ${whole.length} characters, and not that range`);
      }
      const starts = occurrences(whole, args.text);
      const start = starts[args.index ?? 0];
      const holds = `holds ${quote(args.text, screen.conceal)} ${starts.length} times`;
      if (start === undefined) return unmet(holds);
      if (args.index === undefined && starts.length > 1) return unmet(holds, '`index`');
      return [start, start + args.text.length];
    });
    report.actuations.push({ gesture: 'selectText', points: [], target: element.identifier });
    await app.selectRange(element.ref, from, to);
  },
});

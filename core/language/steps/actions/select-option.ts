import { quote } from '../../element/describe.ts';
import { collapseSpace, type UiElement } from '../../element/element.ts';
import type { ListOption } from '../app.ts';
import { atKeys, defineStep } from '../definition.ts';
import { exactlyOne, fields, oneOrMore, text } from '../schema/fields.ts';
import { deliver } from '../waiting/receipt.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { CustomSelect, isCustomSelect, OPTIONS_LISTED } from './custom-select.ts';

function objection(element: UiElement): string | undefined {
  return element.accepts === 'options' ? undefined : 'is not a <select>, a combobox or a listbox';
}

export const selectOption = defineStep({
  description:
    'Picks in a `<select>` by visible `label` or by value (`option`). A list picks several. A custom select is opened, its option is found by typing or scrolling and then tapped, and any other options that it holds stay chosen.',
  example: '{ sel: { label: Sort by }, label: Name }',
  short: {
    verb: 'select',
    takes: 'SEL OPTION',
    args: (sel, label) => ({ sel, label }),
    forModels: { note: '"text" is an option\'s label' },
  },
  schema: fields({
    sel: selector,
    option: oneOrMore(text).optional(),
    label: oneOrMore(text).optional(),
  }).superRefine(exactlyOne('option', 'label')),
  needs: () => ['options'],
  selectors: atKeys('sel'),
  async run({ sel, option, label }, context) {
    const { screen, app, report } = context;
    const wanted = [label ?? option ?? []].flat();
    const nameOf = (entry: ListOption): string =>
      label === undefined ? entry.value : collapseSpace(entry.label);
    const show = (name: string): string => quote(name, screen.conceal);

    // Options often arrive after the list does, so they are waited for with it.
    const { list, positions } = await screen.poll(async () => {
      const list = await screen.findOne(sel);
      if (list instanceof Unmet) return list;
      if (isCustomSelect(list)) return { list, positions: undefined };
      const target = await screen.aimAt(list, { objection });
      if (target instanceof Unmet) return target;
      const { multiple, options } = await app.optionsOf(list.ref);
      if (wanted.length > 1 && !multiple) return screen.unfit(list, 'takes only one option');

      const positions: number[] = [];
      for (const name of wanted) {
        const key = label === undefined ? name : collapseSpace(name);
        const [match, twin] = options.filter((entry) => nameOf(entry) === key);
        const offered = options.slice(0, OPTIONS_LISTED).map(nameOf).map(show).join(', ');
        const isLabel = options.some((entry) => collapseSpace(entry.label) === name);
        const remedy = isLabel
          ? `label: ${show(name)}, as \`option\` takes a value`
          : `one of ${offered}`;
        if (!match) return screen.unfit(list, `has no option ${show(name)}`, remedy);
        if (twin) return screen.unfit(list, `has several options ${show(name)}`);
        if (match.disabled) return screen.unfit(list, `has the option ${show(name)} disabled`);
        positions.push(options.indexOf(match));
      }
      const aimed = await deliver(target, 'direct', context);
      return aimed instanceof Unmet ? aimed : { list, positions };
    });
    if (!positions) {
      await new CustomSelect(list, sel, label === undefined ? 'value' : 'label', context).pick(
        wanted,
      );
      return;
    }
    report.actuations.push({ gesture: 'selectOption', points: [], target: list.identifier });
    await app.chooseOptions(list.ref, positions);
  },
});

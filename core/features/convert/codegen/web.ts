// What the two emitters for the web know of pages alike.
import type { BrowserSettings, Target } from '../../../project/target.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import type { Step } from '../../../language/steps/step.ts';
import { refuse } from './language.ts';

export const SELECTED = ':checked, [aria-checked=true], [aria-selected=true], [aria-pressed=true]';

/** ARIA names these by their content. */
// prettier-ignore
export const NAMED_BY_CONTENT = [
  'button', 'link', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'tab', 'option', 'treeitem',
  'heading', 'cell', 'gridcell', 'columnheader', 'rowheader', 'row', 'tooltip',
];
export const FIELD_ROLES = [
  'textbox',
  'searchbox',
  'spinbutton',
  'slider',
  'checkbox',
  'radio',
  'switch',
  'img',
];

const TRAITS = new Map(
  Object.entries({
    button: 'button:not([role]), select, [role=button], [role=combobox], [role=listbox]',
    link: 'a:not([role]), [role=link]',
    textField: 'input:not([role]), [role=textbox], [role=spinbutton]',
    searchField: '[role=searchbox]',
    textView: 'textarea',
    switch: '[role=switch], [role=checkbox], [role=radio]',
    cell: 'option, [role=option], [role^=menuitem]',
    secureTextField: '[type=password]',
    notEnabled: ':disabled, [aria-disabled=true]',
    selected: SELECTED,
    staticText: ':not(a, button, input, select, textarea, [role])',
  }),
);

export function cssOfTrait(trait: string): string {
  return (
    TRAITS.get(trait) ??
    (/^[a-z][\w-]*$/.test(trait)
      ? `${trait}:not([role]), [role=${trait}]`
      : refuse(`The trait ${trait}`))
  );
}

/** Whether the step's element is a form's field, which a label names and does not stand for. */
export function actsOnField({
  fill,
  type,
  clear,
  select,
  paste,
  selectOption,
  setChecked,
  delete: erase,
}: Step): boolean {
  return Boolean(fill ?? type ?? clear ?? select ?? paste ?? selectOption ?? setChecked ?? erase);
}

export function browserOf(scenario: Scenario | undefined, { browser }: Target): BrowserSettings {
  const own = Object.entries(scenario?.preconditions?.runsOn?.browser ?? {});
  return { ...browser, ...Object.fromEntries(own.filter(([, value]) => value !== undefined)) };
}

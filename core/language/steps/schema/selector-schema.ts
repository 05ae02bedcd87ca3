import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { isInText, type Place } from '../../element/place.ts';
import type { Selector } from '../../element/selector.ts';
import { MODIFIERS, type Modifier } from '../app.ts';
import {
  either,
  fields,
  filledText,
  glob,
  integer,
  isMap,
  list,
  oneOf,
  oneOrMore,
  pair,
  regex,
  text,
} from './fields.ts';

const nested = z.lazy((): z.ZodType<Selector> => selector);

const dottedFirst = (item: z.ZodType<string>): z.ZodType<string | string[]> =>
  oneOrMore(item).refine(
    (ids) => !Array.isArray(ids) || !ids.some((id) => id.includes('.')) || ids[0]?.includes('.'),
    'must list a dotted id first',
  );

const ROLES = (
  'alert alertdialog application article banner blockquote button caption cell checkbox code ' +
  'columnheader combobox complementary contentinfo definition deletion dialog directory document ' +
  'emphasis feed figure form generic grid gridcell group heading image img insertion link list ' +
  'listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox ' +
  'menuitemradio meter navigation none note option paragraph presentation progressbar radio ' +
  'radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider ' +
  'spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox ' +
  'time timer toolbar tooltip tree treegrid treeitem'
).split(' ');

// Pages make up roles of their own, so only a near miss is refused: it would pass any check of absence.
const role = filledText.superRefine((name, context) => {
  const meant = ROLES.includes(name)
    ? undefined
    : ROLES.find((one) => distance(one, name.toLowerCase()) <= (one.length > 4 ? 1 : 0));
  if (meant)
    context.addIssue({
      code: 'custom',
      message: `There is no role "${name}". Did you mean "${meant}"?`,
    });
});

const selectorShape = {
  id: dottedFirst(filledText).optional(),
  idMatches: dottedFirst(glob).optional(),
  role: role.optional(),
  name: filledText.optional(),
  label: text.optional(),
  labelMatches: regex.optional(),
  value: text.optional(),
  text: filledText.optional(),
  traits: list(filledText).min(1, 'must not be empty').optional(),
  css: filledText.optional(),
  near: nested.optional(),
  within: nested.optional(),
  above: nested.optional(),
  below: nested.optional(),
  leftOf: nested.optional(),
  rightOf: nested.optional(),
  index: integer.optional(),
};

export const SELECTOR_KEYS = Object.keys(selectorShape);

/** A selector with other keys beside its own fields. */
export function selectorWith<Shape extends z.ZodRawShape>(
  more: Shape,
): z.ZodType<Selector & z.output<z.ZodObject<Shape>>> {
  const schema = fields({ ...selectorShape, ...more }, { example: '{ label: Save }' });
  return schema.refine((value) => SELECTOR_KEYS.some((key) => key in value), {
    message: 'needs at least one selector field, such as id or label',
    when: ({ issues }) => issues.length === 0,
  }) as z.ZodType<Selector & z.output<z.ZodObject<Shape>>>;
}

export const selector: z.ZodType<Selector> = selectorWith({}).meta({ id: 'selector' });

export interface PointerTarget extends Selector {
  at?: Place;
  modifiers?: Modifier[];
}

const textPlace = either(
  (value) => isMap(value) && 'after' in value,
  fields({ after: filledText }),
  fields({ before: filledText }),
);

export const pointerTarget: z.ZodType<PointerTarget> = selectorWith({
  at: either(isMap, textPlace, pair).optional(),
  modifiers: list(oneOf(MODIFIERS)).optional(),
});

/** What a driver must have to aim at these. */
export function needsOfPlaces(...targets: PointerTarget[]): 'selection'[] {
  return targets.some(({ at }) => isInText(at)) ? ['selection'] : [];
}

/** The selector's own fields, from a map that holds others too. */
export function selectorIn(value: Selector): Selector {
  return Object.fromEntries(Object.entries(value).filter(([key]) => SELECTOR_KEYS.includes(key)));
}

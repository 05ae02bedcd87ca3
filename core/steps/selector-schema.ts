import { z } from 'zod';
import type { Selector } from '../element/selector.ts';
import { MODIFIERS, type Modifier } from './app.ts';
import {
  fields,
  filledText,
  glob,
  integer,
  list,
  number,
  oneOf,
  oneOrMore,
  regex,
  text,
} from './fields.ts';

const nested = z.lazy((): z.ZodType<Selector> => selector);

const dottedFirst = (item: z.ZodType<string>): z.ZodType<string | string[]> =>
  oneOrMore(item).refine(
    (ids) => !Array.isArray(ids) || !ids.some((id) => id.includes('.')) || ids[0]?.includes('.'),
    'must list a dotted id first',
  );

const selectorShape = {
  id: dottedFirst(filledText).optional(),
  idMatches: dottedFirst(glob).optional(),
  role: filledText.optional(),
  label: text.optional(),
  labelMatches: regex.optional(),
  value: text.optional(),
  text: filledText.optional(),
  traits: list(filledText).min(1, 'must not be empty').optional(),
  css: filledText.optional(),
  near: nested.optional(),
  within: nested.optional(),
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

export const selector: z.ZodType<Selector> = selectorWith({});

export interface PointerTarget extends Selector {
  at?: [number, number];
  modifiers?: Modifier[];
}

export const pointerTarget: z.ZodType<PointerTarget> = selectorWith({
  at: z.tuple([number(), number()], { error: 'must be [x, y]' }).optional(),
  modifiers: list(oneOf(MODIFIERS)).optional(),
});

/** The selector's own fields, from a map that holds others too. */
export function selectorIn(value: Selector): Selector {
  return Object.fromEntries(Object.entries(value).filter(([key]) => SELECTOR_KEYS.includes(key)));
}

// What a config may declare about an operation of the API.
import type { z } from 'zod';
import {
  either,
  fields,
  filledText,
  flag,
  list,
  mapOf,
  oneOf,
  oneOrMore,
} from '../../language/steps/schema/fields.ts';
import { statusCode } from '../../language/steps/requests.ts';

export const PLACES = ['path', 'query', 'header', 'body'] as const;
const VALUE_TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'] as const;

export const declaredOperation = fields({
  method: filledText.optional(),
  path: filledText.regex(/^\//, 'must start with /').optional(),
  verb: filledText.optional(),
  resource: filledText.optional(),
  statuses: list(statusCode).optional(),
  after: either(Array.isArray, list(filledText), filledText).optional(),
  undo: filledText.optional(),
  emits: oneOrMore(filledText).optional(),
  inputs: mapOf(
    fields({
      in: oneOf(PLACES).optional(),
      type: oneOf(VALUE_TYPES).optional(),
      required: flag.optional(),
      resource: filledText.optional(),
      example: filledText.optional(),
    }),
  ).optional(),
  outputs: mapOf(oneOf(VALUE_TYPES)).optional(),
});

export type DeclaredOperation = z.output<typeof declaredOperation>;

import { z } from 'zod';
import { list } from '../steps/fields.ts';
import { componentSchema, fileSchema, scenarioSchema } from './file-schema.ts';

/** For editors, which read YAML's types where Reins reads the text that was typed. */
export function jsonSchemaOf(schema: z.ZodType, title: string): object {
  const converted = z.toJSONSchema(schema, {
    io: 'input',
    reused: 'ref',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      const { anyOf, type } = jsonSchema;
      // `parsedBy` puts a choice that accepts everything before the outline.
      if (anyOf?.length === 2 && Object.keys(anyOf[0] ?? {}).length === 0) anyOf.shift();
      if (type === 'string' && !jsonSchema.enum)
        Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
    },
  });
  return { title, ...converted };
}

export function scenarioJsonSchema(): object {
  return jsonSchemaOf(
    z.union([list(scenarioSchema), fileSchema, componentSchema]),
    'Reins scenario file',
  );
}

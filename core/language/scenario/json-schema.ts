import { z } from 'zod';
import { ALIASES, isMap, list } from '../steps/schema/fields.ts';
import { componentSchema, fileSchema, scenarioSchema } from './file-schema.ts';

/** A part that is no longer than this reads better in place than behind a reference. */
const INLINED_LENGTH = 70;

type JsonSchema = Record<string, unknown>;

/** For editors, which read YAML's types where Reins reads the text that was typed. */
export function jsonSchemaOf(schema: z.ZodType, title: string): object {
  const converted = z.toJSONSchema(schema, {
    io: 'input',
    reused: 'ref',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const { anyOf, type, properties = {} } = jsonSchema;
      // `parsedBy` puts a choice that accepts everything before the outline.
      const { def } = zodSchema._zod;
      if (def.type === 'union' && def.options[0] instanceof z.ZodUnknown && anyOf?.length === 2)
        anyOf.shift();
      if (type === 'string' && !jsonSchema.enum)
        Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
      delete jsonSchema.propertyNames;
      for (const [alias, name] of ALIASES)
        if (properties[name]) properties[alias] ??= properties[name];
    },
  });
  return { title, ...compacted(converted) };
}

/** Without choices of one, and with short definitions put in the place of their references. */
function compacted({ $defs, ...root }: JsonSchema): JsonSchema {
  const definitions = $defs as Record<string, JsonSchema>;
  const kept: JsonSchema = {};
  const compact = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(compact);
    if (!isMap(node)) return node;
    const { anyOf, $ref, ...rest } = node;
    if (Array.isArray(anyOf) && anyOf.length === 1 && $ref === undefined)
      return compact({ ...(anyOf[0] as JsonSchema), ...rest });
    if (typeof $ref === 'string') {
      const name = $ref.slice('#/$defs/'.length);
      const definition = definitions[name];
      if (name.startsWith('__') && JSON.stringify(definition).length <= INLINED_LENGTH)
        return compact({ ...definition, ...rest });
      if (!(name in kept)) {
        // Marked first, as a definition may refer to itself.
        kept[name] = true;
        kept[name] = compact(definition);
      }
    }
    return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, compact(item)]));
  };
  return { ...(compact(root) as JsonSchema), $defs: kept };
}

export function scenarioJsonSchema(): object {
  return jsonSchemaOf(
    z.union([list(scenarioSchema), fileSchema, componentSchema]),
    'Reins scenario file',
  );
}

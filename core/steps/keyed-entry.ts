import { z } from 'zod';
import { camelCase, fields, isMap, parseInto, unknownName, unsupportedName } from './fields.ts';

interface KeyedEntry {
  noun: string;
  example: string;
  definitions: Record<string, { schema: z.ZodType }>;
  /** Keys that may stand beside the one that names the entry. */
  options: z.ZodRawShape;
  /** Names that belong to the format, but not to this version. */
  unsupported: string[];
}

/** A step or an assertion: a map in which exactly one key names a definition. */
export function keyedEntry<Entry>(entry: KeyedEntry): z.ZodType<Entry> {
  const { noun, example, definitions, options, unsupported } = entry;
  const names = Object.keys(definitions);
  const shapes = new Map(
    Object.entries(definitions).map(([name, { schema }]) => [
      name,
      fields({ [name]: schema, ...options }, { unsupported }),
    ]),
  );

  return z.unknown().transform((value, context) => {
    const refuse = (message: string, key?: string): never => {
      const atKey = { code: 'unrecognized_keys' as const, keys: [key ?? ''] };
      context.addIssue({ ...(key === undefined ? { code: 'custom' } : atKey), message });
      return z.NEVER;
    };
    if (!isMap(value)) return refuse(`Each ${noun} is a map, such as \`- ${example}\`.`);
    const [name, second] = Object.keys(value).filter((key) => names.includes(camelCase(key)));
    const shape = name === undefined ? undefined : shapes.get(camelCase(name));
    if (second) {
      return refuse(`"${name}" and "${second}" are two ${noun}s: start each with a dash.`, second);
    }
    if (shape) return parseInto(context, shape, value) as Entry;

    const stranger = Object.keys(value).find((key) => !(camelCase(key) in options));
    if (stranger === undefined) return refuse(`This ${noun} is empty; write \`- ${example}\`.`);
    return unsupported.includes(camelCase(stranger))
      ? refuse(unsupportedName(noun, stranger), stranger)
      : refuse(unknownName(noun, stranger, names), stranger);
  });
}

import { z } from 'zod';
import {
  camelCase,
  fields,
  isMap,
  parsedBy,
  parseInto,
  unknownName,
  reservedName,
} from './fields.ts';

interface KeyedEntry {
  noun: string;
  example: string;
  definitions: Record<string, { schema: z.ZodType; description: string; example: string }>;
  /** Keys that may stand beside the one that names the entry. */
  options: z.ZodRawShape;
  /** Names that the format keeps for later. */
  reserved: string[];
  /** For a name that is right elsewhere. */
  adviceOn?: (name: string) => string | undefined;
  /** The options that this entry does not take. */
  refuses?: (name: string) => string[];
}

/** A step or an assertion: a map in which exactly one key names a definition. */
export function keyedEntry<Entry>(entry: KeyedEntry): z.ZodType<Entry> {
  const { noun, example, definitions, options, reserved, refuses } = entry;
  const optionsOf = (name: string): z.ZodRawShape =>
    Object.fromEntries(Object.entries(options).filter(([key]) => !refuses?.(name).includes(key)));
  // Features add definitions after this has run, so each is read only when it is needed.
  const shapes = new Map<string, z.ZodType>();
  const shapeOf = (name: string): z.ZodType | undefined => {
    const { schema } = definitions[name] ?? {};
    if (schema && !shapes.has(name))
      shapes.set(name, fields({ [name]: schema, ...optionsOf(name) }, { reserved }));
    return shapes.get(name);
  };

  // One map of every key lets an editor complete them, and name the one that is misspelt.
  const outline = z.lazy(() => {
    const keys = Object.entries(definitions).map(([name, { schema, description, example }]) => [
      name,
      (example === '{}' ? schema.nullish() : schema.optional()).describe(description),
    ]);
    return z
      .strictObject({ ...(Object.fromEntries(keys) as z.ZodRawShape), ...options })
      .meta({ oneOf: Object.keys(definitions).map((name) => ({ required: [name] })) });
  });
  const isNamed = (name: string): boolean => Object.hasOwn(definitions, name);

  return parsedBy(outline, (value, context) => {
    const refuse = (message: string, key?: string): never => {
      const atKey = { code: 'unrecognized_keys' as const, keys: [key ?? ''] };
      context.addIssue({ ...(key === undefined ? { code: 'custom' } : atKey), message });
      return z.NEVER;
    };
    if (typeof value === 'string' && isNamed(value)) {
      return refuse(
        `Write it with its arguments, as \`- ${value}: ${definitions[value]?.example}\`.`,
      );
    }
    if (!isMap(value)) return refuse(`Each ${noun} is a map, such as \`- ${example}\`.`);
    const [name, second] = Object.keys(value).filter((key) => isNamed(camelCase(key)));
    const shape = name === undefined ? undefined : shapeOf(camelCase(name));
    if (second) {
      return refuse(`"${name}" and "${second}" are two ${noun}s: start each with a dash.`, second);
    }
    // A bare `back:` is a key with no value, which would otherwise count as absent.
    if (shape && name)
      return parseInto(context, shape, { ...value, [name]: value[name] ?? {} }) as Entry;

    const stranger = Object.keys(value).find((key) => !(camelCase(key) in options));
    if (stranger === undefined) return refuse(`This ${noun} is empty; write \`- ${example}\`.`);
    const advice = entry.adviceOn?.(camelCase(stranger));
    if (advice) return refuse(advice, stranger);
    return reserved.includes(camelCase(stranger))
      ? refuse(reservedName(noun, stranger), stranger)
      : refuse(unknownName(noun, stranger, Object.keys(definitions)), stranger);
  }).meta({ id: noun });
}

import { z } from 'zod';
import { jsonSchemaOf } from '../scenario/json-schema.ts';
import { configSchema, projectShape } from './config-file.ts';
import { appliesTo } from './layer.ts';
import { FLAT_NAMES, IGNORED, type Platform, PLATFORMS, SETTING_LIST } from './settings.ts';

/** The settings under a name such as `app.launch`, for one platform or for all. */
function schemaUnder(name: string, platform?: Platform): z.ZodType | undefined {
  const fitting = SETTING_LIST.filter(([key]) => !platform || appliesTo(key, platform));
  const setting = fitting.find(([key]) => key === name)?.[1];
  if (setting) return setting.schema.describe(setting.description);
  if (IGNORED.includes(name)) return z.unknown();
  const shape = shapeUnder(`${name}.`, platform);
  return Object.keys(shape).length > 0 ? z.strictObject(shape) : undefined;
}

function shapeUnder(prefix: string, platform?: Platform): Record<string, z.ZodType> {
  const names = [...SETTING_LIST.map(([name]) => name), ...IGNORED].filter((name) =>
    name.startsWith(prefix),
  );
  const keys = new Set(names.flatMap((name) => name.slice(prefix.length).split('.', 1)));
  const entries = [...keys].map(
    (key) => [key, schemaUnder(prefix + key, platform)?.nullish()] as const,
  );
  return Object.fromEntries(
    entries.filter(
      (entry): entry is [string, NonNullable<(typeof entry)[1]>] => entry[1] !== undefined,
    ),
  );
}

function block(platform?: Platform): z.ZodObject {
  // The grouped form is the one that is described; a flat key is only known.
  const flat = [...FLAT_NAMES].map(
    ([key, name]) => [key, z.unknown().describe(`The flat name of ${name}.`).optional()] as const,
  );
  return z.strictObject({ ...Object.fromEntries(flat), ...shapeUnder('', platform) });
}

export function configJsonSchema(): object {
  const anyBlock = block().meta({ id: 'settings' });
  const target = z.xor([
    ...PLATFORMS.map((platform) => block(platform).extend({ platform: z.literal(platform) })),
    block().omit({ platform: true }),
  ]);
  const platforms = z.partialRecord(z.enum(PLATFORMS), anyBlock).optional();
  return jsonSchemaOf(
    configSchema(anyBlock, block().extend({ platforms, ...projectShape }), target),
    'Reins config',
  );
}

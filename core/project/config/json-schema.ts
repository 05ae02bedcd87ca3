import { z } from 'zod';
import { jsonSchemaOf } from '../../language/scenario/json-schema.ts';
import { configSchema, projectShape } from './config-file.ts';
import { appliesTo } from './layer.ts';
import {
  BACKENDS,
  FLAT_NAMES,
  IGNORED,
  type Platform,
  PLATFORMS,
  SETTING_LIST,
} from './settings.ts';

const UNLISTED = [...IGNORED, 'deviceProvider'];

/** By the settings that they hold. A part that two platforms share is then written once. */
const parts = new Map<string, z.ZodType>();

/** The setting or the group with a name such as `app.launch`, for one platform or for all. */
function schemaUnder(name: string, platform?: Platform): z.ZodType | undefined {
  if (UNLISTED.includes(name)) return z.unknown().optional();
  const members = SETTING_LIST.filter(
    ([key]) => `${key}.`.startsWith(`${name}.`) && (!platform || appliesTo(key, platform)),
  );
  if (members.length === 0) return undefined;
  const key = [name, ...members.map(([member]) => member)].join();
  const setting = members.find(([member]) => member === name)?.[1];
  const part =
    parts.get(key) ??
    setting?.schema.nullish().describe(setting.description) ??
    z.strictObject(shapeUnder(`${name}.`, platform)).nullish();
  parts.set(key, part);
  return part;
}

function shapeUnder(prefix: string, platform?: Platform): Record<string, z.ZodType> {
  const keys = [...SETTING_LIST.map(([name]) => name), ...UNLISTED]
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => name.slice(prefix.length).split('.', 1));
  const entries = [...new Set(keys)].flatMap((key) => {
    // Whether a flat key of another platform is an error depends on the rest of the target.
    const isGroup = SETTING_LIST.some(([name]) => name.startsWith(`${key}.`));
    const schema = schemaUnder(prefix + key, prefix || isGroup ? platform : undefined);
    return schema ? [[key, schema] as const] : [];
  });
  return Object.fromEntries(entries);
}

function block(platform?: Platform): z.ZodObject {
  const flat = [...FLAT_NAMES].map(([key, name]) => {
    // `xcuitest` holds settings of two groups.
    const schema = key === 'xcuitest' ? undefined : schemaUnder(name);
    return [key, schema ?? z.unknown().optional()] as const;
  });
  return z.strictObject({ ...shapeUnder('', platform), ...Object.fromEntries(flat) });
}

export function configJsonSchema(): object {
  const anyBlock = block().meta({ id: 'settings' });
  const tokensOf = (platform: Platform): string[] =>
    Object.entries(BACKENDS).flatMap(([token, meant]) => (meant === platform ? token : []));
  const target = z.xor([
    ...PLATFORMS.map((one) => block(one).extend({ platform: z.enum(tokensOf(one)) })),
    block().omit({ platform: true }),
  ]);
  const platforms = z
    .strictObject(Object.fromEntries(PLATFORMS.map((name) => [name, anyBlock.optional()])))
    .optional();
  return jsonSchemaOf(
    configSchema(anyBlock, block().extend({ platforms, ...projectShape }), target),
    'Reins config',
  );
}

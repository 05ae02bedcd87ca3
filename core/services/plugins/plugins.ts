import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Plugin } from '../../../resources/library/plugin.d.ts';

const hook = z.custom((value) => typeof value === 'function', 'must be a function');
const outline = z.strictObject({
  name: z.string().min(1),
  apiVersion: z.literal(1),
  tools: z
    .record(
      z.string(),
      z.looseObject({
        schema: z.looseObject({}),
        probe: hook,
        run: hook,
        example: hook.optional(),
      }),
    )
    .optional(),
  broker: z.looseObject({ protocols: z.array(z.string()), connect: hook }).optional(),
  evidence: hook.optional(),
  lower: hook.optional(),
  planner: hook.optional(),
  lint: hook.optional(),
  model: hook.optional(),
});

/** `from` is a file, from which the name is resolved. */
export async function loadPlugin(name: string, from: string): Promise<Plugin> {
  let loaded: { default?: unknown };
  try {
    loaded = (await import(pathToFileURL(createRequire(from).resolve(name)).href)) as typeof loaded;
  } catch (error) {
    throw new UserError(
      `The plugin ${name} does not load: ${messageOf(error).split('\n')[0]}.`,
      /^[./]/.test(name) ? undefined : `./${name} for a file`,
    );
  }
  const plugin = loaded.default ?? { ...loaded };
  checked(outline, plugin, `The plugin ${name}`);
  return plugin as Plugin;
}

export function pluginsOf({ plugins, configFile }: Target): Promise<Plugin[]> {
  return Promise.all(plugins.map((name) => loadPlugin(name, configFile)));
}

/** For what a plugin gives. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, subject: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UserError(`${subject} does not fit its schema.\n${z.prettifyError(error)}`);
}

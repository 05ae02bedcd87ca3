import { z } from 'zod';
import type { Target } from '../../project/target.ts';
import { withContext } from '../plugins/plugin-context.ts';
import { pluginsOf } from '../plugins/plugins.ts';
import type { Provider } from './provider.ts';

/** The first plugin with a `model`, if the target has one. */
export async function pluginProvider(
  target: Target,
): Promise<{ name: string; provider: Provider } | undefined> {
  const plugin = (await pluginsOf(target)).find((one) => 'model' in one);
  if (!plugin) return undefined;
  const provider: Provider = async ({ system, messages, schema, signal }) => {
    const question = {
      system,
      messages: messages.map(({ role, text }) => ({ role, text })),
      schema: z.toJSONSchema(schema),
    };
    const value = await withContext(target, signal, (context) => plugin.model?.(question, context));
    return { stop: 'complete', text: JSON.stringify(value) ?? '', usage: {} };
  };
  return { name: plugin.name, provider };
}

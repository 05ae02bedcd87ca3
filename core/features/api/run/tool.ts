import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type {
  Plugin,
  PluginContext,
  Tool,
  ToolResult,
} from '../../../../resources/library/plugin.d.ts';
import { confined, fileError } from '../../../base/files.ts';
import { commandRefusal } from '../../../project/host-policy.ts';
import type { Target } from '../../../project/target.ts';
import type { PluginHost } from '../../../services/plugins/plugin-context.ts';
import { checked, pluginsOf } from '../../../services/plugins/plugins.ts';
import { breachesOf } from '../contract/schemas.ts';
import { coerced, type Schema } from '../contract/shape.ts';
import { UserError } from '../../../base/errors.ts';
import type { ToolArgs } from '../steps/fields.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import type { Call } from './call.ts';
import { defaultHeaders } from './requests.ts';
import { concludeRows } from './rows.ts';
import { pact } from './tools/pact.ts';
import { schemathesis } from './tools/schemathesis.ts';
import { specmatic } from './tools/specmatic.ts';

export const BUILT_IN: Plugin = {
  name: 'reins',
  apiVersion: 1,
  tools: { specmatic, pact, schemathesis },
};

const toolResult = z.strictObject({
  checks: z.array(
    z.strictObject({ name: z.string(), ok: z.boolean(), message: z.string().optional() }),
  ),
  artifacts: z.array(z.string()).default([]),
});

/** Throws if it is unknown, or not installed. */
export async function requireTool(name: string, target: Target): Promise<Tool<object>> {
  const refusal = commandRefusal(target, 'tool');
  if (refusal) throw refusal;
  const tools = new Map(
    [BUILT_IN, ...(await pluginsOf(target))].flatMap((plugin) =>
      Object.entries(plugin.tools ?? {}),
    ),
  );
  const tool = tools.get(name);
  if (!tool) throw new UserError(unknownName('tool', name, [...tools.keys()]));
  await tool.probe(target.root);
  return tool;
}

export async function callTool(
  name: string,
  tool: Tool<object>,
  given: unknown,
  context: PluginContext,
): Promise<{ checks: ToolResult['checks']; logs: { name: string; text: string }[] }> {
  const args = coerced(given, tool.schema as Schema) as object;
  const breaches = breachesOf(args, tool.schema as Schema, 'request', '`with`');
  if (breaches.length > 0) throw new UserError(`${name} cannot take that: ${breaches.join('; ')}.`);
  const { checks, artifacts } = checked(
    toolResult,
    await tool.run(args, context),
    `The result of ${name}`,
  );
  const logs = artifacts.map(async (artifact) => {
    const file = confined(context.dir, path.resolve(context.dir, artifact), "the tool's folder");
    const text = await readFile(file, 'utf8').catch((error: unknown) =>
      Promise.reject(fileError('read', file, error)),
    );
    return { name: path.basename(file), text };
  });
  return { checks, logs: await Promise.all(logs) };
}

export async function runTool(
  { name, with: given = {} }: ToolArgs,
  { owner, context }: Call,
  host: PluginHost,
): Promise<void> {
  const tool = await requireTool(name, owner.target);
  const { signal } = context.progress;
  const { checks, logs } = await callTool(
    name,
    tool,
    given,
    host.context(signal, { vars: owner.vars, headers: defaultHeaders(owner) }),
  );
  const none = { name, ok: false, message: 'It ran no case, so it proved nothing.' };
  const files = logs.map((log) => ({ ...log, kind: 'tool' as const }));
  concludeRows(name, name, checks.length > 0 ? checks : [none], context, files);
}

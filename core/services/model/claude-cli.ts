import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { GuardedProcess } from '../../base/guarded-process.ts';
import { parseJson } from '../../language/steps/schema/json.ts';
import { Progress } from '../../language/steps/waiting/progress.ts';
import { ModelStop, type Provider } from './provider.ts';
import type { ModelSettings } from './settings.ts';

const DAY_S = 86_400;

const tokens = z.number().optional();
const result = z.object({
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  structured_output: z.unknown().optional(),
  usage: z
    .object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_read_input_tokens: tokens,
      cache_creation_input_tokens: tokens,
    })
    .default({}),
});

/** Claude Code's own sign-in, with no tool, no MCP server and no folder to read. It takes no pictures. */
export function claudeCli({ model, effort }: ModelSettings): Provider {
  return async ({ system, messages, schema, signal }) => {
    const args = [
      ...['-p', '--output-format', 'json', '--no-session-persistence'],
      ...['--tools', '', '--strict-mcp-config'],
      ...['--json-schema', JSON.stringify(z.toJSONSchema(schema, { target: 'draft-7' }))],
      ...(model ? ['--model', model] : []),
      ...(effort ? ['--effort', effort] : []),
    ];
    const stdin = messages.map((one) => JSON.stringify({ [one.role]: one.text })).join('\n');
    const { printed, complaint } = await runClaude(args, system, stdin, signal);
    const { data } = result.safeParse(parseJson(printed));
    if (data?.subtype === 'error_max_structured_output_retries')
      return { stop: 'invalid', text: '', usage: data.usage };
    if (!data || data.is_error)
      throw new ModelStop(
        `\`claude\` failed: ${(data?.result ?? data?.subtype ?? complaint).trim().slice(0, 300)}`,
      );
    return {
      stop: 'complete',
      text: JSON.stringify(data.structured_output ?? null),
      usage: data.usage,
    };
  };
}

async function runClaude(
  flags: string[],
  system: string,
  stdin: string,
  signal: AbortSignal,
): Promise<{ printed: string; complaint: string }> {
  const folder = await mkdtemp(path.join(tmpdir(), 'reins-claude-'));
  try {
    // On Windows `claude` may be a batch file, whose arguments cannot hold a line break.
    const [cwd, prompt] = [path.join(folder, 'empty'), path.join(folder, 'system.txt')];
    await Promise.all([mkdir(cwd), writeFile(prompt, system)]);
    const args = [...flags, '--system-prompt-file', prompt];
    const child = new GuardedProcess({ command: 'claude', args, cwd, stdin });
    let printed = '';
    child.stdout.on('data', (text: string) => (printed += text));
    const ended = await new Progress(DAY_S, signal)
      .call(() => child.ending)
      .finally(() => child.stop());
    await child.drained();
    if (ended.includes('ENOENT'))
      throw new ModelStop(
        '`claude` is not on the PATH.',
        'install Claude Code, or choose another provider',
      );
    return { printed, complaint: child.output || `it ${ended}` };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { parseJson } from '../../language/steps/schema/json.ts';
import { ModelStop, type Provider } from './provider.ts';
import type { ModelSettings } from './settings.ts';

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
      ...['--tools', '', '--strict-mcp-config', '--system-prompt', system],
      ...['--json-schema', JSON.stringify(z.toJSONSchema(schema, { target: 'draft-7' }))],
      ...(model ? ['--model', model] : []),
      ...(effort ? ['--effort', effort] : []),
    ];
    const cwd = await mkdtemp(path.join(tmpdir(), 'reins-claude-'));
    const child = spawn('claude', args, { cwd, signal });
    // A program that ends without reading says why by itself.
    child.stdin.on('error', () => undefined);
    child.stdin.end(messages.map((one) => JSON.stringify({ [one.role]: one.text })).join('\n'));
    const [printed, complaint] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ])
      .catch(() => {
        signal.throwIfAborted();
        throw new ModelStop(
          '`claude` is not on the PATH.',
          'install Claude Code, or choose another provider',
        );
      })
      .finally(() => rm(cwd, { recursive: true, force: true }));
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

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type ReadResourceResult,
  type Tool as ListedTool,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../../package.json';
import { explainError, UserError } from '../../base/errors.ts';
import { listRuns, MANIFEST_NAME, readRunFile } from '../../engine/evidence/run-folder.ts';
import { scenarioJsonSchema } from '../../language/scenario/json-schema.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';
import { send } from './client.ts';
import type { Printout } from './socket.ts';
import { type Call, TOOLS } from './mcp-tools.ts';

const RUNS_LISTED = 20;
const BINARY_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.mp4': 'video/mp4',
};

export interface McpOptions {
  config?: string;
  target?: string;
  url?: string;
}

/** Serves on stdio until the client leaves. A session that it started ends with it. */
export async function serveMcp(
  runsDirectory: string,
  options: McpOptions,
  signal: AbortSignal,
): Promise<void> {
  const mcp = new McpServer({ name: 'reins', version }, { capabilities: { tools: {} } });
  const chosen: Parameters<Call>[1] = { ...options };
  let wasRunning: boolean | undefined;
  const callWith =
    (cancel?: AbortSignal): Call =>
    async (command, flags, ...rest) => {
      if (command !== 'device' && command !== 'flow') {
        const { config, target, url } = chosen;
        const shared = {
          config,
          ...(command !== 'trace' && { target }),
          ...(['run', 'doctor'].includes(command) && { url }),
        };
        return runCli(
          [command, ...argsOf({ ...shared, ...definedIn(flags) }), '--', ...rest],
          cancel,
        );
      }
      if (rest[0] === 'start') Object.assign(chosen, definedIn(flags));
      wasRunning ??=
        (await send('device', [...argsOf(chosen), '--json', 'status'])).out?.includes(
          '"running":true',
        ) ?? false;
      return send(command, [...argsOf({ ...chosen, ...definedIn(flags) }), '--', ...rest], cancel);
    };

  // The SDK's own list adds a schema address and other defaults to every tool.
  mcp.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(TOOLS).map(([name, { description, input, isReadOnly }]) => {
      const { properties, required } = z.toJSONSchema(input);
      const inputSchema = { type: 'object', properties, required } as ListedTool['inputSchema'];
      return {
        name,
        description,
        inputSchema,
        ...(isReadOnly && { annotations: { readOnlyHint: true } }),
      };
    }),
  }));
  mcp.server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, extra): Promise<CallToolResult> => {
      const result = await callTool(params.name, params.arguments, callWith(extra.signal)).catch(
        (error: unknown): Printout => ({ code: 2, err: explainError(error) }),
      );
      if ('content' in result) return result;
      const text = [result.out, result.err].filter(Boolean).join('\n').trim();
      return { content: [{ type: 'text', text }], ...(result.code !== 0 && { isError: true }) };
    },
  );

  mcp.registerResource(
    'Scenario schema',
    'reins://schema/scenario',
    { mimeType: 'application/schema+json' },
    ({ href }) => ({
      contents: [{ uri: href, text: JSON.stringify(scenarioJsonSchema()) }],
    }),
  );
  const list = async (): Promise<{ resources: { name: string; uri: string }[] }> => ({
    resources: (await listRuns(runsDirectory)).slice(0, RUNS_LISTED).map((run) => ({
      name: `Run ${path.basename(run)}`,
      uri: `reins://runs/${path.basename(run)}/${MANIFEST_NAME}`,
    })),
  });
  mcp.registerResource(
    'Run evidence',
    new ResourceTemplate('reins://runs/{id}/{+file}', { list }),
    {},
    ({ href }, { id, file }) =>
      readEvidence(runsDirectory, href, String(id), decodeURIComponent(String(file))),
  );

  await mcp.connect(new StdioServerTransport());
  await once(process.stdin, 'end', { signal }).catch(() => undefined);
  if (wasRunning === false) await callWith()('device', {}, 'stop');
  await mcp.close();
}

async function callTool(
  name: string,
  given: unknown,
  call: Call,
): Promise<Printout | CallToolResult> {
  const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!tool) throw new UserError(unknownName('tool', name, Object.keys(TOOLS)));
  const { data, error } = tool.input.safeParse(given ?? {});
  if (error) throw new UserError(z.prettifyError(error));
  return tool.run(data, call);
}

async function readEvidence(
  runsDirectory: string,
  uri: string,
  id: string,
  file: string,
): Promise<ReadResourceResult> {
  const directory = (await listRuns(runsDirectory)).find((run) => path.basename(run) === id);
  if (!directory) throw new UserError(`There is no run ${id}.`);
  const [bytes, mimeType] = [await readRunFile(directory, file), BINARY_TYPES[path.extname(file)]];
  return {
    contents: [
      mimeType
        ? { uri, mimeType, blob: bytes.toString('base64') }
        : { uri, text: bytes.toString() },
    ],
  };
}

function definedIn<Value>(flags: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
}

function argsOf(flags: Parameters<Call>[1]): string[] {
  return Object.entries(flags).flatMap(([name, value]) =>
    value === undefined || value === false
      ? []
      : value === true
        ? `--${name}`
        : `--${name}=${value}`,
  );
}

/** In a process of its own, as this one's stdout carries the protocol. */
function runCli(args: string[], signal: AbortSignal | undefined): Promise<Printout> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [process.argv[1] ?? '', ...args],
      { signal, maxBuffer: Infinity, windowsHide: true },
      (error, out, err) => resolve({ code: error ? 1 : 0, out, err }),
    ),
  );
}

import path from 'node:path';
import { setupFor } from '../mcp-clients.ts';
import { type McpOptions, serveMcp } from '../mcp.ts';
import { findConfig } from '../../../project/config/find-config.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';
import { findRunsPlace } from '../../../services/terminal/stored-runs.ts';

interface McpFlags extends McpOptions {
  printConfig?: string;
}

export async function mcp({ printConfig, ...options }: McpFlags): Promise<void> {
  const { root, runsDirectory } = await findRunsPlace(options);
  const config =
    options.config === undefined ? findConfig(process.cwd()) : path.resolve(options.config);
  if (printConfig === undefined) {
    // A client starts the server in any folder, and a model names files from the project's.
    process.chdir(root);
    return serveMcp(runsDirectory, { ...options, config }, cancelOnSignals());
  }
  const flags = Object.entries({ ...options, config }).flatMap(([name, value]) =>
    value ? [`--${name}`, value] : [],
  );
  const isPackaged = process.env.ELECTRON_RUN_AS_NODE !== undefined;
  const [command, ...first] = isPackaged
    ? ['reins']
    : [process.execPath, path.resolve(process.argv[1] ?? '')];
  const [where, text] = setupFor(printConfig, command, [...first, 'mcp', ...flags]);
  console.error(where);
  console.log(text);
}

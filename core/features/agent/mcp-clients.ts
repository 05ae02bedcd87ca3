// How each client is told to start the server.
import { quote } from 'shlex';
import { UserError } from '../../base/errors.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';

type Setup = (command: string, args: string[]) => [where: string, text: string];

const json = (value: object): string => JSON.stringify(value, null, 2);

const CLIENTS: Record<string, Setup> = {
  'claude-code': (command, args) => [
    'Run this in the project:',
    ['claude mcp add reins --', ...[command, ...args].map(quote)].join(' '),
  ],
  'claude-desktop': (command, args) => [
    'Add this to claude_desktop_config.json:',
    json({ mcpServers: { reins: { command, args } } }),
  ],
  codex: (command, args) => [
    'Add this to ~/.codex/config.toml:',
    `[mcp_servers.reins]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
  ],
  opencode: (command, args) => [
    'Add this to opencode.json:',
    json({ mcp: { reins: { type: 'local', command: [command, ...args] } } }),
  ],
  copilot: (command, args) => [
    'Add this to .vscode/mcp.json:',
    json({ servers: { reins: { type: 'stdio', command, args } } }),
  ],
};

export function setupFor(typed: string, command: string, args: string[]): ReturnType<Setup> {
  const name = typed.trim().toLowerCase().replace(/\s+/g, '-');
  const setup = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!setup) throw new UserError(unknownName('client', typed, Object.keys(CLIENTS)));
  return setup(command, args);
}

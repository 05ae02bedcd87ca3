import { statSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../../package.json';
import { findConfig } from '../../project/config/find-config.ts';
import { UserError } from '../../base/errors.ts';
import { addressOf, ask, type Printout, type Request } from './socket.ts';

const UNANSWERED = 'uncertain: the session ended before it answered. The command is not repeated.';

/** A daemon of another build would run old code, or miss its files. */
export const BUILD = `${version} ${statSync(import.meta.filename).mtimeMs}`;

function rootFor(args: string[]): string {
  const at = args.findIndex((arg) => /^--config(=|$)/.test(arg));
  const named = args[at]?.slice('--config='.length) || (at >= 0 && args[at + 1]);
  const config = named ? path.resolve(named) : findConfig(process.cwd());
  return config && statSync(config, { throwIfNoEntry: false })
    ? path.dirname(config)
    : process.cwd();
}

/** Has the owner of the project's session carry out the command, and starts one if there is none. */
export async function send(
  command: Request['command'],
  args: string[],
  signal?: AbortSignal,
): Promise<Printout> {
  const root = rootFor(args);
  const request = { build: BUILD, command, args, cwd: process.cwd(), env: process.env };
  for (const owner of ['daemon', 'studio', 'new', 'new'] as const) {
    if (owner === 'new') await startDaemon(root);
    const reply = await ask(
      addressOf(root, owner === 'studio' ? owner : 'daemon'),
      request,
      signal,
    );
    if (reply) return reply;
    if (reply === undefined)
      return { code: 1, out: args.includes('--json') ? unansweredJson(command) : UNANSWERED };
  }
  throw new UserError('The process that holds the session would not start.');
}

function unansweredJson(command: string): string {
  return JSON.stringify({
    schema: `reins.${command}.v1`,
    ok: false,
    status: 'uncertain',
    text: UNANSWERED,
  });
}

async function startDaemon(root: string): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, [process.argv[1] ?? '', 'device', '--daemon', root], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  await new Promise((resolve) => child.on('disconnect', resolve).on('error', resolve));
  child.unref();
}

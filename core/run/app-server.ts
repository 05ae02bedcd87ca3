import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { split } from 'shlex';
import type { Environment } from '../config/project.ts';
import type { ServerSettings } from '../config/target.ts';
import { messageOf, UserError } from '../element/errors.ts';
import guardSource from './server-guard.js?raw';

const PROBE_INTERVAL_MS = 250;
const PROBE_TIMEOUT_MS = 5000;
const OUTPUT_LINES_SHOWN = 10;

export interface AppServer {
  stop(): Promise<void>;
}

/** Starts the app's server. One that answers already is left to itself, and gives undefined. */
export async function ensureAppServer(
  settings: ServerSettings | undefined,
  environment: Environment,
  signal: AbortSignal,
): Promise<AppServer | undefined> {
  if (!settings || (await answers(settings.readyUrl, signal))) return undefined;
  const { cmd, readyUrl, readyTimeout } = settings;
  const launch = launchOf(settings, environment);

  const guard = spawn(process.execPath, ['--input-type=module', '--eval', guardSource], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    // Ctrl-C must reach only Reins, which still needs the server while it winds down.
    detached: true,
    windowsHide: true,
  });
  const guardExited = once(guard, 'exit');
  const stop = async (): Promise<void> => {
    if (guard.connected) guard.disconnect();
    await guardExited;
  };
  let output = '';
  let ended: string | undefined;
  for (const stream of [guard.stdout, guard.stderr]) {
    stream
      ?.setEncoding('utf8')
      .on('data', (text: string) => (output = (output + text).slice(-8000)));
  }
  guard.on('message', (message: string) => (ended = message));
  guard.send(launch);

  const deadline = performance.now() + readyTimeout * 1000;
  while (!(await answers(readyUrl, signal))) {
    if (ended || signal.aborted || performance.now() > deadline) {
      const fault = ended ?? `did not answer at ${readyUrl} within ${readyTimeout} s`;
      await stop();
      signal.throwIfAborted();
      const lines = stripVTControlCharacters(output).trim().split('\n').slice(-OUTPUT_LINES_SHOWN);
      const printed = output.trim()
        ? ` It printed:\n${lines.map((line) => `  ${line}`).join('\n')}`
        : '';
      throw new UserError(
        `The app server \`${cmd}\` ${fault}.${printed}`,
        `run it by hand in ${settings.cwd}, and check services.server in the config`,
      );
    }
    await delay(PROBE_INTERVAL_MS);
  }
  return { stop };
}

function launchOf({ cmd, cwd, env }: ServerSettings, environment: Environment): object {
  let words: string[];
  try {
    words = split(cmd);
  } catch (error) {
    throw new UserError(`The app server's command \`${cmd}\` cannot be read: ${messageOf(error)}.`);
  }
  const [command = '', ...args] = words;
  if (/^\w+=/.test(command) || args.some((word) => /^(&&|\|\|?|;|>)$/.test(word))) {
    throw new UserError(
      `The app server's command \`${cmd}\` needs a shell, and is started without one.`,
      'move variables to services.server.env and a `cd` to .cwd, or put the command in a script',
    );
  }
  if (!existsSync(cwd)) throw new UserError(`The app server's folder ${cwd} does not exist.`);
  // The packaged app brings its own Node, for a machine that has none.
  const useOwnNode = command === 'node' && !isOnPath('node', environment);
  const asNode = { ELECTRON_RUN_AS_NODE: useOwnNode ? '1' : undefined };
  return {
    command: useOwnNode ? process.execPath : command,
    args,
    cwd,
    env: { ...environment, ...asNode, ...env },
  };
}

function isOnPath(command: string, { PATH, Path }: Environment): boolean {
  const folders = (PATH ?? Path ?? '').split(path.delimiter);
  return folders.some((folder) =>
    [command, `${command}.exe`].some((name) => existsSync(path.join(folder, name))),
  );
}

async function answers(url: string, signal: AbortSignal): Promise<boolean> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
  const response = await fetch(url, { redirect: 'manual', signal: limit }).catch(() => undefined);
  await response?.body?.cancel();
  return response !== undefined && response.status < 400;
}

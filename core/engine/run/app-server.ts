import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { split } from 'shlex';
import type { Environment } from '../../project/project.ts';
import type { ServerSettings } from '../../project/target.ts';
import { GuardedProcess, type Program } from '../../base/guarded-process.ts';
import { messageOf, UserError } from '../../base/errors.ts';

const PROBE_INTERVAL_MS = 250;
const PROBE_TIMEOUT_MS = 5000;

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
  const server = new GuardedProcess(launchOf(settings, environment));
  const deadline = performance.now() + readyTimeout * 1000;
  while (!(await answers(readyUrl, signal))) {
    if (server.ended || signal.aborted || performance.now() > deadline) {
      const fault = server.ended ?? `did not answer at ${readyUrl} within ${readyTimeout} s`;
      await server.stop();
      signal.throwIfAborted();
      throw new UserError(
        `The app server \`${cmd}\` ${fault}.${server.lastWords}`,
        `run it by hand in ${settings.cwd}, and check services.server in the config`,
      );
    }
    await delay(PROBE_INTERVAL_MS);
  }
  return server;
}

function launchOf({ cmd, cwd, env }: ServerSettings, environment: Environment): Program {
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

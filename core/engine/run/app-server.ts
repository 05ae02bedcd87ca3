import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '../../project/project.ts';
import { splitCommand } from '../../base/programs.ts';
import type { ServerSettings, Target } from '../../project/target.ts';
import { GuardedProcess, type Program, withOwnNode } from '../../base/guarded-process.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { AppAccess, tlsRefusalIn } from '../session/app-access.ts';
import { Bindings } from '../session/bindings.ts';

const PROBE_INTERVAL_MS = 250;
const PROBE_TIMEOUT_MS = 5000;

export interface AppServer {
  stop(): Promise<void>;
}

/** Starts the app's server. One that answers already is left to itself, and gives undefined. */
export async function ensureAppServer(
  target: Target,
  environment: Environment,
  signal: AbortSignal,
  bindings = new Bindings(target, environment),
): Promise<AppServer | undefined> {
  const { server: settings } = target;
  if (!settings) return undefined;
  const { cmd, readyUrl, readyTimeout } = settings;
  const access = new AppAccess(target, bindings);
  if ((await probe(readyUrl, access, signal)).isReady) return undefined;
  const server = new GuardedProcess(launchOf(settings, environment));
  const deadline = performance.now() + readyTimeout * 1000;
  for (;;) {
    const { isReady, refusal } = await probe(readyUrl, access, signal);
    if (isReady) return server;
    if (server.ended || signal.aborted || performance.now() > deadline) {
      const fault =
        server.ended ??
        (refusal
          ? `at ${readyUrl} ${refusal.fault}`
          : `did not answer at ${readyUrl} within ${readyTimeout} s`);
      await server.stop();
      signal.throwIfAborted();
      throw new UserError(
        `The app server \`${cmd}\` ${fault}.${server.lastWords}`,
        (server.ended ? undefined : refusal?.remedy) ??
          `run it by hand in ${settings.cwd}, and check services.server in the config`,
      );
    }
    await delay(PROBE_INTERVAL_MS);
  }
}

function launchOf({ cmd, cwd, env }: ServerSettings, environment: Environment): Program {
  let words: string[];
  try {
    words = splitCommand(cmd);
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
  return withOwnNode({ command, args, cwd, env }, environment);
}

/** The check gets through as the browser does. */
async function probe(
  address: string,
  access: AppAccess,
  signal: AbortSignal,
): Promise<{ isReady: boolean; refusal?: { fault: string; remedy: string } }> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
  try {
    const request = { method: 'GET', headers: {}, signal: limit };
    const status = await access.request(new URL(address), request, async (answer) => answer.status);
    const remedy =
      'app.headers or app.basicAuth in the config, or another services.server.readyUrl';
    const isGated = status === 401 || status === 403;
    return {
      isReady: status < 400,
      refusal: isGated ? { fault: `answers with status ${status}`, remedy } : undefined,
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    return { isReady: false, refusal: tlsRefusalIn(error) };
  }
}

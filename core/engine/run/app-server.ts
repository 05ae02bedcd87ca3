import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { SecureContextOptions } from 'node:tls';
import { split } from 'shlex';
import { Agent, fetch } from 'undici';
import { readClientCertificate } from '../../project/client-certificate.ts';
import type { Environment } from '../../project/project.ts';
import type { ServerSettings, Target } from '../../project/target.ts';
import { GuardedProcess, type Program, withOwnNode } from '../../base/guarded-process.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { Bindings } from '../session/bindings.ts';

const PROBE_INTERVAL_MS = 250;
const PROBE_TIMEOUT_MS = 5000;

const TLS_REFUSALS = [
  {
    code: /CERTIFICATE_REQUIRED|ALERT_(BAD_CERTIFICATE|UNKNOWN_CA)/,
    fault: 'asks for a client certificate',
    remedy: 'app.clientCertificate in the config',
  },
  {
    code: /CERT|UNABLE_TO_VERIFY/,
    fault: 'has a certificate that is not trusted',
    remedy: 'set app.ignoreHttpsErrors, or name its authority in NODE_EXTRA_CA_CERTS',
  },
];

type Tls = SecureContextOptions & { rejectUnauthorized?: boolean };

export interface AppServer {
  stop(): Promise<void>;
}

/** Starts the app's server. One that answers already is left to itself, and gives undefined. */
export async function ensureAppServer(
  target: Target,
  environment: Environment,
  signal: AbortSignal,
): Promise<AppServer | undefined> {
  const { server: settings } = target;
  if (!settings) return undefined;
  const { cmd, readyUrl, readyTimeout } = settings;
  const connect = tlsOf(target, readyUrl, environment);
  if ((await probe(readyUrl, connect, signal)).isReady) return undefined;
  const server = new GuardedProcess(launchOf(settings, environment));
  const deadline = performance.now() + readyTimeout * 1000;
  for (;;) {
    const { isReady, refusal } = await probe(readyUrl, connect, signal);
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
  return withOwnNode({ command, args, cwd, env: { ...environment, ...env } });
}

/** The check gets through as the browser does. */
function tlsOf(target: Target, readyUrl: string, environment: Environment): Tls {
  const { url, access, clientCertificate } = target;
  const trust = access.ignoreHttpsErrors ? { rejectUnauthorized: false } : {};
  if (!clientCertificate || URL.parse(readyUrl)?.origin !== URL.parse(url)?.origin) return trust;
  const { certificatePassphrase } = access;
  const bound = new Bindings(target, environment).bind({ certificatePassphrase });
  return { ...trust, ...readClientCertificate({ ...target, access: { ...access, ...bound } }) };
}

async function probe(
  url: string,
  connect: Tls,
  signal: AbortSignal,
): Promise<{ isReady: boolean; refusal?: (typeof TLS_REFUSALS)[number] }> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
  const dispatcher = new Agent({ connect });
  try {
    const response = await fetch(url, { redirect: 'manual', signal: limit, dispatcher });
    await response.body?.cancel();
    return { isReady: response.status < 400 };
  } catch (error) {
    const reason = String((error as { cause?: { code?: string } }).cause?.code);
    return { isReady: false, refusal: TLS_REFUSALS.find(({ code }) => code.test(reason)) };
  } finally {
    await dispatcher.destroy();
  }
}

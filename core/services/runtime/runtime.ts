// What the commands that replay flows set up first: secrets, browsers and the app's server.
import { type Environment, loadEnvironment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import { backendsFor } from '../../drivers/backend-for.ts';
import type { Backend } from '../../engine/driver.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { reuseNote } from '../../results/reports/outcome.ts';
import { printable } from '../../results/reports/text.ts';
import { ensureAppServer } from '../../engine/run/app-server.ts';
import { learnSecrets } from '../../engine/run/credentials.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { Bindings } from '../../engine/session/bindings.ts';
import { cancelOnSignals } from '../terminal/signals.ts';

export interface Secrets {
  environment: Environment;
  bindings: Bindings;
  masker: Masker;
}

export async function loadSecrets(target: Target, scenarios: Scenario[]): Promise<Secrets> {
  const environment = await loadEnvironment([process.cwd(), target.root]);
  const [bindings, masker] = [new Bindings(target, environment), new Masker()];
  learnSecrets(scenarios, target, bindings, masker);
  return { environment, bindings, masker };
}

/** Starts the backends and the app's server for the work, and ends them after it. */
export async function whileStarted<Result>(
  target: Target,
  backends: Backend[],
  { environment, masker }: Secrets,
  work: (signal: AbortSignal, reusedServer?: string) => Promise<Result>,
): Promise<Result> {
  const signal = cancelOnSignals();
  const [server, ...browsers] = await Promise.allSettled([
    ensureAppServer(target.server, environment, signal),
    ...backends.map((backend) => backend.start()),
  ]);
  try {
    for (const start of [...browsers, server]) {
      if (start.status === 'rejected')
        throw new UserError(printable(masker.text(explainError(start.reason))));
    }
    const isOwn = server.status === 'fulfilled' && server.value !== undefined;
    return await work(signal, isOwn ? undefined : target.server?.readyUrl);
  } finally {
    await Promise.all([
      ...backends.map((backend) => backend.close()),
      server.status === 'fulfilled' && server.value?.stop(),
    ]);
  }
}

/** On one browser or kind of device: the first that the first scenario names. */
export async function withRuntime<Result>(
  target: Target,
  scenarios: Scenario[],
  work: (runtime: Runtime) => Promise<Result>,
  loaded?: Secrets,
): Promise<Result> {
  const secrets = loaded ?? (await loadSecrets(target, scenarios));
  const [backend] = await backendsFor(target, [
    scenarios[0] ? targetFor(scenarios[0], target) : target,
  ]);
  const { bindings, masker } = secrets;
  return whileStarted(target, [backend], secrets, (signal, reusedServer) => {
    if (reusedServer) console.error(printable(masker.text(reuseNote(reusedServer))));
    return work({ target, backend, bindings, masker, signal });
  });
}

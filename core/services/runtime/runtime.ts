// What the commands that replay flows set up first: secrets, browsers and the app's server.
import { type Environment, loadEnvironment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import { explainError, UserError } from '../../base/errors.ts';
import type { Backend } from '../../engine/driver.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { reuseNote } from '../../results/reports/outcome.ts';
import { printable } from '../../results/reports/text.ts';
import { learnSecrets } from '../../engine/run/credentials.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { Bindings } from '../../engine/session/bindings.ts';
import { cancelOnSignals } from '../terminal/signals.ts';
import { AppRuntime } from './app-runtime.ts';

export interface Secrets {
  environment: Environment;
  bindings: Bindings;
  masker: Masker;
}

export function secretsFrom(
  environment: Environment,
  target: Target,
  scenarios: Scenario[],
  masker = new Masker(),
): Secrets {
  const bindings = new Bindings(target, environment);
  learnSecrets(scenarios, target, bindings, masker);
  return { environment, bindings, masker };
}

export async function loadSecrets(target: Target, scenarios: Scenario[]): Promise<Secrets> {
  return secretsFrom(await loadEnvironment([process.cwd(), target.root]), target, scenarios);
}

/** Starts the app for a command's work, and ends it after that. */
export async function whileStarted<Result>(
  app: AppRuntime,
  target: Target,
  { environment, masker }: Secrets,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = cancelOnSignals('cleanup steps, undos and the reports');
  try {
    await app.start(target, environment, signal).catch((error: unknown) => {
      throw new UserError(printable(masker.text(explainError(error))));
    });
    return await work(signal);
  } finally {
    await app.close();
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
  const app = new AppRuntime();
  const [backend] = await app.choose(target, [
    scenarios[0] ? targetFor(scenarios[0], target) : target,
  ]);
  const { bindings, masker } = secrets;
  return whileStarted(app, target, secrets, (signal) => {
    if (app.reusedServer) console.error(printable(masker.text(reuseNote(app.reusedServer))));
    const startSibling = (other: Target): Promise<Backend> =>
      app.startSibling(other, secrets.environment, signal);
    return work({ target, backend, bindings, masker, signal, startSibling });
  });
}

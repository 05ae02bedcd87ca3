// What the commands that ask a model set up first.
import type { ModelRuntime } from '../author/goals.ts';
import { Model } from '../model/model.ts';
import type { Target } from '../../../project/target.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { warn } from '../../../services/terminal/output.ts';
import { loadSecrets, type Secrets, withRuntime } from '../../../services/runtime/runtime.ts';
import type { RunOptions } from '../../../engine/run/run-options.ts';

export interface ModelFlags extends RunOptions {
  screenshot?: boolean;
  secret?: string[];
}

/** Says afterwards what the work has cost. */
export async function withModel<Result>(
  target: Target,
  { environment, masker }: Secrets,
  { screenshot }: Pick<ModelFlags, 'screenshot'>,
  work: (model: Model) => Promise<Result>,
): Promise<Result> {
  const model = await Model.open({
    settings: target.ai,
    target,
    environment,
    masker,
    sendsPictures: screenshot,
  });
  return work(model).finally(() => console.error(model.spent));
}

/** A missing key or secret is found before the app starts. */
export async function withModelRuntime<Result>(
  target: Target,
  scenarios: Scenario[],
  flags: ModelFlags,
  work: (modelRuntime: ModelRuntime) => Promise<Result>,
): Promise<Result> {
  const secrets = await loadSecrets(target, scenarios);
  for (const name of flags.secret ?? [])
    secrets.masker.learn(secrets.bindings.valueOf({ namespace: 'secrets', name }));
  const history = new SqliteHistory(target.root, warn);
  return withModel(target, secrets, flags, (model) =>
    withRuntime(target, scenarios, (runtime) => work({ runtime, history, model }), secrets),
  ).finally(() => history.close());
}

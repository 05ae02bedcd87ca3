import type { ModelRuntime } from '../author/goals.ts';
import type { Target } from '../../../project/target.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { warn } from '../../../services/terminal/output.ts';
import { loadSecrets, withRuntime } from '../../../services/runtime/runtime.ts';
import { type ModelFlags, withModel } from '../../../services/model/with-model.ts';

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

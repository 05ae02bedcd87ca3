// What the commands that ask a model set up first.
import type { Workshop } from '../ai/author/goals.ts';
import { Model } from '../ai/model/model.ts';
import type { Target } from '../config/target.ts';
import { SqliteHistory } from '../history/sqlite-history.ts';
import { printable, printableJson } from '../report/text.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { say, warn } from './output.ts';
import { loadSecrets, type Secrets, withReplays } from './replay-bench.ts';
import type { RunOptions } from './run-options.ts';

export interface ModelFlags extends RunOptions {
  screenshot?: boolean;
  secret?: string[];
}

/** Says afterwards what the work has cost. */
export async function withModel<Result>(
  { ai }: Target,
  { environment, masker }: Secrets,
  { screenshot }: Pick<ModelFlags, 'screenshot'>,
  work: (model: Model) => Promise<Result>,
): Promise<Result> {
  const model = await Model.open({ settings: ai, environment, masker, sendsPictures: screenshot });
  return work(model).finally(() => console.error(model.spent));
}

/** A missing key or secret is found before the app starts. */
export async function inWorkshop<Result>(
  target: Target,
  scenarios: Scenario[],
  flags: ModelFlags,
  work: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  const secrets = await loadSecrets(target, scenarios);
  for (const name of flags.secret ?? [])
    secrets.masker.learn(secrets.bindings.valueOf({ namespace: 'secrets', name }));
  const history = new SqliteHistory(target.root, warn);
  return withModel(target, secrets, flags, (model) =>
    withReplays(target, scenarios, (replays) => work({ replays, history, model }), secrets),
  ).finally(() => history.close());
}

export function tell(line: string): void {
  console.error(printable(line));
}

export function conclude(
  kind: string,
  { json }: ModelFlags,
  result: { ok: boolean; [more: string]: unknown },
  lines: (string | false | undefined)[],
): void {
  if (json) console.log(printableJson({ schema: `reins.${kind}.v1`, ...result }));
  else say(lines.filter(Boolean).join('\n'));
}

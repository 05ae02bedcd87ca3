// What the commands that ask a model set up first.
import { Model } from './model.ts';
import type { Target } from '../../project/target.ts';
import { type Secrets } from '../runtime/runtime.ts';
import type { RunOptions } from '../../engine/run/run-options.ts';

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

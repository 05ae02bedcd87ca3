import { explainFailure } from '../ai/explain.ts';
import { ModelStop } from '../ai/model/provider.ts';
import type { Attempt } from '../analysis/attempt.ts';
import type { FileEdit } from '../analysis/project-selectors.ts';
import { explainError } from '../element/errors.ts';
import { type Advice, adviceLines } from '../report/advice.ts';
import type { FailedRun } from './failed-run.ts';
import { loadSecrets } from './replay-bench.ts';
import { type ModelFlags, withModel } from './workshop.ts';

export async function advise(
  attempt: Attempt,
  { target, means }: FailedRun,
  flags: Pick<ModelFlags, 'screenshot'>,
): Promise<{ advice?: Advice; edit?: FileEdit; lines: string[] }> {
  const secrets = await loadSecrets(target, []);
  const [masker, { signal }] = [secrets.masker.with(target.redact), new AbortController()];
  return withModel(target, secrets, flags, (model) =>
    explainFailure(attempt, { ...means, model, masker, signal }),
  ).then(
    (explained) => ({ ...explained, lines: ['', ...adviceLines(explained.advice)] }),
    (error: unknown) => {
      if (!(error instanceof ModelStop)) throw error;
      return { lines: ['', `There is no advice. ${masker.text(explainError(error))}`] };
    },
  );
}

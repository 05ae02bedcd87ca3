import { explainFailure } from '../explain.ts';
import { ModelStop } from '../../../services/model/provider.ts';
import type { Attempt } from '../../../results/history/attempt.ts';
import type { FileEdit } from '../../../project/project-selectors.ts';
import { explainError } from '../../../base/errors.ts';
import { type Advice, adviceLines } from '../../../results/reports/advice.ts';
import type { FailedRun } from '../../lab/index.ts';
import { loadSecrets } from '../../../services/runtime/runtime.ts';
import { type ModelFlags, withModel } from '../../../services/model/with-model.ts';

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

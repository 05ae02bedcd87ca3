import { explainFailure } from '../explain.ts';
import type { FileEdit } from '../../../project/project-selectors.ts';
import { UserError } from '../../../base/errors.ts';
import { type Advice, readAdvice } from '../../../results/reports/advice.ts';
import type { AttemptName } from '../../../services/studio/calls/runs.ts';
import type { Lab } from '../../lab/index.ts';
import type { Models } from './models.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import { storedAttempt } from '../../../services/studio/stored-runs.ts';

type Parts = StudioParts & { lab: Lab; models: Models };

/** A model's advice on stored failures. */
export class Explanations {
  readonly #parts: Parts;
  #fix: (AttemptName & { edit: FileEdit | undefined }) | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async stored(name: AttemptName): Promise<Advice | null> {
    const { directory, record } = await storedAttempt(
      this.#parts.workspace.requireProject().history,
      name,
    );
    return (await readAdvice(directory, record)) ?? null;
  }

  async explain(name: AttemptName, signal = new AbortController().signal): Promise<Advice> {
    const { workspace, secrets, lab, models } = this.#parts;
    const project = workspace.requireProject();
    const [attempt, model] = [await storedAttempt(project.history, name), await models.open()];
    const masker = secrets.masker.with(project.requireTarget().redact);
    const means = { history: project.history, target: attempt.target, selectors: lab.files };
    const { advice, edit } = await explainFailure(attempt, { ...means, model, masker, signal });
    this.#fix = { ...name, edit };
    return advice;
  }

  async applyFix({ uuid, sid }: AttemptName): Promise<void> {
    const { lab, store } = this.#parts;
    const edit = this.#fix?.uuid === uuid && this.#fix.sid === sid ? this.#fix.edit : undefined;
    if (!edit || (await lab.files.read(edit.file)) !== edit.before)
      throw new UserError('That fix is not for the file as it is now.', 'ask again');
    await lab.apply(edit);
    store.inform(`Changed ${edit.file}. Run it to see whether that helps.`);
  }
}

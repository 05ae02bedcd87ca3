import path from 'node:path';
import { enrich, Unenriched } from '../author/enrich.ts';
import { recordGoal } from '../author/record-goal.ts';
import { ModelStop } from '../../../services/model/provider.ts';
import { requireUnused } from '../../record/index.ts';
import { diffOf } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { displayPath, portablePath, readUserFile, slug } from '../../../base/files.ts';
import type { Target } from '../../../project/target.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { stepTitle } from '../../../language/steps/step.ts';
import { conclude, tell } from '../../../services/terminal/output.ts';
import { personAtTerminal } from './person.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { findTarget, requireSuite } from '../../../services/terminal/target-options.ts';
import { type ModelFlags } from '../../../services/model/with-model.ts';
import { withModelRuntime } from './with-model-runtime.ts';
import { unusedFile } from '../../../base/unused-file.ts';

const NEEDS_PERSON = 3;

interface RecordOptions extends ModelFlags {
  goal?: string;
  out?: string;
  enrich?: string;
  write?: boolean;
}

export async function record(options: RecordOptions): Promise<number> {
  const goal = options.goal?.trim();
  if (!goal && !options.enrich)
    throw new UserError(
      'Say what to record: --goal TEXT, or --enrich FILE.',
      '`reins open` to record by hand',
    );
  const target = withFlags(
    (await findTarget(options.enrich ? [options.enrich] : [], options)).target,
    options,
  );
  return goal
    ? fromGoal(goal, target, options)
    : withAssertions(options.enrich ?? '', target, options);
}

function fromGoal(goal: string, target: Target, options: RecordOptions): Promise<number> {
  if (options.out) requireUnused(options.out);
  return withModelRuntime(target, [], options, async (modelRuntime) => {
    const { masker } = modelRuntime.runtime;
    const stem = path.join(target.scenariosDirectory, slug(masker.text(goal)) || 'goal');
    const file = path.resolve(options.out ?? unusedFile(stem, '.yaml'));
    const person = process.stdin.isTTY ? personAtTerminal : undefined;
    const brief = { goal, secrets: options.secret ?? [], person };
    const recorded = await recordGoal(
      file,
      { ...brief, onStep: (step) => tell(`  ${masker.text(stepTitle(step))}`) },
      modelRuntime,
    );
    const { outcome, reason, draft, bug, run, advice } = recorded;
    const ok = recorded.file !== undefined;
    conclude(
      'record',
      options,
      {
        ok,
        outcome,
        reason,
        file: recorded.file,
        draft,
        bug,
        run,
        usage: modelRuntime.model.usage,
      },
      [
        ok
          ? `Saved ${recorded.file}. It passed a replay without the model.`
          : `No scenario is saved: the goal is ${outcome}.\n${reason}`,
        ...advice,
        bug && `Bug report: ${bug}`,
        draft && `The steps so far: ${draft}`,
        !ok && `Evidence: ${run}`,
      ],
    );
    return ok ? 0 : recorded.needsPerson ? NEEDS_PERSON : 1;
  });
}

async function withAssertions(
  named: string,
  target: Target,
  options: RecordOptions,
): Promise<number> {
  const before = await readUserFile(named);
  const { scenarios } = await requireSuite([named], target);
  return withModelRuntime(target, scenarios, options, async ({ runtime, model }) => {
    try {
      const edit = {
        file: portablePath(target.root, path.resolve(named)),
        before,
        after: await enrich(before, displayPath(named), runtime, model),
      };
      const diff = edit.after === before ? null : diffOf(edit);
      const written = diff !== null && options.write === true;
      if (written) await saveEdit(target.root, edit);
      conclude('enrich', options, { ok: true, diff, written, usage: model.usage }, [
        diff?.trimEnd() ?? 'The model proposed no assertion that holds and tells anything.',
        diff !== null &&
          (written
            ? `Saved ${displayPath(named)}.`
            : 'Each held on two replays. --write saves them.'),
      ]);
      return 0;
    } catch (error) {
      if (!(error instanceof Unenriched || error instanceof ModelStop)) throw error;
      const reason = runtime.masker.text(explainError(error));
      conclude('enrich', options, { ok: false, reason, usage: model.usage }, [reason]);
      return 1;
    }
  });
}

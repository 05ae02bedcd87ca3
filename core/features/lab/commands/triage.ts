import path from 'node:path';
import { diffOf } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import type { RepairEdit } from '../repair/repair.ts';
import { reload, rerun } from '../repair/rerun.ts';
import { type Triage, triage as explain } from '../triage.ts';
import { displayPath, portablePath } from '../../../base/files.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { gist } from '../../../results/reports/text.ts';
import {
  describeRepair,
  type FailedRun,
  type FailedRunOptions,
  openFailedRun,
} from './failed-run.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { warn, conclude } from '../../../services/terminal/output.ts';
import type { Attempt } from '../../../results/history/attempt.ts';
import type { Advice } from '../../../results/reports/advice.ts';

export interface TriageOptions extends FailedRunOptions {
  scenario?: string;
  flaky?: boolean;
  hunt?: boolean;
  seeds?: number;
  apply?: string;
  rerun?: boolean;
  ai?: boolean;
  screenshot?: boolean;
}

/** A model's reading of a failure, with its fix. */
export type Adviser = (
  attempt: Attempt,
  run: FailedRun,
  flags: { screenshot?: boolean },
) => Promise<{ advice?: Advice; edit?: RepairEdit; lines: string[] }>;

export function triage(
  typed: string | undefined,
  options: TriageOptions,
  advise: Adviser,
): Promise<number> {
  if (options.seeds) throw new UserError('--seeds counts the tries of a hunt.', '--hunt --seeds');
  if (options.rerun && !options.write)
    throw new UserError('--rerun runs what --write has saved.', '--write --rerun');
  return readHistory(options, async (history) => {
    const run = await openFailedRun(typed, options, history, options.rerun ?? false);
    const { manifest, target } = run;
    const fits = ({ scenario }: { scenario: string }): boolean =>
      scenario.toLowerCase().includes(options.scenario?.toLowerCase() ?? '');
    if (options.scenario && !manifest.scenarios.some(fits))
      throw new UserError(
        `No scenario of run ${manifest.runId} has "${options.scenario}" in its name.`,
      );
    const attempt = run.failures.find(({ record }) => fits(record));
    const finish = (ok: boolean, result: object, lines: string[]): void =>
      conclude('triage', options, { ok, ...result }, [lines.join('\n')]);
    if (!attempt) {
      finish(true, { scenario: null }, [
        `Nothing ${options.scenario ? 'of that name ' : ''}failed in run ${manifest.runId}.`,
      ]);
      return 0;
    }

    const found = await explain(attempt, run.means);
    const advised = options.ai ? await advise(attempt, run, options) : undefined;
    const isApplied = options.apply !== undefined || options.write;
    const offered = !isApplied
      ? undefined
      : advised
        ? advised.edit
        : await editOf(found, run, options.apply);
    const doubt = offered && options.write && (advised ? offered.doubt : found.fix?.doubt);
    if (doubt)
      warn(`Nothing is changed. ${doubt} Accept it in the Studio, or in \`reins repair --write\`.`);
    const edit = doubt ? undefined : offered;
    if (isApplied && advised && !offered) warn('Nothing is changed. The model offers no fix.');
    if (edit && options.write) await saveEdit(target.root, edit);
    const scenarios =
      edit && options.rerun ? [await reload(attempt.record, target, new Masker())] : [];
    const again =
      scenarios.length > 0
        ? await withRuntime(target, scenarios, (runtime) => rerun(attempt.record, runtime, history))
        : undefined;
    const failure = again?.record.failure;

    const { scenario, category, summary, suggestions, evidence, fix } = found;
    const diff = edit ? diffOf(edit) : null;
    const applied = isApplied
      ? { diff, patched: edit?.after ?? null, written: Boolean(edit && options.write) }
      : {};
    finish(
      failure === null,
      {
        ...found,
        ...applied,
        ...(advised && { advice: advised.advice ?? null }),
        ...(again && { rerun: { runId: again.runId, failure } }),
      },
      [
        `"${scenario}" failed: ${category}`,
        summary,
        ...suggestions.map((one) => `  - ${one}`),
        ...(fix && !advised?.advice?.fix
          ? describeRepair({ ...fix, diff: options.apply ? diff : fix.diff })
          : []),
        'Evidence:',
        ...evidence.map((name) => `  ${displayPath(path.join(run.directory, name))}`),
        ...(advised?.lines ?? []),
        ...(edit && options.write ? [`Saved ${edit.file}.`] : []),
        ...(again ? [failure ? `It still fails: ${gist(failure)}` : 'It now passes.'] : []),
      ],
    );
    return (options.rerun && failure !== null) || (advised && !advised.advice) ? 1 : 0;
  });
}

async function editOf(
  { fix }: Triage,
  { target, means: { selectors } }: FailedRun,
  named: string | undefined,
): Promise<RepairEdit | undefined> {
  const file = named === undefined ? fix?.file : portablePath(target.root, path.resolve(named));
  if (file !== undefined) await selectors.read(file);
  try {
    if (!fix?.from || !fix.to || !file) throw new UserError('There is no fix for this failure.');
    return await selectors.replace(await selectors.find(file, fix.line, fix.from), fix.to);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`Nothing is changed. ${explainError(error)}`);
    return undefined;
  }
}

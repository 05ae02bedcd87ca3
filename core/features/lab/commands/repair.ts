import path from 'node:path';
import type { Attempt } from '../../../results/history/attempt.ts';
import { mend } from '../repair/mend.ts';
import { diagnose, type Repair } from '../repair/repair.ts';
import { reload, rerun } from '../repair/rerun.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { counted } from '../../../base/wording.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { importRuns } from '../../../results/history/import-run.ts';
import { gist } from '../../../results/reports/text.ts';
import {
  describeRepair,
  type FailedRun,
  type FailedRunOptions,
  openFailedRun,
} from './failed-run.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { say, conclude } from '../../../services/terminal/output.ts';

interface RepairOptions extends FailedRunOptions {
  passed?: string;
}

type Reported = Repair & { written: boolean };

export function repair(typed: string | undefined, options: RepairOptions): Promise<number> {
  return readHistory(options, async (history, root) => {
    const run = await openFailedRun(typed, options, history, options.write ?? false);
    if (options.passed) await importRuns(path.resolve(options.passed), root, history);
    // Repeats and browsers of one scenario share its selectors.
    const failures = [...new Map(run.failures.map((one) => [one.record.key, one])).values()];
    const repairs: Reported[] = [];
    const report = (one: Reported): void => {
      const isRepeat = one.diff !== null && repairs.some(({ diff }) => diff === one.diff);
      repairs.push(one);
      if (!options.json) say(`${describe(one, isRepeat)}\n`);
    };

    let stillFailing = failures.length;
    if (options.write && failures.length > 0) {
      stillFailing = await repairAll({ ...run, failures }, report);
    } else {
      for (const failure of failures)
        report({ ...(await diagnose(failure, run.means)).repair, written: false });
    }

    const ok = stillFailing === 0;
    const [proposed, written] = [
      repairs.filter((one) => one.outcome === 'proposed'),
      repairs.filter((one) => one.written),
    ];
    const { runId } = run.manifest;
    conclude('repair', options, { ok, runId, repairs }, [
      failures.length === 0
        ? `Nothing failed in run ${runId}.`
        : options.write
          ? `Repaired ${counted(written.length, 'selector')}. ${failures.length - stillFailing} of ${counted(failures.length, 'failed scenario')} now pass.`
          : `${proposed.length} of ${counted(failures.length, 'failure')} can be repaired.${proposed.length > 0 ? ' --write does that, and runs each again.' : ''}`,
    ]);
    return options.write && !ok ? 1 : 0;
  });
}

/** Gives how many scenarios still fail. */
async function repairAll(
  { failures, target, means }: FailedRun,
  report: (one: Reported) => void,
): Promise<number> {
  const scenarios = await Promise.all(
    failures.map(({ record }) => reload(record, target, new Masker()).catch(() => [])),
  );
  return withRuntime(target, scenarios.flat(), async (runtime) => {
    let [stillFailing, hasWritten] = [0, false];
    for (const failure of failures) {
      const again = async (): Promise<Attempt> => rerun(failure.record, runtime, means.history);
      // An edit of a shared component may have mended this one already.
      let attempt = hasWritten ? await again() : failure;
      while (attempt.record.failure !== null) {
        const { repair: proposal, edit } = await diagnose(attempt, means);
        const tried = edit && (await mend(target.root, edit, attempt, again));
        if (tried?.rerun.record.steps.length === 0)
          throw new UserError(
            `The edit could not be tried, and was taken back. ${failureOf(tried.rerun.record).reason}`,
          );
        if (tried && !tried.isKept) {
          const evidence = [gist(failureOf(tried.rerun.record).reason)];
          const reason = `With ${inlineYaml(proposal.to)} the step did not pass, so the edit was taken back.`;
          report({
            ...proposal,
            outcome: 'declined',
            reason,
            evidence,
            diff: null,
            otherUses: [],
            written: false,
          });
        } else report({ ...proposal, written: tried !== undefined });
        if (!tried?.isKept) break;
        [attempt, hasWritten] = [tried.rerun, true];
      }
      if (attempt.record.failure !== null) stillFailing++;
    }
    return stillFailing;
  });
}

function describe(one: Reported, isRepeat: boolean): string {
  const lines = (isRepeat ? ['proposed: The same edit as above.'] : describeRepair(one))
    .join('\n')
    .replace(/^(?=.)/gm, '  ');
  const head = `${one.file}:${one.line}  ${one.from ? `${inlineYaml(one.from)}  ` : ''}in "${one.scenario}"`;
  return [head, lines, ...(one.written ? ['  Written. The step now passes.'] : [])].join('\n');
}

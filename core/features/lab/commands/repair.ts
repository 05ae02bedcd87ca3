import path from 'node:path';
import { type Attempt, failedPart } from '../../../results/history/attempt.ts';
import { Carrier, type Reported } from '../repair/carrier.ts';
import { wasSwapped } from '../repair/leftovers.ts';
import { diagnose, type RepairMeans } from '../repair/repair.ts';
import { nameOf, reload, type ScenarioName, scenariosIn } from '../repair/rerun.ts';
import { UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import { ProjectSelectors } from '../../../project/project-selectors.ts';
import type { Target } from '../../../project/target.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import type { History } from '../../../results/history/history.ts';
import { importRuns } from '../../../results/history/import-run.ts';
import { describeRepair, type FailedRunOptions, openFailedRun } from './failed-run.ts';
import { headOf, personAtTerminal } from './repair-questions.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';
import { findTarget } from '../../../services/terminal/target-options.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { say, conclude } from '../../../services/terminal/output.ts';

interface RepairOptions extends FailedRunOptions {
  passed?: string;
}

interface Work {
  /** Null for a scenario file, which has not run yet. */
  runId: string | null;
  flows: { name: ScenarioName; failed?: Attempt }[];
  target: Target;
  means: RepairMeans;
}

export function repair(typed: string | undefined, options: RepairOptions): Promise<number> {
  return readHistory(options, async (history, root) => {
    const work = /\.ya?ml$/i.test(typed ?? '')
      ? await workInFile(typed ?? '', options, history)
      : await workInRun(typed, options, history);
    if (options.passed) await importRuns(path.resolve(options.passed), root, history);
    const { runId, flows, means } = work;
    const repairs: Reported[] = [];
    const report = (one: Reported): void => {
      const isRepeat = one.diff !== null && repairs.some(({ diff }) => diff === one.diff);
      repairs.push(one);
      if (!options.json) say(`${describe(one, isRepeat)}\n`);
    };

    let passing = 0;
    if (options.write && flows.length > 0) passing = await carryAll(work, report);
    else
      for (const failed of flows.flatMap((flow) => flow.failed ?? []))
        report({ ...(await diagnose(failed, means)).repair, written: false });

    const ok = passing === flows.length;
    const written = repairs.filter((one) => one.written);
    const waiting = repairs.filter((one) => one.outcome === 'proposed' && !one.written);
    conclude('repair', options, { ok, runId, repairs }, [
      runId !== null && flows.length === 0
        ? `Nothing failed in run ${runId}.`
        : options.write
          ? `Repaired ${counted(written.length, 'selector')}. ${passing} of ${counted(flows.length, runId === null ? 'scenario' : 'failed scenario')} now pass.`
          : `${waiting.length} of ${counted(flows.length, 'failure')} can be repaired.${waiting.length > 0 ? ' --write replays each, and repairs it on the way.' : ''}`,
      options.write &&
        waiting.length > 0 &&
        `${counted(waiting.length, 'proposal')} can be written only if you accept it, at a terminal or in the Studio.`,
    ]);
    return options.write && !ok ? 1 : 0;
  });
}

async function workInRun(
  typed: string | undefined,
  options: RepairOptions,
  history: History,
): Promise<Work> {
  const run = await openFailedRun(typed, options, history, options.write ?? false);
  // Repeats and browsers of one scenario share its selectors.
  const failures = [...new Map(run.failures.map((one) => [one.record.key, one])).values()];
  const flows = failures.map((failed) => ({ name: failed.record, failed }));
  return { ...run, runId: run.manifest.runId, flows };
}

async function workInFile(file: string, options: RepairOptions, history: History): Promise<Work> {
  if (!options.write)
    throw new UserError(
      'Without --write, repair reads a run and replays nothing.',
      `--write to replay ${file}, or name a run`,
    );
  const target = withFlags((await findTarget([file], options)).target, options);
  const flows = (await scenariosIn(path.resolve(file), target))
    .filter(({ skip }) => skip === undefined)
    .map((scenario) => ({ name: nameOf(scenario, target, new Masker()) }));
  const means = { history, target: target.name, selectors: new ProjectSelectors(target) };
  return { runId: null, flows, target, means };
}

/** Gives how many scenarios pass. */
async function carryAll(
  { flows, target, means }: Work,
  reportAny: (one: Reported) => void,
): Promise<number> {
  const scenarios = await Promise.all(
    flows.map(({ name }) => reload(name, target, new Masker()).catch(() => [])),
  );
  return withRuntime(target, scenarios.flat(), async (runtime) => {
    let [passing, hasWritten] = [0, false];
    const person = process.stdin.isTTY ? personAtTerminal : undefined;
    const report = (one: Reported): void => {
      hasWritten ||= one.written;
      reportAny(one);
    };
    for (const { name, failed } of flows) {
      // An edit of a shared component may have mended it, and a trial says nothing of its selector.
      const isTelling = failed && !hasWritten && !wasSwapped(failedPart(failed.record).step);
      const known = isTelling ? (await diagnose(failed, means)).repair : undefined;
      if (known?.outcome === 'not-a-selector') {
        report({ ...known, written: false });
        continue;
      }
      const scenario = await reload(name, target, runtime.masker);
      const parts = { runtime, means, person, report };
      const { record } = await new Carrier(scenario, failed ? [failed] : [], parts).carry();
      if (record.status === 'passed') passing++;
      else if (record.failure !== null && record.steps.length === 0)
        throw new UserError(`"${name.scenario}" could not be tried. ${failureOf(record).reason}`);
    }
    return passing;
  });
}

function describe(one: Reported, isRepeat: boolean): string {
  const lines = (
    isRepeat && !one.written ? ['proposed: The same edit as above.'] : describeRepair(one)
  )
    .join('\n')
    .replace(/^(?=.)/gm, '  ');
  const written = one.written ? ['  Written. The step now passes.'] : [];
  return [headOf(one), lines, ...written].join('\n');
}

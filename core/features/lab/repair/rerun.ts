import { existsSync } from 'node:fs';
import path from 'node:path';
import { loadProject } from '../../../project/project.ts';
import { loadSuite } from '../../../project/suite.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { portablePath } from '../../../base/files.ts';
import type { ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import type { History } from '../../../results/history/history.ts';
import type { RunPlan } from '../../../engine/run/plan.ts';
import { scenarioKey } from '../../../engine/run/records.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import { errorsIn, LoadError } from '../../../language/scenario/problem.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import type { Attempt } from '../../../results/history/attempt.ts';
import { keptRun } from '../../../services/runtime/kept-run.ts';

export type Rerun = Attempt & { runUuid: string };
export type ScenarioName = Record<'file' | 'key' | 'scenario', string>;

/** As the file and the config have them now. An edit may have been in either. */
export async function scenariosIn(file: string, target: Target): Promise<Scenario[]> {
  const project = existsSync(target.configFile) ? await loadProject(target.configFile) : undefined;
  const { hooks } = project?.targets.find(({ name }) => name === target.name) ?? target;
  const { scenarios, problems } = await loadSuite([path.resolve(target.root, file)], {
    ...target,
    hooks,
  });
  if (errorsIn(problems).length > 0) throw new LoadError(problems);
  return scenarios;
}

export function nameOf(scenario: Scenario, target: Target, masker: Masker): ScenarioName {
  const own = masker.with(target.redact).with(scenario.redact);
  return {
    file: portablePath(target.root, path.resolve(scenario.at.file)),
    key: scenarioKey(scenario, target, own),
    scenario: own.text(scenario.name),
  };
}

/** The scenario of a stored record, as its files have it now. */
export async function reload(
  { file, key, scenario: name }: ScenarioName,
  target: Target,
  masker: Masker,
): Promise<Scenario> {
  const scenarios = await scenariosIn(file, target);
  const scenario = scenarios.find((one) => nameOf(one, target, masker).key === key);
  if (scenario) return scenario;
  throw new UserError(`${file} no longer has the scenario "${name}".`);
}

/** The same scenario with each of its other data rows. */
export async function otherRows(
  record: ScenarioRecord,
  target: Target,
  masker: Masker,
): Promise<Scenario[]> {
  const { at, name } = await reload(record, target, masker);
  const scenarios = await scenariosIn(record.file, target);
  return scenarios.filter((one) => one.at.line === at.line && one.name !== name);
}

/** Runs it as it is written now. */
export async function rerun(
  failed: ScenarioRecord,
  runtime: Runtime,
  history: History,
): Promise<Rerun> {
  return replayAndKeep(await reload(failed, runtime.target, runtime.masker), runtime, history);
}

/** The run is stored, and feeds no statistics. */
export async function replayAndKeep(
  scenario: Scenario,
  runtime: Runtime,
  history: History,
  more: Partial<RunPlan> = {},
): Promise<Rerun> {
  const { target, masker } = runtime;
  const { runId, directory, listeners } = await keptRun(target.root, history);
  let runUuid = '';
  const record = await replay(scenario, runtime, {
    runId,
    sourceName: nameOf(scenario, target, masker).file,
    keep: target.keep,
    listeners: [
      ...listeners,
      (event) => void (event.type === 'runFinished' && (runUuid = event.manifest.uuid)),
    ],
    ...more,
  });
  return { runId, runUuid, directory, record };
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { loadProject } from '../../../project/project.ts';
import { loadSuite } from '../../../project/suite.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import type { ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import type { History } from '../../../results/history/history.ts';
import { scenarioKey } from '../../../engine/run/records.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import { errorsIn, LoadError } from '../../../language/scenario/problem.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import type { Attempt } from '../../../results/history/attempt.ts';
import { keptRun } from '../../../services/runtime/kept-run.ts';

/** The scenario of a stored record, as its files have it now. */
export async function reload(
  { file, key, scenario: name }: ScenarioRecord,
  target: Target,
  masker: Masker,
): Promise<Scenario> {
  const { scenarios, problems } = await loadSuite([path.resolve(target.root, file)], target);
  if (errorsIn(problems).length > 0) throw new LoadError(problems);
  const scenario = scenarios.find(
    (one) => scenarioKey(one, target, masker.with(target.redact).with(one.redact)) === key,
  );
  if (scenario) return scenario;
  throw new UserError(`${file} no longer has the scenario "${name}".`);
}

/** Runs it as it is written now, and stores that run. It feeds no statistics. */
export async function rerun(
  failed: ScenarioRecord,
  runtime: Runtime,
  history: History,
): Promise<Attempt & { runUuid: string }> {
  const { target, masker } = runtime;
  const scenario = await reload(failed, await withCurrentHooks(target), masker);
  const { runId, directory, listeners } = await keptRun(target.root, history);
  let runUuid = '';
  const record = await replay(scenario, runtime, {
    runId,
    sourceName: failed.file,
    keep: target.keep,
    listeners: [
      ...listeners,
      (event) => void (event.type === 'runFinished' && (runUuid = event.manifest.uuid)),
    ],
  });
  return { runId, runUuid, directory, record };
}

/** The edit may have been in the config. */
async function withCurrentHooks(target: Target): Promise<Target> {
  const project = existsSync(target.configFile) ? await loadProject(target.configFile) : undefined;
  return {
    ...target,
    hooks: (project?.targets.find(({ name }) => name === target.name) ?? target).hooks,
  };
}

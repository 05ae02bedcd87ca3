// What `repair` and `triage` start from: a stored run, and the project that it belongs to.
import path from 'node:path';
import type { Attempt } from '../../../results/history/attempt.ts';
import { ProjectSelectors } from '../../../project/project-selectors.ts';
import type { Repair, RepairMeans } from '../repair/repair.ts';
import type { Target } from '../../../project/target.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import type { StoredRun } from '../../../engine/evidence/run-folder.ts';
import type { History } from '../../../results/history/history.ts';
import { importRuns } from '../../../results/history/import-run.ts';
import { tellingAttempt } from '../../../results/reports/outcome.ts';
import { type RunOptions, withFlags } from '../../../engine/run/run-options.ts';
import {
  findRunsPlace,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';
import { findProject, findTarget } from '../../../services/terminal/target-options.ts';

export interface FailedRunOptions extends Omit<RunOptions, 'scenario'>, RunsOptions {
  write?: boolean;
}

export interface FailedRun extends StoredRun {
  failures: Attempt[];
  target: Target;
  means: RepairMeans;
}

/** A run from elsewhere joins the history. The app's address is needed only to run it. */
export async function openFailedRun(
  typed: string | undefined,
  options: FailedRunOptions,
  history: History,
  needsApp: boolean,
): Promise<FailedRun> {
  const place = await findRunsPlace(options);
  const run = /\.zip$/i.test(typed ?? '')
    ? (await importRuns(path.resolve(typed ?? ''), place.root, history))[0]
    : await openRun(typed, place);
  const { manifest, directory } = run;
  await history.add(manifest, directory);

  const project = await findProject([], options);
  const named =
    options.target ?? project?.targets.find(({ name }) => name === manifest.target)?.name;
  const backend = project || options.url || needsApp ? options.backend : 'fake';
  const target = withFlags(
    (await findTarget([], { ...options, target: named, backend })).target,
    options,
  );
  const failures = manifest.scenarios
    .map(tellingAttempt)
    .filter(({ failure }) => failure !== null)
    .map((record) => ({ runId: manifest.runId, directory, record }));
  const means = { history, target: manifest.target, selectors: new ProjectSelectors(target) };
  return { ...run, failures, target, means };
}

export function describeRepair({
  outcome,
  reason,
  doubt,
  evidence,
  changes,
  candidates,
  diff,
  otherUses,
}: Repair): string[] {
  const shown = (value: string | null): string => (value === null ? 'none' : inlineYaml(value));
  const isProposed = outcome === 'proposed';
  return [
    `${outcome}: ${reason}`,
    ...(doubt === null ? [] : [doubt]),
    ...evidence,
    ...(isProposed
      ? changes.map(({ field, before, after }) => `${field}: ${shown(before)} → ${shown(after)}`)
      : []),
    ...(isProposed ? [] : candidates).map(
      ({ element, score, stoodBeside }) =>
        `  ${score.toFixed(2)}  ${element}${stoodBeside ? '  (was there before)' : ''}`,
    ),
    ...(diff === null ? [] : ['', diff.trimEnd()]),
    ...(otherUses.length > 0
      ? [`Also used at ${otherUses.map(({ file, line }) => `${file}:${line}`).join(', ')}.`]
      : []),
  ];
}

// What `repair` and `triage` start from: a stored run, and the project that it belongs to.
import path from 'node:path';
import type { Attempt } from '../analysis/attempt.ts';
import { ProjectSelectors } from '../analysis/project-selectors.ts';
import type { Repair, RepairMeans } from '../analysis/repair/repair.ts';
import type { Target } from '../config/target.ts';
import { inlineYaml } from '../element/inline-yaml.ts';
import type { StoredRun } from '../evidence/run-folder.ts';
import type { History } from '../history/history.ts';
import { importRuns } from '../history/import-run.ts';
import { tellingAttempt } from '../report/outcome.ts';
import { type RunOptions, withFlags } from '../run/run-options.ts';
import { findRunsPlace, openRun, type RunsOptions } from './stored-runs.ts';
import { findProject, findTarget } from './target-options.ts';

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

// From the open flow to the scenarios that the mirror runs.
import path from 'node:path';
import { readUserFile } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import { expandScenario, type Sources } from '../../project/suite.ts';
import { UserError } from '../../base/errors.ts';
import { loadScenarios } from '../../language/scenario/load.ts';
import { type Scenario, scenarioData } from '../../language/scenario/scenario.ts';
import { changedOf, type Stamps } from './named-files.ts';
import type { OpenFlow } from './open-flow.ts';
import type { OpenProject } from './open-project.ts';

const NOWHERE = { file: '', line: 0, column: 0 };

/** One scenario for each row. Here a skipped one runs, and a quarantined one fails. */
export async function expandFlow(
  project: OpenProject,
  flow: OpenFlow,
  sources?: Sources,
): Promise<[Scenario, ...Scenario[]]> {
  const loaded = loadScenarios(flow.text, path.resolve(project.root, flow.file));
  const written = loaded.scenarios[flow.position];
  const [first, ...others] = written
    ? await expandScenario(
        { ...written, skip: undefined, quarantine: undefined },
        loaded,
        project.requireTarget(),
        sources,
      )
    : [];
  if (!first) throw new UserError('The scenario has no rows, so there is nothing to run.');
  return [first, ...others];
}

/** What a verdict depends on beside the flow's own text. */
export interface Basis {
  setting: string;
  sources: Sources;
  stamps: Stamps;
}

/** Saving declares secrets and moves the config's lines, which alters no verdict. */
export function settingOf(target: Target): string {
  const own = ({ hooks, ...settings }: Target): unknown[] => [
    { ...settings, secrets: null, spelling: null, ai: null, siblings: null },
    scenarioData({ ...hooks, name: '', tags: [], steps: [], expect: [], at: NOWHERE }),
  ];
  return JSON.stringify([target, ...target.siblings].map(own));
}

export async function stillHolds(
  { setting, sources, stamps }: Basis,
  project: OpenProject,
): Promise<boolean> {
  if (project.view.fault || !project.target || settingOf(project.requireTarget()) !== setting)
    return false;
  for (const [file, text] of sources)
    if ((await readUserFile(file).catch(() => undefined)) !== text) return false;
  return (await changedOf(stamps)).length === 0;
}

// From the open flow to the scenarios that the mirror runs.
import path from 'node:path';
import { expandScenario } from '../../project/suite.ts';
import { UserError } from '../../base/errors.ts';
import { loadScenarios } from '../../language/scenario/load.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { OpenFlow } from './open-flow.ts';
import type { OpenProject } from './open-project.ts';

/** One scenario for each row. Here a skipped one runs, and a quarantined one fails. */
export async function expandFlow(
  project: OpenProject,
  flow: OpenFlow,
): Promise<[Scenario, ...Scenario[]]> {
  const loaded = loadScenarios(flow.text, path.resolve(project.root, flow.file));
  const written = loaded.scenarios[flow.position];
  const [first, ...others] = written
    ? await expandScenario(
        { ...written, skip: undefined, quarantine: undefined },
        loaded,
        project.requireTarget(),
      )
    : [];
  if (!first) throw new UserError('The scenario has no rows, so there is nothing to run.');
  return [first, ...others];
}

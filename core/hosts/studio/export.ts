import { type CiProvider, type CiWorkflow, ciWorkflow } from '../../project/ci-workflow.ts';
import { createFile } from '../../project/scaffold.ts';
import { UserError } from '../../base/errors.ts';
import { secretNamesIn } from '../../engine/session/bindings.ts';
import type { Workspace } from '../../services/studio/workspace.ts';

export function workflowOf(workspace: Workspace, provider: CiProvider): CiWorkflow {
  const open = workspace.requireProject();
  const target = open.requireTarget();
  const declared = target.secrets === 'any' ? [] : target.secrets;
  const secrets = new Set([...declared, ...secretNamesIn(workspace.flow?.loaded.scenarios)]);
  return ciWorkflow(provider, open.project, [target], [...secrets]);
}

export async function writeWorkflow(workspace: Workspace, provider: CiProvider): Promise<string> {
  const { path, text } = workflowOf(workspace, provider);
  await workspace.requireProject().writeConfig();
  if (await createFile(path, text)) return path;
  throw new UserError(
    `${path} exists, and was left as it is.`,
    'copy the workflow and merge it by hand',
  );
}

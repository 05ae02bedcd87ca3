// The open flow as another framework's code.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { portablePath } from '../../../base/files.ts';
import type { Playback } from '../../../services/studio/playback.ts';
import type { Workspace } from '../../../services/studio/workspace.ts';
import type { Emitter, Exported, Source } from '../codegen/emitters.ts';
import type { Code } from './calls.ts';

export interface ExportParts {
  workspace: Workspace;
  playback: Playback;
  recording: { requireOff(): void };
}

function sourceOf(workspace: Workspace): Source {
  const { text, file } = workspace.requireFlow();
  return { text, file: path.resolve(workspace.requireProject().root, file) };
}

async function exported(workspace: Workspace, emitter: Emitter): Promise<Exported> {
  const { codeOf } = await import('../codegen/emitters.ts');
  return codeOf(sourceOf(workspace), emitter, workspace.requireProject().requireTarget());
}

async function shown(workspace: Workspace, emitter: Emitter, made: Exported): Promise<Code> {
  const { EMITTERS } = await import('../codegen/emitters.ts');
  const { root } = workspace.requireProject();
  return {
    file: made.fileName,
    text: made.code,
    gaps: made.gaps.map(
      ({ at, message }) => `${portablePath(root, path.resolve(at.file))}:${at.line}: ${message}`,
    ),
    helpers: Object.keys(made.helpers),
    canRun: EMITTERS[emitter].run !== undefined,
  };
}

export async function codeOfFlow(workspace: Workspace, emitter: Emitter): Promise<Code> {
  return shown(workspace, emitter, await exported(workspace, emitter));
}

export async function verifyFlow(
  { workspace, playback, recording }: ExportParts,
  emitter: Emitter,
): Promise<Code | null> {
  recording.requireOff();
  const { scenariosIn, verifiedCodeOf } = await import('../codegen/verify.ts');
  const source = sourceOf(workspace);
  const scenarios = await scenariosIn(source, workspace.requireProject().requireTarget());
  const [first] = scenarios;
  if (!first) throw new UserError('The flow holds no scenario.');
  const verified = await playback.replay(first, (runtime, tell) =>
    verifiedCodeOf(source, emitter, scenarios, runtime, { tell }),
  );
  if (!verified) return null;
  const { passed, outcomes } = verified;
  return { ...(await shown(workspace, emitter, verified)), run: { passed, outcomes } };
}

export async function writeCode(
  workspace: Workspace,
  emitter: Emitter,
  text: string,
): Promise<string> {
  const { refuseOtherHelpers, saveExport } = await import('../codegen/save.ts');
  const { fileName, helpers } = await exported(workspace, emitter);
  const { root } = workspace.requireProject();
  const file = path.join(root, emitter, fileName);
  const remedy = 'delete or rename it first';
  if (existsSync(file))
    throw new UserError(`${portablePath(root, file)} exists, and was left as it is.`, remedy);
  refuseOtherHelpers(path.dirname(file), helpers, remedy);
  await saveExport(file, text, helpers);
  return portablePath(root, file);
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath, readUserFile, writeWhole } from '../../../base/files.ts';
import { projectWithoutConfig } from '../../../project/project.ts';
import { codeOf, type Emitter, emitterFor } from '../codegen/emitters.ts';
import { UserError } from '../../../base/errors.ts';
import { warn, tell } from '../../../services/terminal/output.ts';
import {
  findProject,
  findTarget,
  type TargetOptions,
} from '../../../services/terminal/target-options.ts';

interface CodegenOptions extends TargetOptions {
  emit?: Emitter;
  output?: string;
  partial?: boolean;
  force?: boolean;
}

export async function codegen(file: string, options: CodegenOptions): Promise<void> {
  const { emit, output, partial, url } = options;
  const text = await readUserFile(file);
  if (output && existsSync(output) && !options.force)
    throw new UserError(`${output} exists.`, '--force to replace it');
  // Code needs no app, and takes its address from the environment.
  const [unknown] =
    (url ?? (await findProject([file], options)))
      ? []
      : projectWithoutConfig(undefined, process.cwd()).targets;
  const target = unknown
    ? { ...unknown, platform: 'web' as const }
    : (await findTarget([file], options)).target;
  const { code, gaps } = await codeOf(
    { text, file: displayPath(file) },
    emit ?? emitterFor(target),
    target,
    output,
  );
  const listed = gaps.map(({ at, message }) => `${at.file}:${at.line}: ${message}`).join('\n');
  if (listed && !partial)
    throw new UserError(listed, '--partial, which writes a failing statement for each');
  if (listed) tell(listed);
  if (emit === 'uiautomator' && !target.device.appId)
    warn('The target names no Android app, so set `appId` in the class.');
  if (!output) return void process.stdout.write(code);
  await writeWhole(path.resolve(output), code);
  tell(`Wrote ${displayPath(output)}`);
}

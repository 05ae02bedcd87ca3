import path from 'node:path';
import { displayPath, readUserFile, writeWhole } from '../config/files.ts';
import { projectWithoutConfig } from '../config/project.ts';
import { codeOf, type Emitter, emitterFor } from '../convert/codegen/emitters.ts';
import { UserError } from '../element/errors.ts';
import { printable } from '../report/text.ts';
import { findProject, findTarget, type TargetOptions } from './target-options.ts';

export interface CodegenOptions extends TargetOptions {
  emit?: Emitter;
  output?: string;
  partial?: boolean;
}

export async function codegen(file: string, options: CodegenOptions): Promise<void> {
  const { emit, output, partial, url } = options;
  const text = await readUserFile(file);
  if (output && /\.ya?ml$/i.test(output))
    throw new UserError(`${output} is the name of a scenario file, and the output is code.`);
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
  if (listed) console.error(printable(listed));
  if (!output) return void process.stdout.write(code);
  await writeWhole(path.resolve(output), code);
  console.error(printable(`Wrote ${displayPath(output)}`));
}

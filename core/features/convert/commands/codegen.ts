import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath, readUserFile } from '../../../base/files.ts';
import { projectWithoutConfig } from '../../../project/project.ts';
import { codeOf, type Emitter, emitterFor, EMITTERS, type Source } from '../codegen/emitters.ts';
import { refuseOtherHelpers, saveExport } from '../codegen/save.ts';
import type { Verified } from '../codegen/verify.ts';
import type { Target } from '../../../project/target.ts';
import { counted } from '../../../base/wording.ts';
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
  verify?: boolean;
}

export async function codegen(file: string, options: CodegenOptions): Promise<void> {
  const { emit, output, partial, url } = options;
  const text = await readUserFile(file);
  if (output && existsSync(output) && !options.force)
    throw new UserError(`${output} exists.`, '--force to replace it');
  // Code needs no app, and takes its address from the environment.
  const [unknown] =
    options.verify || (url ?? (await findProject([file], options)))
      ? []
      : projectWithoutConfig(undefined, process.cwd()).targets;
  const target = unknown
    ? { ...unknown, platform: 'web' as const }
    : (await findTarget([file], options)).target;
  const [source, emitter] = [{ text, file: displayPath(file) }, emit ?? emitterFor(target)];
  const plain = await codeOf(source, emitter, target, output);
  const { gaps } = plain;
  const listed = gaps.map(({ at, message }) => `${at.file}:${at.line}: ${message}`).join('\n');
  if (listed && !partial)
    throw new UserError(listed, '--partial, which writes a failing statement for each');
  if (listed) tell(listed);
  if (emit === 'uiautomator' && !target.device.appId)
    warn('The target names no Android app, so set `appId` in the class.');
  if (output && !options.force) refuseOtherHelpers(path.dirname(output), plain.helpers);
  const verified = options.verify ? await verify(source, emitter, target, output) : undefined;
  const { code, helpers } = verified ?? plain;
  if (output)
    for (const written of await saveExport(output, code, helpers))
      tell(`Wrote ${displayPath(written)}`);
  else await print(code, emitter);
  if (verified) report(verified, EMITTERS[emitter].title);
}

async function verify(
  source: Source,
  emitter: Emitter,
  target: Target,
  out: string | undefined,
): Promise<Verified> {
  const { runnerOf, scenariosIn, verifiedCodeOf } = await import('../codegen/verify.ts');
  const { withRuntime } = await import('../../../services/runtime/runtime.ts');
  runnerOf(emitter);
  const scenarios = await scenariosIn(source, target);
  return withRuntime(target, scenarios, (runtime) =>
    verifiedCodeOf(source, emitter, scenarios, runtime, { out, tell }),
  );
}

/** A file or a pipe gets all that the tests need. A person at a terminal only wants to read them. */
async function print(code: string, emitter: Emitter): Promise<void> {
  const { inOneFile } = EMITTERS[emitter];
  const isRead = process.stdout.isTTY;
  process.stdout.write(inOneFile && !isRead ? await inOneFile(code) : code);
  if (inOneFile && isRead) tell('With -o, its helpers are written beside it.');
}

function report({ outcomes, passed }: Verified, framework: string): void {
  for (const { title, status, failure } of outcomes)
    tell(`${status.padEnd(7)} ${title}${failure ? `\n${failure.replace(/^/gm, '  ')}` : ''}`);
  const failed = outcomes.filter(({ status }) => status === 'failed').length;
  if (passed) return tell(`The export passed under ${framework}.`);
  process.exitCode = 1;
  tell(
    failed > 0
      ? `The export failed under ${framework}: ${failed} of ${counted(outcomes.length, 'test', 'tests')}.`
      : `No test of the export ran under ${framework}.`,
  );
}

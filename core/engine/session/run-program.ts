import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { GuardedProcess, lastWordsOf, withOwnNode } from '../../base/guarded-process.ts';
import { credentialWord } from '../../language/element/credential.ts';
import { LONGEST_RESULT } from '../../language/steps/actions/code.ts';
import type { Command } from '../../language/steps/services.ts';
import { NoAnswer, type Progress } from '../../language/steps/waiting/progress.ts';
import type { Target } from '../../project/target.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import { declaredSecrets } from './bindings.ts';

const OUTPUT_KEPT = 64_000;
const LINE_BREAK = '\r\n'.length;

/** Reins's own variables, without its secrets: a program gets only those that its step passes. */
function inherited(target: Target): NodeJS.ProcessEnv {
  const secrets = declaredSecrets(target);
  return Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !secrets.includes(name) && !credentialWord(name),
    ),
  );
}

/** Gives its standard output without the last line break, cut once it is too long for a result. */
export async function runProgram(
  { command, args = [], env = {}, stdin, cwd: folder = '.' }: Command,
  target: Target,
  masker: Masker,
  progress: Progress,
): Promise<string> {
  const cwd = path.resolve(target.root, folder);
  if (!existsSync(cwd)) throw new UserError(`The folder ${displayPath(cwd)} does not exist.`);
  if (command === '') throw new UserError('The name of the program is empty.');
  if ([command, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0')))
    throw new UserError('No argument or variable can hold a NUL character.', 'stdin');
  progress.signal.throwIfAborted();
  const program = withOwnNode({ command, args, cwd, env }, inherited(target));
  const child = new GuardedProcess({ ...program, stdin, isStrict: true }, OUTPUT_KEPT);
  let printed = '';
  child.stdout.on('data', (text: string) => {
    if (printed.length <= LONGEST_RESULT + LINE_BREAK) printed += text;
  });
  const ended = await progress
    .call(() => child.ending, 0)
    .catch((error: unknown) => {
      if (!(error instanceof NoAnswer)) throw error;
    })
    .finally(() => child.stop());
  await child.drained();
  masker.notice(printed);
  if (ended === 'exited with code 0') return printed.replace(/\r?\n$/, '');
  if (ended?.includes('ENOENT'))
    throw new UserError(
      `There is no program ${JSON.stringify(command)}.`,
      /\s/.test(command)
        ? 'the program alone in `command`, and each argument in `args`'
        : 'its path from the project, or install it. There is no shell, so a batch file or a built-in command is no program',
    );
  masker.notice(child.output);
  // Masked before it is cut, as a part of a secret would not be known for one.
  const words = lastWordsOf(masker.text(child.output));
  throw ended === undefined
    ? new UserError(
        `${command} did not end within ${progress.timeout} s, and was stopped.${words}`,
        'a longer `timeout` on the step',
      )
    : new UserError(`${command} ${ended}.${words}`);
}

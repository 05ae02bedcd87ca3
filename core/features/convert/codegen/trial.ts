// One run of generated code under its own framework.
import { GuardedProcess, type Program } from '../../../base/guarded-process.ts';
import type { Target } from '../../../project/target.ts';

export interface Trial {
  /** Temporary. It holds the code and its helpers, and takes the framework's output. */
  folder: string;
  /** The full path of the tests' file. */
  file: string;
  /** Its app is running. The tests start in its `root`. */
  target: Target;
  /** With `APP_URL` and the secrets. */
  env: NodeJS.ProcessEnv;
  comparesPixels: boolean;
  signal: AbortSignal;
}

export interface Outcome {
  title: string;
  status: 'passed' | 'failed' | 'skipped';
  failure?: string;
}

/** Its `ended` and `lastWords` then say how it went. */
export async function runToEnd(program: Program, signal: AbortSignal): Promise<GuardedProcess> {
  signal.throwIfAborted();
  const child = new GuardedProcess(program);
  const { promise: aborted, resolve } = Promise.withResolvers<unknown>();
  signal.addEventListener('abort', resolve);
  await Promise.race([child.ending, aborted]);
  signal.removeEventListener('abort', resolve);
  await child.stop();
  await child.drained();
  signal.throwIfAborted();
  return child;
}

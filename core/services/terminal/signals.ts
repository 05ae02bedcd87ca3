import { constants } from 'node:os';
import { UserError } from '../../base/errors.ts';

/** One Ctrl-C comes from the terminal, and again from each launcher that passes it on. */
const ECHO_MS = 500;

let cancellation: AbortController | undefined;

/**
 * Aborts on Ctrl-C or a request to end, so that the command can finish its files and clean up.
 * A second one ends the process.
 */
export function cancelOnSignals(awaited = 'what is under way to end'): AbortSignal {
  if (cancellation) return cancellation.signal;
  const controller = (cancellation = new AbortController());
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(128 + constants.signals[name]);
      if (controller.signal.aborted) return;
      controller.abort(new UserError('cancelled'));
      const notice = `Stopping: waiting for ${awaited}. Press Ctrl-C again to exit at once.`;
      if (name === 'SIGINT') setTimeout(() => console.error(notice), ECHO_MS).unref();
    });
  }
  return controller.signal;
}

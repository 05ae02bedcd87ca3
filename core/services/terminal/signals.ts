import { UserError } from '../../base/errors.ts';

/** Aborts on Ctrl-C or a request to end, so that the command can finish its files and clean up. */
export function cancelOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => controller.abort(new UserError('cancelled')));
  }
  return controller.signal;
}

import { send, type Answered } from '../../../engine/session/send-request.ts';
import { UserError } from '../../../base/errors.ts';
import { shown } from './checks.ts';
import { dropPending, type Pending } from './pending.ts';
import { prepare, type Sender } from './requests.ts';

/** Throws unless it gets a 2xx or 404, and then stays pending. No stop cancels it. */
export async function sendUndo(
  { request, author, file }: Pick<Pending, 'request' | 'author' | 'file'>,
  sender: Sender,
  onAnswer?: (exchange: Answered) => void,
): Promise<void> {
  const { outgoing } = await prepare(sender.bindings.bind({ undo: request }).undo, sender);
  const exchange = await send(
    outgoing,
    { target: sender.target, bindings: sender.bindings, author },
    new AbortController().signal,
  );
  const { method, path, status, responseBody } = exchange;
  onAnswer?.(exchange);
  if (status < 300 || status === 404) return dropPending(file);
  throw new UserError(
    `${method} ${path} answered ${status} ${shown(responseBody, sender.masker.text)}.`,
  );
}

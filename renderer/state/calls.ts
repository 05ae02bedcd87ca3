import { useCallback, useState } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { inputSent } from '../mirror/input-queue.ts';
import { sendTyped } from '../yaml/typed.ts';
import { type Answer, useAnswer } from './answer.ts';
import { faultOf, notifyError, outdateErrors } from './notices.ts';
import { useStudio } from './studio.ts';

export { type Answer, useAnswer };

/** A call must not overtake what the user did before it. */
export async function inOrder(call: () => Promise<unknown>): Promise<void> {
  outdateErrors();
  await Promise.all([sendTyped(), inputSent()]);
  await call();
}

/** Makes a call whose refusal has no place of its own, and so becomes a notice. */
export function act(call: () => Promise<unknown>): void {
  inOrder(call).catch(notifyError);
}

export interface Attempt {
  pending: boolean;
  fault: Fault | null;
  start: (call: () => Promise<unknown>) => void;
}

/** For a form, which shows progress and a refusal in place. */
export function useAttempt(): Attempt {
  const [status, setStatus] = useState<Omit<Attempt, 'start'>>({ pending: false, fault: null });
  const start: Attempt['start'] = (call) => {
    setStatus({ pending: true, fault: null });
    inOrder(call).then(
      () => setStatus({ pending: false, fault: null }),
      (error) => setStatus({ pending: false, fault: faultOf(error) }),
    );
  };
  return { ...status, start };
}

/** For a question on the history, which is asked again when that has changed. */
export function useHistory<Value>(ask: () => Promise<Value>): Answer<Value> {
  const revision = useStudio((state) => state.runsRevision);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new revision is the reason to ask again.
  return useAnswer(useCallback(() => ask(), [ask, revision]));
}

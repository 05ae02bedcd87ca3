import { useEffect, useState } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { faultOf } from './notices.ts';

export interface Answer<Value> {
  value?: Value;
  fault?: Fault;
  /** It belongs to the question before this one. */
  outdated: boolean;
}

/** Asks again whenever `ask` changes, so it needs `useCallback`. */
export function useAnswer<Value>(ask: () => Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<{ to?: unknown; value?: Value; fault?: Fault }>({});
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setAnswer({ to: ask, value }),
      (error) => wanted && setAnswer({ to: ask, fault: faultOf(error) }),
    );
    return () => void (wanted = false);
  }, [ask]);
  return { value: answer.value, fault: answer.fault, outdated: answer.to !== ask };
}

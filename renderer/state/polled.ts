import { useCallback, useEffect, useState } from 'react';
import { type Answer, useHistory } from './calls.ts';

/** For what others change. A failed call keeps the last value. `ask` needs `useCallback`. */
export function usePolled<Value>(
  ask: () => Promise<Value>,
  everyMs = 1000,
): Answer<Value> & { askNow: () => void } {
  const [round, setRound] = useState(0);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new round is the reason to ask again.
  const answer = useHistory(useCallback(() => ask(), [ask, round]));
  useEffect(() => {
    const timer = answer.outdated ? undefined : setTimeout(() => setRound(round + 1), everyMs);
    return () => clearTimeout(timer);
  }, [answer.outdated, round, everyMs]);
  const [last, setLast] = useState(answer.value);
  if (!answer.fault && answer.value !== last) setLast(answer.value);
  const askNow = (): void => setRound((earlier) => earlier + 1);
  return { ...answer, value: answer.fault ? last : answer.value, askNow };
}

import { useCallback, useEffect } from 'react';
import { api } from '../host/host.ts';
import { type Answer, useAnswer } from '../state/calls.ts';

/** The address of a stored picture. The one before stays until it has arrived. */
export function usePicture(uuid: string, name: string | undefined): Answer<string | undefined> {
  const answer = useAnswer(
    useCallback(
      async () => name && URL.createObjectURL(await api.runs.artifact({ uuid, name })),
      [uuid, name],
    ),
  );
  useEffect(() => () => URL.revokeObjectURL(answer.value ?? ''), [answer.value]);
  return answer;
}

export function useLog(uuid: string, name: string | undefined): Answer<string | undefined> {
  return useAnswer(
    useCallback(async () => name && (await api.runs.artifact({ uuid, name })).text(), [uuid, name]),
  );
}

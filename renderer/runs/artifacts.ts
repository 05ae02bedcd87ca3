import { useCallback, useEffect } from 'react';
import type { Snapshot } from '../../core/language/element/element.ts';
import { ElementTree } from '../../core/language/element/tree.ts';
import { api } from '../host/host.ts';
import { type Answer, useAnswer } from '../state/calls.ts';

/** The address of a stored picture or video. The one before stays until it has arrived. */
export function usePicture(uuid: string, name: string | undefined): Answer<string | undefined> {
  return useAddressOf(
    useCallback(async () => (name ? api.runs.artifact({ uuid, name }) : undefined), [uuid, name]),
  );
}

export function useAddressOf(ask: () => Promise<Blob | undefined>): Answer<string | undefined> {
  const answer = useAnswer(
    useCallback(() => ask().then((blob) => blob && URL.createObjectURL(blob)), [ask]),
  );
  useEffect(() => () => URL.revokeObjectURL(answer.value ?? ''), [answer.value]);
  return answer;
}

export function useTree(uuid: string, name: string | undefined): Answer<ElementTree | undefined> {
  return useAnswer(
    useCallback(async () => {
      const file = name ? await api.runs.artifact({ uuid, name }) : undefined;
      return file && new ElementTree(JSON.parse(await file.text()) as Snapshot);
    }, [uuid, name]),
  );
}

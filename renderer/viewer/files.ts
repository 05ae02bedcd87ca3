import { useCallback, useEffect } from 'react';
import type { ListedTree } from '../../core/results/reports/viewer-data.ts';
import { type Answer, useAnswer } from '../state/answer.ts';

/** A run's files by their names. The Studio asks its back end; a report has links and its own data. */
export interface RunFiles {
  /** A picture or a video, or its address. */
  media(name: string): Promise<Blob | string | undefined>;
  tree(name: string): Promise<ListedTree | undefined>;
}

/** The address of a stored picture or video. The one before stays until it has arrived. */
export function usePicture(run: RunFiles, name?: string | null): Answer<string | undefined> {
  return useAddressOf(useCallback(async () => (name ? run.media(name) : undefined), [run, name]));
}

export function useAddressOf(
  ask: () => Promise<Blob | string | undefined>,
): Answer<string | undefined> {
  const answer = useAnswer(
    useCallback(
      () => ask().then((file) => (file instanceof Blob ? URL.createObjectURL(file) : file)),
      [ask],
    ),
  );
  useEffect(() => () => URL.revokeObjectURL(answer.value ?? ''), [answer.value]);
  return answer;
}

export function useListedTree(run: RunFiles, name?: string): ListedTree | undefined {
  return useAnswer(useCallback(async () => (name ? run.tree(name) : undefined), [run, name])).value;
}

import { useCallback } from 'react';
import type { Snapshot } from '../../core/language/element/element.ts';
import { ElementTree } from '../../core/language/element/tree.ts';
import { listedTree } from '../../core/results/reports/viewer-data.ts';
import { api } from '../host/host.ts';
import { type Answer, useAnswer } from '../state/answer.ts';
import type { RunFiles } from '../viewer/files.ts';

const known = new Map<string, RunFiles>();

/** The same object each time, so that nothing is fetched again. */
export function filesOf(uuid: string): RunFiles {
  const files = known.get(uuid) ?? {
    media: (name) => api.runs.artifact({ uuid, name }),
    tree: (name) => readSnapshot(uuid, name).then(listedTree),
  };
  known.set(uuid, files);
  return files;
}

async function readSnapshot(uuid: string, name: string): Promise<Snapshot> {
  return JSON.parse(await (await api.runs.artifact({ uuid, name })).text()) as Snapshot;
}

export function useTree(uuid: string, name: string | undefined): Answer<ElementTree | undefined> {
  return useAnswer(
    useCallback(
      async () => (name ? new ElementTree(await readSnapshot(uuid, name)) : undefined),
      [uuid, name],
    ),
  );
}

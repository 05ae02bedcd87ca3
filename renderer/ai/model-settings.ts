import { useCallback } from 'react';
import { create } from 'zustand';
import type { ModelView } from '../../core/features/ai/studio/calls.ts';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';

const useSaves = create(() => ({ count: 0 }));

export async function saveModelSettings(
  form: Parameters<typeof api.ai.saveSettings>[0],
): Promise<void> {
  await api.ai.saveSettings(form);
  useSaves.setState(({ count }) => ({ count: count + 1 }));
}

/** Read again after each save. */
export function useModelSettings(): ModelView | undefined {
  const saves = useSaves(({ count }) => count);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new save is the reason to ask again.
  const { value, outdated } = useAnswer(useCallback(() => api.ai.settings(), [saves]));
  return value && (outdated ? { ...value, fault: null } : value);
}

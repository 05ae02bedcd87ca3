import type { Selector } from '../../core/language/element/selector.ts';
import { type Step, withMainSelector } from '../../core/language/steps/step.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';

export function stepCount(): number {
  return parsedFlow(useStudio.getState()).scenario?.steps.length ?? 0;
}

export function stepAt(index: number | null): Step | undefined {
  const { scenario } = parsedFlow(useStudio.getState());
  return index === null ? undefined : scenario?.steps[index]?.value;
}

export function selectStep(selectedStep: number | null): void {
  useView.setState({ selectedStep, stepForm: null });
}

// The selection moves at once, so that a key pressed before the answer acts on the same step.
export function moveStep(index: number, to: number): void {
  selectStep(to);
  act(() => api.editing.edit({ op: 'move', index, to }));
}

export function duplicateStep(index: number): void {
  act(async () => {
    await api.editing.edit({ op: 'duplicate', index });
    selectStep(index + 1);
  });
}

export function removeStep(index: number): void {
  const remaining = stepCount() - 1;
  selectStep(remaining > 0 ? Math.min(index, remaining - 1) : null);
  act(() => api.editing.edit({ op: 'remove', index }));
}

export function retarget(index: number, selector: Selector): void {
  const step = stepAt(index);
  if (!step) return;
  act(() => api.editing.edit({ op: 'replace', index, step: withMainSelector(step, selector) }));
}

/** Adds it where the recorder stands, else after the selected step, else at the end. */
export function addStep(step: Step): void {
  const { selectedStep } = useView.getState();
  const after = stepAt(selectedStep) ? (selectedStep ?? undefined) : undefined;
  act(async () => {
    await api.editing.add({ step, after });
    if (after !== undefined && !useStudio.getState().recording) selectStep(after + 1);
  });
}

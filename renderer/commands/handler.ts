import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { isBusy } from '../state/studio.ts';
import { type DialogName, openDialog, useView } from '../state/view.ts';
import { stepAt } from '../steps/actions.ts';

export interface Handler {
  /** Always, when left out. */
  enabled?: (state: StudioState) => boolean;
  run(state: StudioState): void;
}

export const hasProject = ({ project }: StudioState): boolean => project !== null;
export const isIdle = (state: StudioState): boolean => !isBusy(state);
export const hasIdleTarget = (state: StudioState): boolean =>
  !!state.project?.target && isIdle(state);
export const hasIdleFlow = (state: StudioState): boolean => state.flow !== null && !isBusy(state);

export function hasSoundFlow(state: StudioState): boolean {
  const { scenario, errors } = parsedFlow(state);
  return hasIdleFlow(state) && scenario !== undefined && errors.length === 0;
}

/** A scenario or a component, whose steps are all listed. */
export function isEditable(state: StudioState): boolean {
  const { scenario, component, errors } = parsedFlow(state);
  return hasIdleFlow(state) && (scenario ?? component) !== undefined && errors.length === 0;
}

export function opens(dialog: DialogName, enabled?: Handler['enabled']): Handler {
  return { enabled, run: () => openDialog(dialog) };
}

/** A command on the selected step, if it is one of the scenario's own. */
export function onStep(
  run: (index: number) => void,
  fits: (index: number, state: StudioState) => boolean = () => true,
): Handler {
  const selected = (): number => useView.getState().selectedStep ?? -1;
  return {
    enabled: (state) => hasSoundFlow(state) && !!stepAt(selected()) && fits(selected(), state),
    run: () => run(selected()),
  };
}

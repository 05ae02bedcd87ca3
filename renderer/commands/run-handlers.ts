import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { notifyError } from '../state/notices.ts';
import { isLive, isRunning } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { stepCount } from '../steps/actions.ts';
import { type Handler, hasSoundFlow, onStep, opens } from './handler.ts';

function play(range: { from?: number; to?: number }): void {
  useView.setState({ page: 'flow' });
  act(() => api.playback.run(range));
}

/** Where a run that ended early would go on; 0 when it has to start again. */
function resumePoint(state: StudioState): number {
  const next = state.playback?.next ?? 0;
  return isLive(state) && next < stepCount() ? next : 0;
}

const canRun = (state: StudioState): boolean => hasSoundFlow(state) && stepCount() > 0;

export const RUN_HANDLERS = {
  'run.all': { enabled: canRun, run: () => play({}) },
  'run.toHere': onStep((index) => play({ from: 0, to: index + 1 })),
  'run.fromHere': onStep(
    (from) => play({ from }),
    (index, state) => index === 0 || isLive(state),
  ),
  'run.step': {
    enabled: canRun,
    run: (state) => play({ from: resumePoint(state), to: resumePoint(state) + 1 }),
  },
  'run.resume': {
    enabled: (state) => canRun(state) && resumePoint(state) > 0,
    run: (state) => play({ from: resumePoint(state) }),
  },
  'run.check': opens('stability', canRun),
  'run.pause': {
    enabled: ({ playback }) => playback?.status === 'running',
    run: () => act(() => api.playback.pause()),
  },
  'run.stop': {
    enabled: (state) => isRunning(state) || state.app.status === 'starting',
    // It waits for nothing, as it may be what ends the wait.
    run: () => void api.playback.stop().catch(notifyError),
  },
} satisfies Record<string, Handler>;

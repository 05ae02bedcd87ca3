import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { notifyError } from '../state/notices.ts';
import { isLive, isRunning } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { stepCount } from '../steps/actions.ts';
import { hasFailures, runSuite } from '../suite/actions.ts';
import { type Handler, hasSoundFlow, isIdle, onStep, opens } from './handler.ts';

function play(range: Parameters<typeof api.playback.run>[0]): void {
  useView.setState({ page: 'flow' });
  act(() => api.playback.run(range));
}

const canRun = (state: StudioState): boolean => hasSoundFlow(state) && stepCount() > 0;
const mayGoOn = (state: StudioState): boolean => isLive(state) && state.playback?.mayGoOn === true;

export const RUN_HANDLERS = {
  'run.all': { enabled: canRun, run: () => play({}) },
  'run.toHere': onStep((index) => play({ from: 0, to: index + 1 })),
  'run.fromHere': onStep(
    (from) => play({ from }),
    (index, state) => index === 0 || isLive(state),
  ),
  'run.step': {
    enabled: canRun,
    run: (state) => play({ goesOn: mayGoOn(state), isOneStep: true }),
  },
  'run.resume': {
    enabled: (state) => canRun(state) && mayGoOn(state),
    run: () => play({ goesOn: true }),
  },
  'run.check': opens('stability', canRun),
  'suite.choose': {
    enabled: ({ project }) => !!project?.target,
    run: () => useView.setState({ page: 'suite' }),
  },
  'suite.again': {
    enabled: (state) => isIdle(state) && hasFailures(state.suite),
    run: ({ suite }) => runSuite({ failedIn: suite?.runUuid }),
  },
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

import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { type Mode, setMode, useInspector } from '../inspector/store.ts';
import { devicePlatform } from '../start/target.ts';
import { act } from '../state/calls.ts';
import { isFrozen, isLive, isRecording, isRunning } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { type Handler, hasIdleTarget, hasSoundFlow, onStep, opens } from './handler.ts';

const canInspect = (state: StudioState): boolean => isLive(state) && !isRunning(state);

function toggleMode(mode: Mode): Handler {
  return {
    enabled: canInspect,
    run() {
      useView.setState({ page: 'flow' });
      setMode(useInspector.getState().mode === mode ? 'interact' : mode);
    },
  };
}

function record(place: Parameters<typeof api.recorder.start>[0] = {}): void {
  useView.setState({ page: 'flow' });
  act(() => api.recorder.start(place));
}

const canRecord = (state: StudioState): boolean => isRecording(state) || hasSoundFlow(state);

export const RECORD_HANDLERS = {
  'record.toggle': {
    enabled: canRecord,
    run: (state) => (isRecording(state) ? act(() => api.recorder.stop()) : record()),
  },
  'record.fromHere': onStep((index) => record({ at: index + 1 })),
  'record.intoSetup': { enabled: canRecord, run: () => record({ into: 'setup' }) },
  'record.intoCleanup': { enabled: canRecord, run: () => record({ into: 'cleanup' }) },
  'record.addParty': opens('party', canRecord),
  'record.inWindow': {
    enabled: (state) =>
      !devicePlatform(state) && (hasSoundFlow(state) || state.recording?.inWindow === false),
    run: () => record({ inWindow: true }),
  },
  'record.signedIn': opens(
    'signIn',
    (state) => !devicePlatform(state) && (hasSoundFlow(state) || isRecording(state)),
  ),
  'ai.goal': opens('goal', hasIdleTarget),
  'ai.takeOver': {
    enabled: ({ isAuthoring }) => isAuthoring,
    run: () => act(() => api.ai.takeOver()),
  },
  'ai.settings': opens('model'),
  'inspect.pick': toggleMode('pick'),
  'inspect.assert': toggleMode('assert'),
  'inspect.freeze': {
    enabled: canInspect,
    run: (state) => act(() => api.inspector.freeze({ frozen: !isFrozen(state) })),
  },
  'inspect.ids': {
    enabled: isLive,
    run: () => useInspector.setState(({ marksIds }) => ({ marksIds: !marksIds })),
  },
  'app.connect': {
    enabled: (state) =>
      !!state.flow &&
      state.app.status !== 'starting' &&
      !isRunning(state) &&
      !(isRecording(state) && isLive(state)),
    run: () => act(() => api.app.connect()),
  },
} satisfies Record<string, Handler>;
